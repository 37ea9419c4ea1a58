package boundary

import (
	"reflect"
	"slices"

	"gonum.org/v1/plot"

	"github.com/silicus-lab/silicus/kernel/engine/box"
)

// optional lists, by interface, the further methods that compiled code looks for, and acts on to a
// different end. A wrapper has none but those of its interface.
var optional = map[string][]string{
	"flag.Value":      {"IsBoolFlag"},
	"fs.FS":           {"Glob", "ReadDir", "ReadFile", "ReadLink", "Stat", "Sub"},
	"fs.File":         {"ReadDir"},
	"optimize.Method": {"Status"},
	"rand.Source":     {"Uint64"},
}

// CheckConversion refuses a type that compiled code would not use as in Go, given it as an interface.
func CheckConversion(t *box.Type, iface reflect.Type) {
	if !box.NeedsWrapper(iface) {
		return
	}
	box.Wrapper(t, iface)
	for _, name := range optional[iface.String()] {
		if _, required := iface.MethodByName(name); !required && t.Methods()[name] != nil {
			box.Refuse("as a %s, %s would lose its method %s; rename that method, or use a built-in value", iface, t.Name, name)
		}
	}
}

// A plotter shows a plot the optional methods of one that a cell declared.
type plotter struct {
	plot.Plotter
	glyphBoxes func(*plot.Plot) []plot.GlyphBox
}

func (p plotter) GlyphBoxes(to *plot.Plot) []plot.GlyphBox {
	if p.glyphBoxes == nil {
		return nil
	}
	return p.glyphBoxes(to)
}

type rangedPlotter struct {
	plotter
	dataRange func() (xMin, xMax, yMin, yMax float64)
}

func (p rangedPlotter) DataRange() (xMin, xMax, yMin, yMax float64) { return p.dataRange() }

func addPlots(table map[string]any) {
	table["gonum.org/v1/plot.Plot.Add"] = func(p *plot.Plot, plotters ...plot.Plotter) {
		plotters = slices.Clone(plotters)
		for i, x := range plotters {
			if b, ok := box.Open(x); ok {
				glyphBoxes, _ := box.Bind[func(*plot.Plot) []plot.GlyphBox](b.Type, b.Value(), "GlyphBoxes")
				plotters[i] = plotter{x, glyphBoxes}
				if dataRange, ok := box.Bind[func() (a, b, c, d float64)](b.Type, b.Value(), "DataRange"); ok {
					plotters[i] = rangedPlotter{plotter{x, glyphBoxes}, dataRange}
				}
			}
		}
		p.Add(plotters...)
	}
}
