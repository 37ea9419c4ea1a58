package dsl

import (
	"bytes"
	"fmt"
	"io"
	"reflect"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"

	"github.com/silicus-lab/silicus/stdlib/chart"
	"github.com/silicus-lab/silicus/stdlib/table"
)

// A Figure is a picture that a cell displays and save writes. Its methods give a changed copy.
type Figure struct{ f chart.Figure }

// figureOf wraps the result of a function that draws.
func figureOf(f chart.Figure, err error) (Figure, error) { return Figure{f}, err }

// asFigure also accepts a plot that the user made with gonum.
func asFigure(x any) (Figure, bool) {
	if p, ok := x.(*plot.Plot); ok && p != nil {
		return Figure{chart.New(nil, p)}, true
	}
	f, ok := x.(Figure)
	return f, ok
}

// Title puts a title above the figure.
func (f Figure) Title(title string) Figure {
	f.f.Title = title
	return f
}

// Labels names the axes of every panel. An empty name leaves that axis as it is.
func (f Figure) Labels(x, y string) Figure {
	return Figure{f.f.Edit(func(p *plot.Plot) {
		if x != "" {
			p.X.Label.Text = x
		}
		if y != "" {
			p.Y.Label.Text = y
		}
	})}
}

// XRange sets the horizontal range of every panel that has numbers along it.
func (f Figure) XRange(low, high float64) Figure {
	return Figure{f.f.Edit(func(p *plot.Plot) {
		if p.X.Label.Text != "" {
			p.X.Min, p.X.Max = low, high
		}
	})}
}

// YRange sets the vertical range of every panel.
func (f Figure) YRange(low, high float64) Figure {
	return Figure{f.f.Edit(func(p *plot.Plot) { p.Y.Min, p.Y.Max = low, high })}
}

// Size sets the width and height in inches.
func (f Figure) Size(width, height float64) Figure {
	f.f.Width, f.f.Height = vg.Length(width)*vg.Inch, vg.Length(height)*vg.Inch
	return f
}

func (f Figure) String() string {
	var about []string
	for _, p := range f.f.Panels {
		if label := p.Y.Label.Text; label != "" && !strings.Contains(strings.Join(about, "\n"), label) {
			about = append(about, label)
		}
	}
	return strings.TrimSpace(fmt.Sprint("[figure] ", strings.Join(about, "; ")))
}

func (f Figure) bundle() (Bundle, error) {
	var png bytes.Buffer
	err := f.f.Encode(&png, "png", chart.ScreenDPI)
	return Bundle{"text/plain": f.String(), "image/png": png.Bytes()}, err
}

func (f Figure) encode(w io.Writer, ext string) error {
	return f.f.Encode(w, strings.TrimPrefix(ext, "."), chart.PrintDPI)
}

// plotOfColumns is the function of a word that draws any number of columns.
func plotOfColumns(draw func(*table.Table, []string, ...string) (chart.Figure, error)) any {
	return ofColumns(func(t *table.Table, names []string, by ...string) (Figure, error) {
		return figureOf(draw(t, names, by...))
	})
}

// plotOfPair is the function of a word that draws one column against another.
func plotOfPair(draw func(t *table.Table, x, y string, by ...string) (chart.Figure, error)) any {
	return func(t *table.Table, x, y string, options ...Option) (Figure, error) {
		return figureOf(draw(t, x, y, every[string](options, "by")...))
	}
}

func init() {
	const topic = "Figures"
	define(word{
		name: "figure", topic: "Types", typ: reflect.TypeFor[Figure](),
		doc: "A picture. Each method gives a changed copy: Title(text), Labels(x, y), XRange(low, high), YRange(low, high) " +
			"and Size(width, height) in inches. A plot made with gonum's plot.New() is displayed and saved like a figure.",
		example: twoArms + `var f figure = ciplot(fits, "rho")
f.Title("Two kinds of investor").Size(4, 3)`,
	}, word{
		name: "ciplot", topic: topic, params: "t columns", options: "by...", fn: plotOfColumns(chart.Means),
		doc:     "Draws each arm's mean with its 95% confidence interval, in a panel for each named column.",
		example: twoArms + `ciplot(fits, "beta", "rho")`,
	}, word{
		name: "histplot", topic: topic, params: "t columns", options: "by...", fn: plotOfColumns(chart.Histogram),
		doc:     "Draws a histogram of each named column, with a colour for each arm.",
		example: twoArms + `histplot(choices, "xA")`,
	}, word{
		name: "cdfplot", topic: topic, params: "t columns", options: "by...", fn: plotOfColumns(chart.CDF),
		doc:     "Draws the cumulative distribution of each named column, with a line for each arm.",
		example: twoArms + `cdfplot(choices, "xA")`,
	}, word{
		name: "regplot", topic: topic, params: "t x y options", options: "by...", fn: plotOfPair(chart.Regression),
		doc: "Draws y against x with each arm's least-squares line and robust confidence band, and beside it the arms' slopes. " +
			"For an estimate against its true value, such as rho against rho0, it adds the 45° line.",
		example: twoArms + `regplot(choices, "rA", "xA")`,
	}, word{
		name: "scatterplot", topic: topic, params: "t x y options", options: "by...", fn: plotOfPair(chart.Scatter),
		doc:     "Draws y against x, with a colour for each arm.",
		example: twoArms + `scatterplot(choices, "xA", "xB")`,
	}, word{
		name: "lineplot", topic: topic, params: "t x y options", options: "by...", fn: plotOfPair(chart.Lines),
		doc:     "Draws the mean of y at each value of x, with a line and a 95% confidence band for each arm.",
		example: `lineplot(play(persuasion(), subjects(20, reader())), "round", "won")`,
	}, word{
		name: "barplot", topic: topic, params: "t x y options", options: "by...", fn: plotOfPair(chart.Bars),
		doc:     "Draws the mean of y in each category of x, with a bar and a 95% confidence interval for each arm.",
		example: `barplot(play(persuasion(), subjects(20, reader())), "expert", "went")`,
	}, word{
		name: "curveplot", topic: topic, params: "t options", options: "by...",
		fn: func(t *table.Table, options ...Option) (Figure, error) {
			return figureOf(chart.Curve(t, every[string](options, "by")...))
		},
		doc: "Draws what curve gives: accuracy against the number of players, with bootstrap intervals over the seeds.",
		example: `players, test := holdOut(play(persuasion(), subjects(12, reader())), 4)
curveplot(curve(lstm(epochs(2)), players, test, sizes(2, 8), seeds(2)))`,
	})
}
