package revealed

import (
	"fmt"
	"math"
)

// DA is Gul's disappointment aversion with constant relative risk aversion, over two equally likely states:
//
//	U(x) = w u(max x) + (1-w) u(min x),  w = 1/(2+Beta),  u(x) = x^(1-Rho)/(1-Rho)
type DA struct{ Beta, Rho float64 }

// Check refuses parameters that describe no preference.
func (u DA) Check() error {
	if !(u.Beta > -1 && u.Rho >= 0) || math.IsInf(u.Beta+u.Rho, 0) {
		return fmt.Errorf("beta must be above -1 and rho at least 0, not %v and %v", u.Beta, u.Rho)
	}
	return nil
}

// Demand returns the best bundle that an income of 1 buys. At equal prices, A counts as the cheaper.
func (u DA) Demand(pA, pB float64) (xA, xB float64) {
	cheap, dear := min(pA, pB), max(pA, pB)
	ratio := min(1, math.Pow((1+u.Beta)*cheap/dear, 1/u.Rho))
	more := 1 / (cheap + dear*ratio)
	if pA <= pB {
		return more, ratio * more
	}
	return ratio * more, more
}
