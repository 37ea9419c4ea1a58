package revealed

import (
	"cmp"
	"context"
	"math"
	"slices"
)

// DeviationFromEU returns the index of Echenique, Imai and Saito (2023) for two equally likely states: the least e
// such that distorting each price ratio by a factor of at most 1+e makes the choices those of a risk-averse
// expected-utility maximiser.
//
// Each payoff is a node. From payoff s of a round, an arc of weight log(p[s]/p[other]) leads to every payoff above
// the round's other one, and log(1+e) is the largest mean weight of a cycle, found by Karp's (1978) algorithm.
func DeviationFromEU(ctx context.Context, c Choices) (float64, error) {
	n := len(c.Quantities)
	byPayoff := make([]int, n)
	for i := range byPayoff {
		byPayoff[i] = i
	}
	slices.SortFunc(byPayoff, func(a, b int) int { return cmp.Compare(c.Quantities[b], c.Quantities[a]) })
	weights, larger := make([]float64, n), make([]int, n) // the arcs of node v lead to the nodes before larger[v]
	for v, s := range byPayoff {
		weights[v] = math.Log(c.Prices[s] / c.Prices[s^1])
		larger[v], _ = slices.BinarySearchFunc(byPayoff, c.Quantities[s^1], func(u int, other float64) int {
			if exceeds(c.Quantities[u], other) {
				return -1
			}
			return 1
		})
	}

	// walk calls visit with the heaviest walk of 0, 1, ... n-1 arcs from each node, and returns those of n arcs.
	walk := func(visit func(arcs int, heaviest []float64)) []float64 {
		heaviest, best := make([]float64, n), make([]float64, n+1)
		for arcs := 0; arcs < n && ctx.Err() == nil; arcs++ {
			visit(arcs, heaviest)
			running := math.Inf(-1)
			best[0] = running
			for v, weight := range heaviest {
				if weight > running {
					running = weight
				}
				best[v+1] = running
			}
			for v := range heaviest {
				heaviest[v] = weights[v] + best[larger[v]]
			}
		}
		return heaviest
	}
	longest := walk(func(int, []float64) {})
	means := slices.Repeat([]float64{math.Inf(1)}, n)
	walk(func(arcs int, heaviest []float64) {
		share := 1 / float64(n-arcs)
		for v, weight := range heaviest {
			if mean := (longest[v] - weight) * share; mean < means[v] {
				means[v] = mean
			}
		}
	})
	const roundingError = 1e-10
	if largest := slices.Max(means); largest > roundingError {
		return math.Expm1(largest), ctx.Err()
	}
	return 0, ctx.Err()
}
