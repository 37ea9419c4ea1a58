package revealed

// firstBelowPlain returns the first j with a*xs[j] + b*ys[j] < limit, or len(xs).
func firstBelowPlain(a, b, limit float64, xs, ys []float64) int {
	ys = ys[:len(xs)]
	for j, x := range xs {
		if float64(a*x)+float64(b*ys[j]) < limit {
			return j
		}
	}
	return len(xs)
}
