package revealed

import (
	"math"
	"sync"
)

// A loss is a sum over rounds. It may stop early, with any value above limit, once it has passed that.
type loss func(at point, limit float64) float64

// squaredDistance is the loss of least squares: the distance from each choice to the bundle that the model buys.
func squaredDistance(c Choices) loss {
	return func(at point, limit float64) (sum float64) {
		u := at.preference()
		for i := 0; i < c.Len() && sum <= limit; i++ {
			p, x, income := c.Price(i), c.Bundle(i), c.Cost(i, i)
			xA, xB := u.Demand(p[0], p[1])
			dA, dB := income*xA-x[0], income*xB-x[1]
			sum += dA*dA + dB*dB
		}
		return sum
	}
}

// squaredWaste is the loss of the money metric: the square of [DA.Waste], rearranged for speed.
//
// With S(z) = log(1 + exp(z)), b = log(1+beta) and a = 1-rho, payoffs with the logs low and low+gap have
// log CE = low + (S(a*gap - b) - S(-b))/a. The best bundle's gap is max(0, (log(dear/cheap) - b)/rho).
func squaredWaste(c Choices) loss {
	type round struct {
		low, high   float64 // log payoffs, in units of income/dear
		slope, safe float64 // log(dear/cheap), and the log payoff of the safe bundle
	}
	rounds := make([]round, c.Len())
	for i := range rounds {
		p, x := c.Price(i), c.Bundle(i)
		cheap, dear := min(p[0], p[1]), max(p[0], p[1])
		unit := dear / c.Cost(i, i)
		rounds[i] = round{math.Log(min(x[0], x[1]) * unit), math.Log(max(x[0], x[1]) * unit), math.Log(dear / cheap), math.Log(dear / (cheap + dear))}
	}
	curves := tabulated()
	softplus, decay := &curves.softplus, &curves.decay
	return func(at point, limit float64) (sum float64) {
		b, rho := at.b, at.rho()
		a := 1 - rho
		if math.Abs(a) < 2e-3 { // dividing by a would magnify the tables' error
			u := at.preference()
			for i := range rounds {
				waste := u.Waste(c.Price(i), c.Bundle(i))
				sum += waste * waste
			}
			return sum
		}
		overA, overRho := 1/a, 1/rho
		kink := (max(-b, 0) + softplus.at(math.Abs(b))) * overA
		for i := 0; i < len(rounds) && sum <= limit; i++ {
			r := &rounds[i]
			z := a*(r.high-r.low) - b
			chosen := r.low
			if z > 0 {
				chosen = r.high - b*overA
			}
			chosen += softplus.at(math.Abs(z)) * overA
			best := r.safe + kink
			if r.slope > b {
				z = (r.slope-b)*overRho - r.slope
				best = (0.5*(z+math.Abs(z)) + softplus.at(math.Abs(z))) * rho * overA
			}
			waste := 1 - decay.at(math.Abs(best-chosen))
			sum += waste * waste
		}
		return sum
	}
}

// A curve is a function that falls to 0 along the positive axis, held as Taylor polynomials.
// It is several times faster than math.Exp and math.Log1p, and within 1e-11 of them.
type curve [curveSteps * curveEnd][5]float64

const (
	curveSteps = 32 // polynomials for each unit
	curveEnd   = 32
)

func (c *curve) at(x float64) float64 {
	if !(x < curveEnd) {
		return 0
	}
	x *= curveSteps
	i := int(x)
	k, t := &c[i%len(c)], x-float64(i)-0.5
	return k[0] + t*k[1] + t*t*(k[2]+t*k[3]+t*t*k[4])
}

func (c *curve) fill(derivatives func(x float64) [5]float64) {
	for i := range c {
		scale := 1.0
		for order, derivative := range derivatives((float64(i) + 0.5) / curveSteps) {
			c[i][order] = derivative * scale
			scale /= curveSteps * float64(order+1)
		}
	}
}

// tabulated returns log(1 + exp(-x)) and exp(-x).
var tabulated = sync.OnceValue(func() *struct{ softplus, decay curve } {
	curves := new(struct{ softplus, decay curve })
	curves.softplus.fill(func(x float64) [5]float64 {
		s := 1 / (1 + math.Exp(x))
		v := s * (1 - s)
		return [5]float64{math.Log1p(math.Exp(-x)), -s, v, v * (2*s - 1), v * (1 - 6*v)}
	})
	curves.decay.fill(func(x float64) [5]float64 {
		e := math.Exp(-x)
		return [5]float64{e, -e, e, -e, e}
	})
	return curves
})
