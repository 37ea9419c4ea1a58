// Package stats summarises, compares and regresses the columns of tables.
//
// [Percentile], [Mean], [Difference], [Bootstrap] and [OLS] work on slices, and give an [Estimate]
// where there is uncertainty. [Describe], [Compare] and [Regress] apply them to each arm of a table.
// Rows of one subject are never treated as independent: see [Clusters].
package stats

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

const tail = 0.025 // of every interval, on each side

// Percentile returns the p-th percentile, p from 0 to 100, of sorted values as Stata takes it: the value
// at rank np/100 rounded up or, where that rank is whole, the mean of that value and the next.
func Percentile(sorted []float64, p float64) float64 {
	n := len(sorted)
	if n == 0 {
		return math.NaN()
	}
	rank := float64(n) * p / 100
	i := int(rank)
	if rank == float64(i) && i > 0 && i < n {
		return (sorted[i-1] + sorted[i]) / 2
	}
	return sorted[min(i, n-1)]
}

// An Estimate is a value with its standard error and the degrees of freedom of its t distribution.
// SE is NaN when there are too few observations to tell.
type Estimate struct {
	Value, SE, DF float64
}

func (e Estimate) t() distuv.StudentsT { return distuv.StudentsT{Sigma: 1, Nu: e.DF} }

// Interval returns the 95% confidence interval.
func (e Estimate) Interval() (low, high float64) {
	margin := e.SE
	if margin > 0 {
		margin *= e.t().Quantile(1 - tail)
	}
	return e.Value - margin, e.Value + margin
}

// P returns the two-sided p-value of the hypothesis that the true value is 0.
func (e Estimate) P() float64 {
	t := math.Abs(e.Value / e.SE)
	if math.IsNaN(t) {
		return t
	}
	return 2 * e.t().CDF(-t)
}

// A Sample is a list of values, each from a cluster such as a subject.
type Sample struct {
	Values   []float64
	Clusters []int
}

// clusterSums adds up a term of each value by cluster, in order of first appearance.
func clusterSums(clusters []int, term func(i int) float64) []float64 {
	var sums []float64
	place := map[int]int{}
	for i, c := range clusters {
		at, ok := place[c]
		if !ok {
			at, sums = len(sums), append(sums, 0)
			place[c] = at
		}
		sums[at] += term(i)
	}
	return sums
}

// fromInfluence returns the estimate whose error is the sum of the G clusters' independent
// contributions u: SE² = G/(G-1) Σ u², with G-1 degrees of freedom.
func fromInfluence(value float64, u []float64) Estimate {
	g, squares := float64(len(u)), 0.0
	for _, v := range u {
		squares += v * v
	}
	if g < 2 {
		return Estimate{value, math.NaN(), 0}
	}
	return Estimate{value, math.Sqrt(squares * g / (g - 1)), g - 1}
}

// average is exact for equal values, so that they have no spread at all.
func average(values []float64) float64 {
	if len(values) > 0 && !slices.ContainsFunc(values, func(v float64) bool { return v != values[0] }) {
		return values[0]
	}
	return stat.Mean(values, nil)
}

// Mean returns the mean with its cluster-robust error, which is sd/√n when each value has its own cluster.
func Mean(s Sample) Estimate {
	mean, n := average(s.Values), float64(len(s.Values))
	return fromInfluence(mean, clusterSums(s.Clusters, func(i int) float64 { return (s.Values[i] - mean) / n }))
}

// Difference returns the mean of b less the mean of a. Samples with no cluster in common get Welch's
// test. Otherwise each cluster's two contributions are netted first, which for matched values is the paired t-test.
func Difference(a, b Sample) (e Estimate, paired bool) {
	ma, mb := Mean(a), Mean(b)
	na, nb := len(a.Values), len(b.Values)
	u := clusterSums(slices.Concat(a.Clusters, b.Clusters), func(i int) float64 {
		if i < na {
			return (ma.Value - a.Values[i]) / float64(na)
		}
		return (b.Values[i-na] - mb.Value) / float64(nb)
	})
	if na > 0 && nb > 0 && float64(len(u)) < ma.DF+mb.DF+2 {
		return fromInfluence(mb.Value-ma.Value, u), true
	}
	va, vb := ma.SE*ma.SE, mb.SE*mb.SE
	return Estimate{mb.Value - ma.Value, math.Sqrt(va + vb), (va + vb) * (va + vb) / (va*va/ma.DF + vb*vb/mb.DF)}, false
}

// Bootstrap returns the 95% percentile interval of the mean, from 2,000 resamples.
func Bootstrap(values []float64, rng *rand.Rand) (low, high float64) {
	means := make([]float64, 2000)
	for i := range means {
		for range values {
			means[i] += values[rng.IntN(len(values))]
		}
		means[i] /= float64(len(values))
	}
	slices.Sort(means)
	return Percentile(means, 100*tail), Percentile(means, 100*(1-tail))
}
