package chart

import (
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"

	"github.com/silicus-lab/silicus/stdlib/table"
)

// distributions draws panels for each column, from each arm's sorted values. Start gets those of all arms.
func (l layout) distributions(y string, start func(all []float64) func(sorted []float64, arm int) plot.Plotter) (panels []*plot.Plot) {
	for j, name := range l.Names {
		shape := start(l.Sample(j, l.all).Values)
		own := l.facets(name, y, func(p *plot.Plot, arm int, rows []int) {
			if values := l.Sample(j, rows).Values; len(values) > 0 {
				slices.Sort(values)
				p.Add(shape(values, arm))
			}
		})
		share(own, xAxis, settle)
		share(own, yAxis, func(axis *plot.Axis) { axis.Min, axis.Max = 0, axis.Max*1.03 })
		panels = append(panels, own...)
	}
	return panels
}

// Histogram draws the share of each arm's rows in bins that all arms have in common.
func Histogram(t *table.Table, columns []string, by ...string) (Figure, error) {
	l, err := newLayout(t, columns, by)
	if err != nil {
		return Figure{}, err
	}
	const opacity = 0.4
	panels := l.distributions("Share", func(all []float64) func([]float64, int) plot.Plotter {
		low, high := slices.Min(all), slices.Max(all)
		width := 1.0
		if high > low {
			width = roundStep(high-low, min(max(2*math.Sqrt(float64(len(all))), 10), 50))
		}
		start := math.Floor(low/width) * width
		if high == low || !slices.ContainsFunc(all, func(v float64) bool { return v != math.Round(v) }) {
			width = max(width, 1)
			start = low - 0.5 // whole numbers stand inside their bars
		}
		n := max(int(math.Ceil((high-start)/width-1e-9)), 1)
		return func(sorted []float64, arm int) plot.Plotter {
			shares := make(plotter.XYs, n)
			for i := range shares {
				shares[i].X = start + (float64(i)+0.5)*width
			}
			for _, v := range sorted {
				shares[min(int((v-start)/width+1e-9), n-1)].Y += 1 / float64(len(sorted))
			}
			return bars(slices.DeleteFunc(shares, func(p plotter.XY) bool { return p.Y == 0 }), width, arm, opacity)
		}
	})
	return l.figure(panels, l.arms.keys(func(i int) []plot.Thumbnailer { return []plot.Thumbnailer{bars(nil, 0, i, opacity)} }), ""), nil
}

// CDF draws each arm's cumulative distribution.
func CDF(t *table.Table, columns []string, by ...string) (Figure, error) {
	l, err := newLayout(t, columns, by)
	if err != nil {
		return Figure{}, err
	}
	const mostSteps = 2000 // finer than any print
	panels := l.distributions("Cumulative share", func(all []float64) func([]float64, int) plot.Plotter {
		low, high := slices.Min(all), slices.Max(all)
		return func(sorted []float64, arm int) plot.Plotter {
			steps, n := plotter.XYs{{X: low}}, len(sorted)
			for i, v := range sorted {
				if i%(n/mostSteps+1) == 0 || i == n-1 {
					steps = append(steps, plotter.XY{X: v, Y: float64(i+1) / float64(n)})
				}
			}
			l := line(append(steps, plotter.XY{X: high, Y: 1}), arm)
			l.StepStyle = plotter.PostStep
			return l
		}
	})
	return l.figure(panels, l.arms.keys(lineKey), ""), nil
}
