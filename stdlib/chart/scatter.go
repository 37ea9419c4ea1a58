package chart

import (
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/plot"

	"github.com/silicus-lab/silicus/stdlib/stats"
	"github.com/silicus-lab/silicus/stdlib/table"
)

// clouds draws the first column against the second, and lets over draw on top of each arm's points.
func (l layout) clouds(over func(p *plot.Plot, arm int, rows []int)) []*plot.Plot {
	panels := l.facets(l.Names[1], l.Names[0], func(p *plot.Plot, arm int, rows []int) {
		rows = l.Complete(rows)
		p.Add(cloud(l.Sample(1, rows).Values, l.Sample(0, rows).Values, arm))
		over(p, arm, rows)
	})
	share(panels, xAxis, settle)
	share(panels, yAxis, settle)
	return panels
}

// diagonal adds the 45° line, and returns its legend, if y should equal x: when one name
// begins with the other, as rho0 does with rho, or when x is a predicted chance.
func diagonal(panels []*plot.Plot, x, y string) []Key {
	if !strings.HasPrefix(x, y) && !strings.HasPrefix(y, x) && x != "predicted" {
		return nil
	}
	for _, p := range panels {
		p.Add(reference(0, 1))
	}
	return []Key{{"45° line", []plot.Thumbnailer{reference(0, 1)}}}
}

// Scatter draws y against x, with a colour for each arm and a panel for each group.
func Scatter(t *table.Table, x, y string, by ...string) (Figure, error) {
	l, err := newLayout(t, []string{y, x}, by)
	if err != nil {
		return Figure{}, err
	}
	return l.figure(l.clouds(func(*plot.Plot, int, []int) {}), l.arms.keys(dotKey), ""), nil
}

// Regression draws y against x with each arm's fitted line and confidence band and, for several arms, a panel of
// their slopes. An estimate against its true value also gets the 45° line.
func Regression(t *table.Table, x, y string, by ...string) (Figure, error) {
	l, err := newLayout(t, []string{y, x}, by)
	if err != nil {
		return Figure{}, err
	}
	panels := l.clouds(func(p *plot.Plot, arm int, rows []int) {
		fit, failed := l.Regress(rows)
		if failed != nil {
			err = stats.InGroup(l.arms.names[arm], failed)
			return
		}
		xs := l.Sample(1, rows).Values
		var s spans
		for _, at := range floats.Span(make([]float64, 40), slices.Min(xs), slices.Max(xs)) {
			s = s.add(at, fit.At(at))
		}
		p.Add(band(s, arm), line(s.points(), arm))
	})
	if err != nil {
		return Figure{}, err
	}
	equality := diagonal(panels, x, y)
	if len(l.arms.names) > 1 {
		slopes := l.estimatesByArm("Slope on "+strings.Replace(Label(x), "True", "true", 1), func(at float64, rows []int) spans {
			if fit, err := l.Regress(rows); err == nil {
				return spans{}.add(at, fit.Slope(0))
			}
			return nil // an arm that this group lacks
		})
		if equality != nil {
			slopes.Add(reference(1, 0))
			slopes.Y.Min, slopes.Y.Max = min(slopes.Y.Min, 0), max(slopes.Y.Max, 1)
		}
		for _, key := range l.groups.keys(dotKey) {
			slopes.Legend.Add(key.Name, key.Marks...)
		}
		settle(&slopes.Y)
		panels = append(panels, slopes)
	}
	return l.figure(panels, append(l.arms.keys(lineDotKey), equality...), "Least squares with robust 95% confidence intervals."), nil
}
