package chart

import (
	"image/color"
	"math"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Grey is for what stays in the background, such as a reference line.
var Grey = color.Gray{Y: 110}

// Okabe and Ito's colours, which colour-blind readers can tell apart, less the yellow that fades on white.
var palette = []color.NRGBA{
	{0, 114, 178, 255}, {213, 94, 0, 255}, {0, 158, 115, 255}, {204, 121, 167, 255},
	{230, 159, 0, 255}, {86, 180, 233, 255}, {0, 0, 0, 255},
}

// Color returns the colour of series i.
func Color(i int) color.NRGBA { return palette[i%len(palette)] }

// Tint returns the colour of series i with an opacity from 0 to 1.
func Tint(i int, opacity float64) color.NRGBA {
	c := Color(i)
	c.A = uint8(255 * opacity)
	return c
}

// Glyph returns the marker of series i. Shapes differ too, for print in grey.
func Glyph(i int) draw.GlyphStyle {
	shapes := []draw.GlyphDrawer{draw.CircleGlyph{}, draw.PyramidGlyph{}, draw.BoxGlyph{}, draw.RingGlyph{}, draw.CrossGlyph{}, draw.TriangleGlyph{}}
	return draw.GlyphStyle{Color: Color(i), Radius: 2.8, Shape: shapes[i%len(shapes)]}
}

// Stroke returns the line of series i, dashed once the colours repeat.
func Stroke(i int) draw.LineStyle {
	line := draw.LineStyle{Color: Color(i), Width: 1.4}
	if lap := vg.Length(i / len(palette)); lap > 0 {
		line.Dashes = []vg.Length{6 / lap, 2}
	}
	return line
}

// Reference is the style of a line to judge by, such as the 45° line.
var Reference = draw.LineStyle{Color: Grey, Width: 0.8, Dashes: []vg.Length{4, 3}}

// TextStyle returns the figures' type at a size in points.
func TextStyle(size vg.Length) text.Style {
	return text.Style{Color: color.Black, Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}, Handler: plot.DefaultTextHandler}
}

var labels = map[string]string{
	"beta": "Disappointment aversion β", "beta0": "True β", "rho": "Risk aversion ρ", "rho0": "True ρ",
	"ccei": "CCEI", "deut": "Deviation from expected utility", "garp": "Share passing GARP",
	"accuracy": "Accuracy", "size": "Players in the training data", "went": "Share going", "won": "Share won",
}

// Label returns the axis label for a column.
func Label(column string) string {
	if label, ok := labels[column]; ok {
		return label
	}
	return column
}

// Panel returns an empty panel in the figures' style. Column names become their [Label].
func Panel(x, y string) *plot.Plot {
	p := plot.New()
	p.X.Label.Text, p.Y.Label.Text = Label(x), Label(y)
	p.Title.TextStyle.Font, p.Title.Padding = TextStyle(11).Font, 4
	p.Legend.TextStyle.Font, p.Legend.Padding = TextStyle(9).Font, 3
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Label.TextStyle.Font, axis.Label.Padding = TextStyle(10.5).Font, 4
		axis.Tick.Label.Font, axis.Tick.Length, axis.Tick.Marker = TextStyle(9).Font, 4, roundTicks{}
		axis.Padding = 4
	}
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = nil, color.Gray{Y: 232}
	p.Add(grid)
	return p
}

// roundTicks marks multiples of 1, 2 or 5 times a power of ten, where gonum's own may pick 0.3, 0.6, 0.9.
type roundTicks struct{}

func roundStep(span, steps float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(span/steps)))
	for _, m := range []float64{1, 2, 5} {
		if span/(m*power) <= steps {
			return m * power
		}
	}
	return 10 * power
}

func (roundTicks) Ticks(low, high float64) (ticks []plot.Tick) {
	step := roundStep(high-low, 7)
	digits := max(0, int(-math.Floor(math.Log10(step)+1e-9)))
	for i := range 9 {
		if v := (math.Ceil(low/step-1e-9) + float64(i)) * step; v <= high+step*1e-9 {
			label := strconv.FormatFloat(v, 'f', digits, 64)
			if len(label) > 10 {
				label = strconv.FormatFloat(v, 'g', 10, 64)
			}
			ticks = append(ticks, plot.Tick{Value: min(max(v, low), high), Label: label})
		}
	}
	return ticks
}

// nameTicks marks categories at 0, 1, 2 and so on.
type nameTicks []string

func (names nameTicks) Ticks(_, _ float64) (ticks []plot.Tick) {
	for i, name := range names {
		ticks = append(ticks, plot.Tick{Value: float64(i), Label: name})
	}
	return ticks
}

func categories(p *plot.Plot, names []string) {
	p.X.Tick.Marker = nameTicks(names)
	p.X.Min, p.X.Max = -0.5, float64(len(names))-0.5
}

func slantCrowdedNames(p *plot.Plot, width vg.Length) {
	names, _ := p.X.Tick.Marker.(nameTicks)
	for _, name := range names {
		if p.X.Tick.Label.Width(name+" ") > (width-45)/vg.Length(len(names)) {
			p.X.Tick.Label.Rotation, p.X.Tick.Label.XAlign, p.X.Tick.Label.YAlign = math.Pi/6, text.XRight, text.YTop
		}
	}
}

// settle leaves a little room around the data, and gives an axis on which all values are equal some extent.
func settle(axis *plot.Axis) {
	if axis.Min > axis.Max {
		axis.Min, axis.Max = 0, 1
	}
	room := (axis.Max - axis.Min) * 0.04
	if size := max(math.Abs(axis.Min), math.Abs(axis.Max)); room <= size*1e-6 {
		if room = size * 0.1; room == 0 {
			room = 1
		}
	}
	axis.Min, axis.Max = axis.Min-room, axis.Max+room
}

// share gives the panels one range on an axis.
func share(panels []*plot.Plot, axis func(*plot.Plot) *plot.Axis, adjust func(*plot.Axis)) {
	low, high := math.Inf(1), math.Inf(-1)
	for _, p := range panels {
		low, high = min(low, axis(p).Min), max(high, axis(p).Max)
	}
	for _, p := range panels {
		axis(p).Min, axis(p).Max = low, high
		adjust(axis(p))
	}
}

func xAxis(p *plot.Plot) *plot.Axis { return &p.X }
func yAxis(p *plot.Plot) *plot.Axis { return &p.Y }
