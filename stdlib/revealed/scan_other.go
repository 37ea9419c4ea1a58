//go:build !amd64

package revealed

func firstBelow(a, b, limit float64, xs, ys []float64) int {
	return firstBelowPlain(a, b, limit, xs, ys)
}
