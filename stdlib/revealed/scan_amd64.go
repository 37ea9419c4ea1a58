package revealed

import "golang.org/x/sys/cpu"

func firstBelow(a, b, limit float64, xs, ys []float64) int {
	if cpu.X86.HasAVX {
		return firstBelowAVX(a, b, limit, xs, ys[:len(xs)])
	}
	return firstBelowPlain(a, b, limit, xs, ys)
}

// firstBelowAVX rounds exactly as firstBelowPlain does, eight values at a time.
//
//go:noescape
func firstBelowAVX(a, b, limit float64, xs, ys []float64) int
