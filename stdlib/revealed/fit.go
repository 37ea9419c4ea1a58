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

// FitDA estimates disappointment aversion from choices over two equally likely states, to five decimals.
// Of parameters that fit equally well it reports those with beta nearest to 0, and then rho nearest to 1.
func FitDA(ctx context.Context, c Choices, m Method) (Fit, error) {
	f, rounds := m.loss(ctx, c), float64(c.Len())
	best := minimise(f, m.pieces(c))
	// A rival is as good if its root mean loss is higher by less than the search can resolve.
	unit, resolution := 1.0, 1e-8
	if m == LeastSquares {
		unit, resolution = slices.Max(c.Quantities), 1e-5
	}
	asGood := rounds * math.Pow(math.Sqrt(best.loss/rounds)+unit*resolution, 2)
	tied := reachesAround(f, best.point, 0.1, asGood)
	if tied {
		if plain := plainest(f, rounds*unit*unit); plain.loss <= asGood {
			best = plain
		}
	}
	u := best.estimate()
	atLimit := u.Beta == MinBeta || u.Beta == MaxBeta || u.Rho == MaxRho
	return Fit{u, best.loss / rounds, !tied && !atLimit && !c.alwaysExtreme()}, ctx.Err()
}

// estimate returns the preference at a point, to the precision that the search has on every processor.
func (p point) estimate() DA {
	rounded := func(x float64) float64 { return math.Round(x*1e5)/1e5 + 0 } // adding 0 turns -0 into 0
	u, high := p.preference(), pointOf(MaxBeta, MaxRho)
	if p.b > high.b-1e-5 {
		u.Beta = MaxBeta
	}
	if p.s > high.s-1e-5 {
		u.Rho = MaxRho
	}
	return DA{rounded(u.Beta), rounded(u.Rho)}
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
