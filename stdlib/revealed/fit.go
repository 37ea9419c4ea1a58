package revealed

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
)

// A Method says what an estimate minimises.
type Method int

// The methods of estimation.
const (
	MoneyMetric  Method = iota // the mean square of [DA.Waste]
	LeastSquares               // the mean squared distance from the chosen bundle to the predicted one
)

// A Fit is an estimated preference.
type Fit struct {
	DA
	Loss float64 // the least value of what the method minimises
	// Identified is false if other parameters fit as well, or if a limit of the search set these.
	Identified bool
}

// loss returns the method's loss, which turns flat when ctx ends so that a search stops soon.
func (m Method) loss(ctx context.Context, c Choices) loss {
	build := squaredWaste
	if m == LeastSquares {
		build = squaredDistance
	}
	f := build(c)
	return func(at point, limit float64) float64 {
		if len(c.Prices) > 1000 && ctx.Err() != nil {
			return 0
		}
		return f(at, limit)
	}
}

// pieces returns values of log(1+beta) that each deserve a search of their own. Least squares has a corner, and often
// a local minimum, wherever one more round's prediction leaves the safe bundle. The money metric is smooth.
func (m Method) pieces(c Choices) (middles []float64) {
	if m != LeastSquares {
		return nil
	}
	const most = 32
	corners := []float64{-0.2, 0}
	for i := range c.Len() {
		corners = append(corners, min(math.Abs(math.Log(c.Price(i)[0]/c.Price(i)[1])), math.Log1p(MaxBeta)))
	}
	slices.Sort(corners)
	corners = slices.Compact(corners)
	for i := len(corners) - 1; i > 0; i -= 1 + len(corners)/most {
		middles = append(middles, (corners[i-1]+corners[i])/2)
	}
	return middles
}

// FitDA estimates disappointment aversion from choices over two equally likely states.
func FitDA(ctx context.Context, c Choices, m Method) (Fit, error) {
	f := m.loss(ctx, c)
	best := minimise(f, m.pieces(c))
	fit := Fit{DA: best.estimate(), Loss: best.loss / float64(c.Len())}
	if fit.Beta == MinBeta || fit.Beta == MaxBeta || fit.Rho == MaxRho || c.alwaysExtreme() {
		return fit, ctx.Err()
	}
	// A rival is as good if its root mean loss is higher by less than the search can resolve.
	resolution := 1e-8
	if m == LeastSquares {
		resolution = 1e-5 * max(c.Quantities[0], c.Quantities[1])
	}
	asGood := math.Sqrt(fit.Loss) + resolution
	fit.Identified = !reachesAround(f, best.point, 0.1, asGood*asGood*float64(c.Len()))
	return fit, ctx.Err()
}

// estimate returns the preference at a point, with a parameter that has run into a limit set to it.
func (p point) estimate() DA {
	const near = 1e-5
	u, low, high := p.preference(), pointOf(MinBeta, MinRho), pointOf(MaxBeta, MaxRho)
	switch {
	case p.b < low.b+near:
		u.Beta = MinBeta
	case p.b > high.b-near:
		u.Beta = MaxBeta
	}
	switch {
	case p.s < low.s+near:
		u.Rho = MinRho
	case p.s > high.s-near:
		u.Rho = MaxRho
	}
	return u
}

// alwaysExtreme reports whether every choice is the safe bundle, or every choice a corner,
// to within the half point in a hundred that rounding can cause.
func (c Choices) alwaysExtreme() bool {
	const rounding = 0.005 + Tolerance
	safe, corner := true, true
	for i := 0; i < c.Len() && (safe || corner); i++ {
		p, x := c.Price(i), c.Bundle(i)
		share := p[0] * x[0] / c.Cost(i, i)
		safe = safe && math.Abs(share-p[0]/(p[0]+p[1])) <= rounding
		corner = corner && min(share, 1-share) <= rounding
	}
	return safe || corner
}

// BootstrapDA returns the estimates from draws samples of the rounds, taken with replacement.
func BootstrapDA(ctx context.Context, c Choices, m Method, draws int, rng *rand.Rand) (betas, rhos []float64, err error) {
	sample := Choices{2, make([]float64, len(c.Prices)), make([]float64, len(c.Prices))}
	for len(betas) < draws && ctx.Err() == nil {
		for i := range c.Len() {
			drawn := rng.IntN(c.Len())
			copy(sample.Price(i), c.Price(drawn))
			copy(sample.Bundle(i), c.Bundle(drawn))
		}
		u := minimise(m.loss(ctx, sample), m.pieces(sample)).estimate()
		betas, rhos = append(betas, u.Beta), append(rhos, u.Rho)
	}
	return betas, rhos, ctx.Err()
}
