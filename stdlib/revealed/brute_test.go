package revealed

import (
	"math"
	"math/bits"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// drawChoices draws small whole numbers, so that ties and repeats are common and every cost is exact.
func drawChoices(t *rapid.T, goods, mostRounds int) Choices {
	c, most := Choices{Goods: goods}, rapid.SampledFrom([]int{3, 6, 40}).Draw(t, "most")
	for i := range rapid.IntRange(1, mostRounds).Draw(t, "rounds") {
		for range goods {
			c.Prices = append(c.Prices, float64(rapid.IntRange(1, most).Draw(t, "p")))
			c.Quantities = append(c.Quantities, float64(rapid.IntRange(0, most).Draw(t, "x")))
		}
		if c.Cost(i, i) == 0 {
			c.Bundle(i)[0] = 1
		}
	}
	return c
}

func drawAnyGoods(t *rapid.T, mostRounds int) Choices {
	return drawChoices(t, rapid.IntRange(2, 5).Draw(t, "goods"), mostRounds)
}

func ratios(c Choices, cost func(i, j int) float64) [][]float64 {
	r := make([][]float64, c.Len())
	for i := range r {
		for j := range r {
			r[i] = append(r[i], cost(i, j)/c.Cost(i, i))
		}
	}
	return r
}

// closure gives, for each pair, the least over paths of the largest ratio on the path.
func closure(r [][]float64) [][]float64 {
	reach := make([][]float64, len(r))
	for i := range r {
		reach[i] = slices.Clone(r[i])
	}
	for k := range r {
		for i := range r {
			for j := range r {
				reach[i][j] = min(reach[i][j], max(reach[i][k], reach[k][j]))
			}
		}
	}
	return reach
}

func bruteCCEI(r [][]float64) float64 {
	ccei := 1.0
	for i, row := range closure(r) {
		ccei = min(ccei, row[i])
	}
	return ccei
}

func bruteAxioms(c Choices) Axioms {
	r := ratios(c, c.Cost)
	holds := Axioms{true, true, true}
	for i, row := range closure(r) {
		for j, reach := range row {
			differ := !slices.Equal(c.Bundle(i), c.Bundle(j))
			holds.GARP = holds.GARP && (reach > 1 || r[j][i] >= 1)
			holds.SARP = holds.SARP && (reach > 1 || r[j][i] > 1 || !differ)
			holds.WARP = holds.WARP && (r[i][j] > 1 || r[j][i] > 1 || !differ)
		}
	}
	return holds
}

func TestAfriatAndAxioms(t *testing.T) {
	ctx := t.Context()
	rapid.Check(t, func(t *rapid.T) {
		for range 10 {
			c := drawAnyGoods(t, 20)
			ccei, garp, _ := Afriat(ctx, c)
			holds, _ := Test(ctx, c)
			if want := bruteCCEI(ratios(c, c.Cost)); math.Abs(ccei-want) > 1e-14 {
				t.Fatalf("CCEI %v, want %v", ccei, want)
			}
			if want := bruteAxioms(c); holds != want || garp != want.GARP {
				t.Fatalf("%+v and garp %v, want %+v", holds, garp, want)
			}
			cycle, _ := Cycle(ctx, c)
			if garp != (cycle == nil) {
				t.Fatalf("garp is %v with the cycle %v", garp, cycle)
			}
			r, least, most := ratios(c, c.Cost), 1.0, 0.0
			for k, i := range cycle {
				ratio := r[i][cycle[(k+1)%len(cycle)]]
				least, most = min(least, ratio), max(most, ratio)
			}
			if !garp && (least >= 1 || math.Abs(most-ccei) > 1e-14) {
				t.Fatalf("the cycle %v has ratios from %v to %v at a CCEI of %v", cycle, least, most, ccei)
			}
		}
	})
}

func TestDominanceCCEI(t *testing.T) {
	ctx := t.Context()
	rapid.Check(t, func(t *rapid.T) {
		c := drawChoices(t, 2, 10)
		mirrored := Choices{2, slices.Clone(c.Prices), slices.Clone(c.Quantities)}
		dominated := false
		for i := range c.Len() {
			p, x := c.Price(i), c.Bundle(i)
			mirrored.Prices, mirrored.Quantities = append(mirrored.Prices, p[1], p[0]), append(mirrored.Quantities, x[1], x[0])
			if want := p[0]*x[1]+p[1]*x[0] < c.Cost(i, i); c.Dominated(i) != want {
				t.Fatalf("round %d: dominated should be %v", i, want)
			}
			dominated = dominated || c.Dominated(i)
		}
		got, _ := DominanceCCEI(ctx, c)
		if want := bruteCCEI(ratios(mirrored, mirrored.Cost)); math.Abs(got-want) > 1e-14 || dominated && got == 1 {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func (c Choices) only(keep uint) Choices {
	kept := Choices{Goods: c.Goods}
	for i := range c.Len() {
		if keep>>i&1 == 1 {
			kept.Prices, kept.Quantities = append(kept.Prices, c.Price(i)...), append(kept.Quantities, c.Bundle(i)...)
		}
	}
	return kept
}

func bruteRemovals(c Choices) int {
	most := 0
	for keep := uint(1)<<c.Len() - 1; keep > 0; keep-- {
		if size := bits.OnesCount(keep); size > most && bruteAxioms(c.only(keep)).GARP {
			most = size
		}
	}
	return c.Len() - most
}

func TestHoutmanMaks(t *testing.T) {
	ctx := t.Context()
	check := func(t rapid.TB, c Choices) {
		removed, exact, _ := HoutmanMaks(ctx, c)
		if want := bruteRemovals(c); removed != want || !exact {
			t.Fatalf("removed %d (exact %v), want %d", removed, exact, want)
		}
	}
	rapid.Check(t, func(t *rapid.T) { check(t, drawAnyGoods(t, 10)) })
	for seed := range 100 {
		check(t, randomChoices(seed, 2+seed%3, 11))
	}
	// With a good for each round, prices can draw any graph, such as one with long cycles only.
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(3, 10).Draw(t, "rounds")
		c := Choices{n, slices.Repeat([]float64{3}, n*n), make([]float64, n*n)}
		for i := range n {
			c.Price(i)[i], c.Bundle(i)[i] = 2, 1
			for j := range i {
				from, to := i, j
				if rapid.Bool().Draw(t, "backward") {
					from, to = j, i
				}
				c.Price(from)[to] = float64(rapid.IntRange(1, 3).Draw(t, "cost"))
			}
		}
		check(t, c)
	})
}

// nearEU reports whether the difference constraints hold with slack t, by Floyd and Warshall's search for a negative cycle.
func nearEU(c Choices, t float64) bool {
	n := len(c.Prices)
	bound := make([][]float64, n) // on v[j] - v[i]
	for i := range bound {
		bound[i] = slices.Repeat([]float64{math.Inf(1)}, n)
		bound[i][i^1] = t + math.Log(c.Prices[i^1]/c.Prices[i])
		for j := range n {
			if c.Quantities[j] > c.Quantities[i] {
				bound[i][j] = min(bound[i][j], 0)
			}
		}
	}
	for k := range n {
		for i := range n {
			for j := range n {
				bound[i][j] = min(bound[i][j], bound[i][k]+bound[k][j])
			}
			if bound[i][i] < 0 {
				return false
			}
		}
	}
	return true
}

func TestDeviationFromEU(t *testing.T) {
	ctx := t.Context()
	rapid.Check(t, func(t *rapid.T) {
		c := drawChoices(t, 2, 10)
		deut, _ := DeviationFromEU(ctx, c)
		if slack := math.Log1p(deut); !nearEU(c, slack+1e-9) || deut > 0 && nearEU(c, slack-1e-9) {
			t.Fatalf("%v is not the least feasible deviation", deut)
		}
	})
}
