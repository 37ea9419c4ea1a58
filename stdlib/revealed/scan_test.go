package revealed

import (
	"math"
	"testing"

	"pgregory.net/rapid"
)

func TestFirstBelowMatchesThePlainLoop(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		xs := rapid.SliceOfN(rapid.SampledFrom([]float64{1, 1.5, 2, 3, math.NaN()}), 0, 40).Draw(t, "xs")
		for hit := range len(xs) + 1 {
			ys := make([]float64, len(xs)+1)
			ys[hit] = -2
			if got, want := firstBelow(1, 0.5, 1, xs, ys), firstBelowPlain(1, 0.5, 1, xs, ys); got != want {
				t.Fatalf("got %d, want %d", got, want)
			}
		}
	})
}
