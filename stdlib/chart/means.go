package chart

import (
	"maps"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"

	"github.com/silicus-lab/silicus/stdlib/random"
	"github.com/silicus-lab/silicus/stdlib/stats"
	"github.com/silicus-lab/silicus/stdlib/table"
)

const meansNote = "Means with 95% confidence intervals."

// dodge returns the position of series i of n within category x, and the room that each has.
func dodge(x, i, n int, extent float64) (position, room float64) {
	room = extent / float64(n)
	return float64(x) + room*(float64(i)-float64(n-1)/2), room
}

// mean appends the mean of column j in these rows. One row that brings its own interval, in
// the columns low and high next to that column or its se, is an estimate already and keeps it.
func (l layout) mean(s spans, x float64, j int, rows []int) spans {
	names := slices.DeleteFunc(l.t.Names(), func(name string) bool { return name == "se" })
	e := stats.Mean(l.Sample(j, rows))
	if next := names[slices.Index(names, l.Names[j])+1:]; len(rows) == 1 && len(next) > 1 && next[0] == "low" && next[1] == "high" {
		low, _ := l.t.Floats("low")
		high, _ := l.t.Floats("high")
		if low != nil && high != nil && low[rows[0]] <= high[rows[0]] && !math.IsNaN(e.Value) {
			return append(s, span{x, e.Value, low[rows[0]], high[rows[0]]})
		}
	}
	return s.add(x, e)
}

// estimatesByArm draws one estimate for each arm, side by side for the groups.
func (l layout) estimatesByArm(label string, estimate func(x float64, rows []int) spans) *plot.Plot {
	p := Panel("", label)
	for group, rows := range l.groups.split(l.all) {
		for arm, rows := range l.arms.split(rows) {
			series := group
			if len(l.groups.names) == 1 {
				series = arm
			}
			x, _ := dodge(arm, group, len(l.groups.names), 0.5)
			s := estimate(x, rows)
			p.Add(whiskers{s, Stroke(series)}, dots(s.points(), series))
		}
	}
	categories(p, l.arms.names)
	return p
}

// Means draws each arm's mean with its confidence interval, in a panel for each column.
func Means(t *table.Table, columns []string, by ...string) (Figure, error) {
	l, err := newLayout(t, columns, by)
	if err != nil {
		return Figure{}, err
	}
	if len(l.arms.names) == 1 && len(by) > 0 {
		l.arms, l.groups = l.groups, factor{[]string{""}, l.arms.level}
	}
	var panels []*plot.Plot
	for j, name := range l.Names {
		p := l.estimatesByArm(name, func(x float64, rows []int) spans { return l.mean(nil, x, j, rows) })
		settle(&p.Y)
		panels = append(panels, p)
	}
	return l.figure(panels, l.groups.keys(dotKey), meansNote), nil
}

// Bars draws the mean of y in each category of x, with a bar for each arm and a panel for each group.
func Bars(t *table.Table, x, y string, by ...string) (Figure, error) {
	l, err := newLayout(t, []string{y}, by)
	if err != nil {
		return Figure{}, err
	}
	across, err := newFactor(t, MaxSeries, x)
	if err != nil {
		return Figure{}, err
	}
	note, abreast := "", len(l.arms.names)
	panels := l.facets("", y, func(p *plot.Plot, arm int, rows []int) {
		for category, rows := range across.split(rows) {
			position, room := dodge(category, arm, abreast, 0.8)
			if x == table.Arm {
				position, room = dodge(category, 0, 1, 0.8)
			}
			s := l.mean(nil, position, 0, rows)
			p.Add(bars(s.points(), 0.9*room, arm, 0.75))
			if s.uncertain() {
				p.Add(whiskers{s, Stroke(len(palette) - 1)})
				note = meansNote
			}
		}
	})
	for _, p := range panels {
		categories(p, across.names)
	}
	share(panels, yAxis, func(axis *plot.Axis) { axis.Min, axis.Max = axis.Min*1.04, axis.Max*1.04 })
	return l.figure(panels, l.arms.keys(func(i int) []plot.Thumbnailer { return []plot.Thumbnailer{bars(nil, 0, i, 0.75)} }), note), nil
}

// trends draws a line for each arm through a summary of the second column at each value of the first.
func (l layout) trends(summary func(s spans, x float64, rows []int) spans) []*plot.Plot {
	const mostDots = 40
	panels := l.facets(l.Names[0], l.Names[1], func(p *plot.Plot, arm int, rows []int) {
		rows = l.Complete(rows)
		at := map[float64][]int{}
		for i, x := range l.Sample(0, rows).Values {
			at[x] = append(at[x], rows[i])
		}
		var s spans
		for _, x := range slices.Sorted(maps.Keys(at)) {
			s = summary(s, x, at[x])
		}
		p.Add(band(s, arm), line(s.points(), arm))
		if len(s) <= mostDots {
			p.Add(dots(s.points(), arm))
		}
	})
	share(panels, yAxis, settle)
	return panels
}

// Lines draws the mean of y at each value of x, with a line and a confidence band for each arm and a panel for each group.
func Lines(t *table.Table, x, y string, by ...string) (Figure, error) {
	l, err := newLayout(t, []string{x, y}, by)
	if err != nil {
		return Figure{}, err
	}
	note := ""
	panels := l.trends(func(s spans, x float64, rows []int) spans {
		point := l.mean(nil, x, 1, rows)
		if point.uncertain() {
			note = meansNote
		}
		return append(s, point...)
	})
	share(panels, xAxis, settle)
	return l.figure(panels, append(l.arms.keys(lineDotKey), diagonal(panels, x, y)...), note), nil
}

// Curve draws accuracy against size, on a logarithmic axis, with bootstrap intervals over the seeds.
// Unless told otherwise it has a panel for each value of any other text column, such as expert.
func Curve(t *table.Table, by ...string) (Figure, error) {
	if len(by) == 0 {
		for _, c := range t.Columns() {
			if c.Kind() == table.Text && c.Name != table.Arm && c.Name != table.Source {
				by = append(by, c.Name)
			}
		}
	}
	l, err := newLayout(t, []string{"size", "accuracy"}, by)
	if err != nil {
		return Figure{}, err
	}
	panels := l.trends(func(s spans, x float64, rows []int) spans {
		y := l.Sample(1, rows)
		low, high := stats.Bootstrap(y.Values, random.Stream(random.DefaultSeed, "curve interval"))
		return append(s, span{x, stats.Mean(y).Value, low, high})
	})
	sizes := slices.Compact(slices.Sorted(slices.Values(l.Sample(0, l.all).Values)))
	// Sizes too close to the last labelled one keep only their tick.
	var ticks plot.ConstantTicks
	labelled, gap := 0.0, math.Pow(sizes[len(sizes)-1]/sizes[0], 0.09)
	for _, size := range sizes {
		tick := plot.Tick{Value: size}
		if size >= labelled*gap {
			labelled, tick.Label = size, strconv.FormatFloat(size, 'f', -1, 64)
		}
		ticks = append(ticks, tick)
	}
	share(panels, xAxis, func(axis *plot.Axis) {
		axis.Scale, axis.Tick.Marker, axis.Min, axis.Max = plot.LogScale{}, ticks, axis.Min/1.1, axis.Max*1.1
	})
	return l.figure(panels, l.arms.keys(lineDotKey), "Means over seeds with 95% bootstrap intervals."), nil
}
