// Package chart draws tables as figures fit for a paper, on gonum/plot.
//
// A [Figure] is a grid of panels with one legend below. [Means], [Regression], [Curve], [Lines], [Bars],
// [Scatter], [Histogram] and [CDF] make one from a table, with a colour for each arm. Other packages
// build their own from [Panel], [Color] and [New].
package chart

import (
	"fmt"
	"image/color"
	"io"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/silicus-lab/silicus/stdlib/table"
)

// Limits past which nothing could be read, and a slip such as grouping by subject is likelier.
const (
	MaxPanels = 36
	MaxSeries = 40
	MaxInches = 40
)

// Resolutions of PNG images.
const (
	ScreenDPI = 192 // twice a browser's 96
	PrintDPI  = 300
)

// A Figure is a grid of panels.
type Figure struct {
	Title         string
	Panels        []*plot.Plot
	Legend        []Key
	Note          string    // small print, such as that the subjects are simulated
	Width, Height vg.Length // zero means to fit the panels
}

// A Key is one entry of a legend.
type Key struct {
	Name  string
	Marks []plot.Thumbnailer
}

// New returns a figure of a table's data. It says so if they are simulated. The table may be nil.
func New(t *table.Table, panels ...*plot.Plot) Figure {
	f := Figure{Panels: panels}
	if t == nil {
		return f
	}
	var simulated []string
	others := false
	for _, o := range t.Origins() {
		if o.Who != table.Simulated {
			others = true
		} else if !slices.Contains(simulated, o.Label) {
			simulated = append(simulated, o.Label)
		}
	}
	switch {
	case len(simulated) > 0 && others:
		f.Note = "Includes simulated subjects: " + strings.Join(simulated, "; ") + "."
	case len(simulated) > 0:
		f.Note = "Simulated subjects."
	}
	return f
}

// Edit returns the figure with change made to a copy of each panel.
func (f Figure) Edit(change func(*plot.Plot)) Figure {
	f.Panels = slices.Clone(f.Panels)
	for i, p := range f.Panels {
		edited := *p
		change(&edited)
		f.Panels[i] = &edited
	}
	return f
}

// Encode writes the figure as "png", "svg" or "pdf". Only PNG uses dpi.
func (f Figure) Encode(w io.Writer, format string, dpi int) (err error) {
	// gonum/plot panics on what it cannot draw, such as zero on a logarithmic axis.
	defer func() {
		if p := recover(); p != nil {
			if _, users := p.(interface{ FailsCell() }); users {
				panic(p)
			}
			err = fmt.Errorf("the figure cannot be drawn: %v", p)
		}
	}()
	if len(f.Panels) == 0 || len(f.Panels) > MaxPanels {
		return fmt.Errorf("a figure has 1 to %d panels, not %d", MaxPanels, len(f.Panels))
	}
	width, height := f.size()
	if min(width, height) < vg.Inch || max(width, height) > MaxInches*vg.Inch {
		return fmt.Errorf("a figure's sides are 1 to %d inches, not %.3g by %.3g", MaxInches, width/vg.Inch, height/vg.Inch)
	}
	var canvas vg.CanvasWriterTo
	switch format {
	case "png":
		canvas = vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(dpi))}
	case "svg":
		canvas = vgsvg.New(width, height)
	case "pdf":
		canvas = pdfCanvas{vgpdf.New(width, height)}
	default:
		return fmt.Errorf("a figure is saved as .png, .svg or .pdf, not .%s", format)
	}
	f.draw(draw.New(canvas))
	_, err = canvas.WriteTo(w)
	return err
}

func (f Figure) grid() (rows, columns int) {
	columns = min(len(f.Panels), 3)
	if len(f.Panels) == 4 {
		columns = 2
	}
	return (len(f.Panels) + columns - 1) / columns, columns
}

const (
	margin     = 8 * vg.Length(1)
	lineHeight = 15 * vg.Length(1)
	markWidth  = 22 * vg.Length(1)
)

func (f Figure) size() (width, height vg.Length) {
	if f.Width != 0 || f.Height != 0 {
		return f.Width, f.Height
	}
	rows, columns := f.grid()
	width = [...]vg.Length{1: 5.6, 2: 8, 3: 9}[columns] * vg.Inch
	height = [...]vg.Length{1: 3.6, 2: 3.2, 3: 2.6}[columns] * vg.Inch * vg.Length(rows)
	lines := len(f.legendLines(width-2*margin)) + len(f.noteLines(width-2*margin))
	if f.Title != "" {
		lines += 2
	}
	return width, height + lineHeight*vg.Length(lines)
}

// wrap breaks items into lines no wider than width.
func wrap[T any](items []T, width vg.Length, size func(T) vg.Length) (lines [][]T) {
	var used vg.Length
	for _, item := range items {
		if used += size(item); lines == nil || used > width {
			lines, used = append(lines, nil), size(item)
		}
		lines[len(lines)-1] = append(lines[len(lines)-1], item)
	}
	return lines
}

func keyWidth(k Key) vg.Length { return markWidth + TextStyle(10).Width(k.Name) + 2*margin }

func (f Figure) legendLines(width vg.Length) [][]Key { return wrap(f.Legend, width, keyWidth) }

func (f Figure) noteLines(width vg.Length) [][]string {
	return wrap(strings.Fields(f.Note), width, func(word string) vg.Length { return TextStyle(8).Width(word + " ") })
}

func (f Figure) draw(c draw.Canvas) {
	// An opaque ground keeps the figure readable in a dark theme.
	c.SetColor(color.White)
	c.Fill(c.Path())
	c = draw.Crop(c, margin, -margin, margin, -margin)
	width := c.Size().X
	if f.Title != "" {
		style := TextStyle(13)
		style.XAlign, style.YAlign = text.XCenter, text.YTop
		c.FillText(style, vg.Point{X: c.Center().X, Y: c.Max.Y}, f.Title)
		c.Max.Y -= 1.6 * lineHeight
	}
	small := TextStyle(8)
	small.Color = Grey
	for _, line := range slices.Backward(f.noteLines(width)) {
		c.FillText(small, c.Min, strings.Join(line, " "))
		c.Min.Y += 0.8 * lineHeight
	}
	for _, line := range slices.Backward(f.legendLines(width)) {
		drawKeys(c, line)
		c.Min.Y += lineHeight
	}
	c.Min.Y += margin / 2

	rows, columns := f.grid()
	tiles := draw.Tiles{Rows: rows, Cols: columns, PadX: 2 * margin, PadY: 1.5 * margin}
	// Drawing adjusts a panel's axes, and a figure may be drawn again.
	for i, p := range f.Edit(func(*plot.Plot) {}).Panels {
		tile := tiles.At(c, i%columns, i/columns)
		slantCrowdedNames(p, tile.Size().X)
		p.Draw(tile)
	}
}

func drawKeys(c draw.Canvas, keys []Key) {
	x := c.Center().X + margin
	for _, k := range keys {
		x -= keyWidth(k) / 2
	}
	style := TextStyle(10)
	style.YAlign = text.YCenter
	for _, k := range keys {
		box := draw.Canvas{Canvas: c.Canvas, Rectangle: vg.Rectangle{
			Min: vg.Point{X: x, Y: c.Min.Y + 3}, Max: vg.Point{X: x + markWidth - 4, Y: c.Min.Y + lineHeight - 3},
		}}
		for _, mark := range k.Marks {
			mark.Thumbnail(&box)
		}
		c.FillText(style, vg.Point{X: x + markWidth, Y: box.Center().Y + 1}, k.Name)
		x += keyWidth(k)
	}
}
