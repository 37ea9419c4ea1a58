package chart

import (
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/silicus-lab/silicus/stdlib/stats"
)

// A span is a value at x with its interval.
type span struct{ x, y, low, high float64 }

type spans []span

// add appends an estimate unless it is missing. An unknown interval is drawn as none.
func (s spans) add(x float64, e stats.Estimate) spans {
	if math.IsNaN(e.Value) {
		return s
	}
	low, high := e.Interval()
	if math.IsNaN(low) {
		low, high = e.Value, e.Value
	}
	return append(s, span{x, e.Value, low, high})
}

func (s spans) uncertain() bool {
	return slices.ContainsFunc(s, func(p span) bool { return p.low < p.high })
}

func (s spans) points() plotter.XYs {
	points := make(plotter.XYs, len(s))
	for i, p := range s {
		points[i] = plotter.XY{X: p.x, Y: p.y}
	}
	return points
}

func (s spans) outline() plotter.XYs {
	ring := make(plotter.XYs, 2*len(s))
	for i, p := range s {
		ring[i], ring[len(ring)-1-i] = plotter.XY{X: p.x, Y: p.low}, plotter.XY{X: p.x, Y: p.high}
	}
	return ring
}

func (s spans) DataRange() (xmin, xmax, ymin, ymax float64) { return plotter.XYRange(s.outline()) }

// whiskers draws each interval as a capped bar.
type whiskers struct {
	spans
	line draw.LineStyle
}

func (w whiskers) Plot(c draw.Canvas, p *plot.Plot) {
	toX, toY := p.Transforms(&c)
	for _, s := range w.spans {
		x, low, high := toX(s.x), toY(s.low), toY(s.high)
		c.StrokeLines(w.line, c.ClipLinesXY(
			[]vg.Point{{X: x, Y: low}, {X: x, Y: high}},
			[]vg.Point{{X: x - 3, Y: low}, {X: x + 3, Y: low}},
			[]vg.Point{{X: x - 3, Y: high}, {X: x + 3, Y: high}})...)
	}
}

// band draws the intervals as one shaded area, or a single one as a bar.
func band(s spans, series int) plot.Plotter {
	if len(s) < 2 {
		return whiskers{s, Stroke(series)}
	}
	return &plotter.Polygon{XYs: []plotter.XYs{s.outline()}, Color: Tint(series, 0.18), LineStyle: draw.LineStyle{Color: Tint(series, 0)}}
}

func line(points plotter.XYs, series int) *plotter.Line {
	return &plotter.Line{XYs: points, LineStyle: Stroke(series)}
}

func dots(points plotter.XYs, series int) *plotter.Scatter {
	return &plotter.Scatter{XYs: points, GlyphStyle: Glyph(series)}
}

// cloud draws many points, small and translucent. Of those that would cover each other it keeps a few,
// so that a million rows draw as quickly, and save as small, as they look.
func cloud(xs, ys []float64, series int) *plotter.Scatter {
	const cells, layers, few = 300, 3, 5000
	all := make(plotter.XYs, len(xs))
	for i := range xs {
		all[i] = plotter.XY{X: xs[i], Y: ys[i]}
	}
	s := dots(all, series)
	s.Color, s.Radius = Tint(series, 0.55), 2
	if len(all) > few {
		s.XYs, s.Radius = nil, 1.2
		xmin, xmax, ymin, ymax := plotter.XYRange(all)
		depth := map[[2]int]int{}
		for _, p := range all {
			cell := [2]int{int(cells * (p.X - xmin) / (xmax - xmin)), int(cells * (p.Y - ymin) / (ymax - ymin))}
			if depth[cell]++; depth[cell] <= layers {
				s.XYs = append(s.XYs, p)
			}
		}
	}
	return s
}

// bars draws a bar of this width from zero to each point.
func bars(points plotter.XYs, width float64, series int, opacity float64) *plotter.Polygon {
	shape := &plotter.Polygon{Color: Tint(series, opacity), LineStyle: draw.LineStyle{Color: Color(series), Width: 0.5}}
	for _, p := range points {
		left, right := p.X-width/2, p.X+width/2
		shape.XYs = append(shape.XYs, plotter.XYs{{X: left}, {X: left, Y: p.Y}, {X: right, Y: p.Y}, {X: right}})
	}
	return shape
}

// reference draws the line y = intercept + slope x across a panel.
func reference(intercept, slope float64) *plotter.Function {
	return &plotter.Function{F: func(x float64) float64 { return intercept + slope*x }, Samples: 2, LineStyle: Reference}
}
