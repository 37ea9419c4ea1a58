package revealed

import (
	"context"
	"math"
	"slices"
)

// An arc from round i to round j is strict if its ratio is below strictLimit, and weak if below weakLimit.
const (
	strictLimit = 1 - Tolerance
	weakLimit   = 1 + Tolerance
)

// A graph is the revealed preference relation. It stores no arcs, so it takes linear memory:
// the ratio from i to j, what bundle j costs as a share of income i, is the product of tail i and head j.
type graph struct {
	n, goods     int
	tails, heads []float64 // by good, then by round
}

func newGraph(c Choices) graph {
	n := c.Len()
	space := make([]float64, 2*n*c.Goods)
	g := graph{n, c.Goods, space[:n*c.Goods], space[n*c.Goods:]}
	for i := range n {
		income := c.Cost(i, i)
		for good := range c.Goods {
			g.tails[good*n+i], g.heads[good*n+i] = c.Prices[i*c.Goods+good]/income, c.Quantities[i*c.Goods+good]
		}
	}
	return g
}

func (g *graph) ratio(i, j int) float64 {
	var sum float64
	for at := 0; at < len(g.tails); at += g.n {
		sum += float64(g.tails[at+i] * g.heads[at+j])
	}
	return sum
}

// next returns the first round, from j on, to which i has an arc with a ratio below limit, or n.
func (g *graph) next(i, j int, limit float64) int {
	if g.goods == 2 {
		return j + firstBelow(g.tails[i], g.tails[g.n+i], limit, g.heads[j:g.n], g.heads[g.n+j:])
	}
	for j < g.n && !(g.ratio(i, j) < limit) {
		j++
	}
	return j
}

func (g *graph) sameBundle(i, j int) bool {
	for at := 0; at < len(g.heads); at += g.n {
		if g.heads[at+i] != g.heads[at+j] {
			return false
		}
	}
	return true
}

// scratch returns a copy whose rounds may be closed.
func (g graph) scratch() *graph {
	g.heads = slices.Clone(g.heads)
	return &g
}

// close removes every arc into round j, so that a scan needs no second test.
func (g *graph) close(j int) { g.heads[j] = math.NaN() }

func (g *graph) closed(j int) bool { return math.IsNaN(g.heads[j]) }

func (g graph) reversed() graph { return graph{g.n, g.goods, g.heads, g.tails} }

// explore walks the weak arcs from root depth first, closes the rounds that it meets, and appends each as it leaves it.
func (g *graph) explore(ctx context.Context, root int, left []int) []int {
	type visit struct{ round, scanned int }
	path := append(make([]visit, 0, 32), visit{root, 0})
	g.close(root)
	for len(path) > 0 && ctx.Err() == nil {
		top := &path[len(path)-1]
		if top.scanned = g.next(top.round, top.scanned, weakLimit); top.scanned == g.n {
			left, path = append(left, top.round), path[:len(path)-1]
		} else {
			g.close(top.scanned)
			path = append(path, visit{top.scanned, 0})
		}
	}
	return left
}

// tangles returns the sets of two or more rounds that are all revealed preferred to one another:
// the strongly connected components, by Kosaraju's two searches.
func (g graph) tangles(ctx context.Context) ([][]int, error) {
	forward, order := g.scratch(), make([]int, 0, g.n)
	for root := range g.n {
		if !forward.closed(root) {
			order = forward.explore(ctx, root, order)
		}
	}
	var tangles [][]int
	backward, met := g.reversed().scratch(), make([]int, 0, g.n)
	for _, root := range slices.Backward(order) {
		if start := len(met); !backward.closed(root) {
			if met = backward.explore(ctx, root, met); len(met) > start+1 {
				tangles = append(tangles, met[start:])
			}
		}
	}
	return tangles, ctx.Err()
}

// among returns the graph of some rounds, numbered in the order given.
func (g graph) among(rounds []int) graph {
	part := graph{n: len(rounds), goods: g.goods}
	for at := 0; at < len(g.tails); at += g.n {
		for _, i := range rounds {
			part.tails, part.heads = append(part.tails, g.tails[at+i]), append(part.heads, g.heads[at+i])
		}
	}
	return part
}

// An arc leads from one round to another whose bundle it could have bought.
type arc struct{ from, to int }

// strictArc finds a strict arc inside a tangle, which is what breaks GARP.
func (g graph) strictArc(ctx context.Context, tangle []int) (arc, bool) {
	part := g.among(tangle)
	for i := 0; i < part.n && ctx.Err() == nil; i++ {
		if j := part.next(i, 0, strictLimit); j < part.n {
			return arc{tangle[i], tangle[j]}, true
		}
	}
	return arc{}, false
}
