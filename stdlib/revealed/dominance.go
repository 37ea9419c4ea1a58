package revealed

import (
	"context"
	"math"
)

// Dominated reports whether round i, of two equally likely states, breaks first-order stochastic dominance:
// it holds more of the dearer security, so the same two payoffs could have been had for less.
func (c Choices) Dominated(i int) bool {
	p, x := c.Price(i), c.Bundle(i)
	return exceeds(p[0], p[1]) && exceeds(x[0], x[1]) || exceeds(p[1], p[0]) && exceeds(x[1], x[0])
}

// DominanceCCEI returns the CCEI of choices over two equally likely states when a bundle also stands
// for its mirror image, so that a dominated choice is a violation by itself (Choi et al. 2014).
func DominanceCCEI(ctx context.Context, c Choices) (float64, error) {
	g := newGraph(c)
	for a, b := 0, g.n; a < g.n; a, b = a+1, b+1 {
		// The cheaper of a bundle and its image has the larger payoff at the lower price.
		g.tails[a], g.tails[b] = math.Min(g.tails[a], g.tails[b]), math.Max(g.tails[a], g.tails[b])
		g.heads[a], g.heads[b] = math.Max(g.heads[a], g.heads[b]), math.Min(g.heads[a], g.heads[b])
	}
	if ccei, _ := g.bottleneck(ctx, strictLimit); ccei < strictLimit {
		return ccei, ctx.Err()
	}
	return 1, ctx.Err()
}
