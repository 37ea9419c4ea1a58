package revealed

import (
	"cmp"
	"math"
	"slices"
	"sync"
)

// The range of the estimates.
const (
	MinBeta, MaxBeta = -0.999, 20
	MinRho, MaxRho   = 1e-4, 60
)

// rhoShift keeps the loss from flattening out as rho nears 0, where a search in log(rho) stalls.
const rhoShift = 0.05

// A point is a preference in the coordinates of the search: b = log(1+beta) and s = log(rho+rhoShift).
type point struct{ b, s float64 }

func pointOf(beta, rho float64) point { return point{math.Log1p(beta), math.Log(rho + rhoShift)} }

func (p point) rho() float64 { return math.Exp(p.s) - rhoShift }

func (p point) preference() DA { return DA{math.Expm1(p.b), p.rho()} }

// towards returns the point that lies the given share of the way to q.
func (p point) towards(q point, share float64) point {
	return point{p.b + share*(q.b-p.b), p.s + share*(q.s-p.s)}
}

func (p point) distance(q point) float64 { return max(math.Abs(p.b-q.b), math.Abs(p.s-q.s)) }

const gridSize = 18

// A grid covers the range of the estimates, most finely where people are found.
type grid [gridSize]point

var searchGrid = sync.OnceValue(func() *grid {
	betas := [gridSize]float64{MinBeta, -0.98, -0.9, -0.75, -0.55, -0.35, -0.17, 0, 0.17, 0.4, 0.7, 1.1, 1.7, 2.6, 4, 6.5, 11, MaxBeta}
	rhos := [gridSize]float64{MinRho, 0.03, 0.08, 0.15, 0.25, 0.38, 0.53, 0.7, 0.88, 1.1, 1.5, 2.3, 4, 7, 12, 21, 36, MaxRho}
	var g grid
	for i := range g {
		g[i] = pointOf(betas[i], rhos[i])
	}
	return &g
})

// inside mirrors a point at the edges of the grid. A simplex that was clamped instead would collapse there.
func (g *grid) inside(p point) point {
	mirror := func(x, low, high float64) float64 {
		switch {
		case x < low:
			return min(2*low-x, high)
		case x > high:
			return max(2*high-x, low)
		}
		return x
	}
	return point{mirror(p.b, g[0].b, g[gridSize-1].b), mirror(p.s, g[0].s, g[gridSize-1].s)}
}

type vertex struct {
	point
	loss float64
}

// A simplex is the state of a Nelder-Mead search, best vertex first.
type simplex [3]vertex

func byLoss(a, b simplex) int { return cmp.Compare(a[0].loss, b[0].loss) }

// starts returns a simplex at each cell of the grid that is no worse than its neighbours and not far behind the best.
func (g *grid) starts(f loss) []simplex {
	const (
		behind = 2.0
		most   = 4
	)
	var losses [gridSize][gridSize]float64
	least := math.Inf(1)
	for k := range gridSize * gridSize {
		// Starting in the middle finds a low limit early, which cuts the other sums short.
		i, j := (k/gridSize+7)%gridSize, (k+6)%gridSize
		if losses[i][j] = f(point{g[i].b, g[j].s}, behind*least); losses[i][j] < least {
			least = losses[i][j]
		}
	}
	var found []simplex
	for i := range gridSize {
		for j, here := range losses[i] {
			up, down, left, right := max(i-1, 0), min(i+1, gridSize-1), max(j-1, 0), min(j+1, gridSize-1)
			if here > behind*least || min(losses[up][j], losses[down][j], losses[i][left], losses[i][right]) < here {
				continue
			}
			p := point{g[i].b, g[j].s}
			found = append(found, simplex{{p, here},
				{point: point{p.b + (g[down].b-g[up].b)/4, p.s}}, {point: point{p.b, p.s + (g[right].s-g[left].s)/4}}})
		}
	}
	slices.SortStableFunc(found, byLoss)
	return found[:min(len(found), most)]
}

// minimise returns the best point that a search from each start finds. Only the leader is followed to the end.
func minimise(f loss) vertex {
	g := searchGrid()
	mirrored := func(p point, limit float64) vertex { return vertex{p, f(g.inside(p), limit)} }
	starts := g.starts(f)
	for i := range starts {
		s := &starts[i]
		s[1], s[2] = mirrored(s[1].point, math.Inf(1)), mirrored(s[2].point, math.Inf(1))
		s.descend(mirrored, 2e-3)
	}
	leader := slices.MinFunc(starts, byLoss)
	leader.descend(mirrored, 1e-7)
	return vertex{g.inside(leader[0].point), leader[0].loss}
}

// descend takes Nelder-Mead steps until the simplex is no larger than size.
func (s *simplex) descend(at func(p point, limit float64) vertex, size float64) {
	const mostSteps = 500
	for step := 0; ; step++ {
		for _, i := range [...]int{0, 1, 0} {
			if s[i+1].loss < s[i].loss {
				s[i], s[i+1] = s[i+1], s[i]
			}
		}
		best, worst := s[0], s[2]
		if step == mostSteps || max(best.distance(s[1].point), best.distance(worst.point)) <= size {
			return
		}
		middle := best.towards(s[1].point, 0.5)
		next := at(middle.towards(worst.point, -1), worst.loss)
		switch {
		case next.loss < best.loss:
			if further := at(middle.towards(worst.point, -2), next.loss); further.loss < next.loss {
				next = further
			}
		case next.loss >= s[1].loss:
			if next.loss < worst.loss {
				worst = next
			}
			if next = at(middle.towards(worst.point, 0.5), worst.loss); next.loss >= worst.loss {
				s[1], next = at(middle, math.Inf(1)), at(best.towards(s[2].point, 0.5), math.Inf(1))
			}
		}
		s[2] = next
	}
}

// leastAround returns the least loss on a circle, within the grid, by golden sections around each dip.
func leastAround(f loss, centre point, radius float64) float64 {
	const (
		angles = 12
		step   = 2 * math.Pi / angles
		golden = 2 - math.Phi
	)
	g := searchGrid()
	at := func(angle float64) float64 {
		sin, cos := math.Sincos(angle)
		if p := (point{centre.b + radius*cos, centre.s + radius*sin}); g.inside(p) == p {
			return f(p, math.Inf(1))
		}
		return math.Inf(1)
	}
	var losses [angles]float64
	for i := range losses {
		losses[i] = at(float64(i) * step)
	}
	least := math.Inf(1)
	for i, dip := range losses {
		if math.IsInf(dip, 1) || dip > min(losses[(i+1)%angles], losses[(i+angles-1)%angles]) {
			continue
		}
		angle := float64(i) * step
		for near, far := angle-step, angle+step; math.Abs(far-near) > 1e-4; {
			probe := angle + golden*(far-angle)
			if value := at(probe); value < dip {
				near, angle, dip = angle, probe, value
			} else {
				near, far = probe, near
			}
		}
		least = min(least, dip)
	}
	return least
}
