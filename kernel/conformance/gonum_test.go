package conformance_test

import (
	"bytes"
	"fmt"
	"image/color"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
	"gonum.org/v1/gonum/stat/sampleuv"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/palette"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

func Example_leastSquares() {
	noise := distuv.Normal{Mu: 0, Sigma: 0.1, Src: rand.NewPCG(1, 2)}
	x, y := mat.NewDense(50, 2, nil), mat.NewVecDense(50, nil)
	for i := range 50 {
		x.SetRow(i, []float64{1, float64(i)})
		y.SetVec(i, 3+0.5*float64(i)+noise.Rand())
	}
	var gram, inverse mat.Dense
	var beta mat.VecDense
	gram.Mul(x.T(), x)
	fmt.Println(inverse.Inverse(&gram), beta.SolveVec(x, y))
	fmt.Printf("%.3f\n", mat.Formatted(beta.T()))
	fmt.Printf("%.3f %v\n", stat.Mean(beta.RawVector().Data, nil), gram.RawMatrix().Stride)
	// Output:
	// <nil> <nil>
	// [3.002  0.500]
	// 1.751 2
}

func Example_maximumLikelihood() {
	data := []float64{1.2, 0.7, 2.9, 1.8, 2.2}
	loss := func(p []float64) (sum float64) {
		for _, x := range data {
			sum -= distuv.Normal{Mu: p[0], Sigma: math.Exp(p[1])}.LogProb(x)
		}
		return sum
	}
	problem := optimize.Problem{Func: loss, Grad: func(g, p []float64) { fd.Gradient(g, loss, p, &fd.Settings{Formula: fd.Central}) }}
	for _, method := range []optimize.Method{&optimize.NelderMead{}, &optimize.BFGS{}} {
		result, err := optimize.Minimize(problem, []float64{0, 0}, &optimize.Settings{GradientThreshold: 1e-6}, method)
		fmt.Printf("%T %.3f %.3f %v\n", method, result.X, result.F, err)
	}
	fmt.Printf("%.4f\n", quad.Fixed(distuv.UnitNormal.Prob, -1, 1, 20, nil, 0))
	// Output:
	// *optimize.NelderMead [1.760 -0.267] 5.760 <nil>
	// *optimize.BFGS [1.760 -0.267] 5.760 <nil>
	// 0.6827
}

type hilbert int

func (h hilbert) Dims() (r, c int)  { return int(h), int(h) }
func (hilbert) At(i, j int) float64 { return 1 / float64(i+j+1) }
func (h hilbert) T() mat.Matrix     { return mat.Transpose{Matrix: h} }

func Example_ownMatrix() {
	var product mat.Dense
	product.Mul(hilbert(3), hilbert(3).T())
	fmt.Printf("%.4f %.6f\n", mat.Trace(&product), mat.Det(hilbert(3)))
	back := hilbert(2).T().T()
	n, ok := back.(hilbert)
	fmt.Println(n, ok, back == mat.Matrix(hilbert(2)), mat.Transpose{Matrix: hilbert(4)})
	// Output:
	// 1.9983 0.000463
	// 2 true true {4}
}

func Example_shapeErrors() {
	defer func() {
		r := recover()
		fmt.Println(r, r == mat.ErrShape) //nolint:errorlint // as gonum's users write it
	}()
	var inverse mat.Dense
	_, singular := inverse.Inverse(mat.NewDense(2, 2, []float64{1, 2, 2, 4})).(mat.Condition) //nolint:errorlint // likewise
	fmt.Println(singular)
	inverse.Mul(mat.NewDense(2, 3, nil), mat.NewDense(2, 3, nil))
	// Output:
	// true
	// mat: dimension mismatch true
}

type triangular struct{}

func (triangular) Quantile(p float64) float64 { return math.Sqrt(p) }

func Example_ownDistribution() {
	draws := make([]float64, 100)
	sampleuv.LatinHypercube{Q: triangular{}, Src: rand.NewPCG(3, 4)}.Sample(draws)
	fmt.Printf("%.2f\n", floats.Sum(draws)/100)
	// Output:
	// 0.67
}

type demand []struct{ price, quantity float64 }

func (d demand) Len() int                { return len(d) }
func (d demand) XY(i int) (x, y float64) { return d[i].quantity, d[i].price }

type euros struct{}

func (euros) Ticks(low, high float64) []plot.Tick {
	return []plot.Tick{{Value: low, Label: fmt.Sprint("€", low)}, {Value: high, Label: fmt.Sprint("€", high)}}
}

func Example_figure() {
	p := plot.New()
	p.Title.Text, p.Y.Tick.Marker = "Demand", euros{}
	p.Title.TextStyle.Font.Size = 2 * vg.Millimeter
	points, err := plotter.NewScatter(demand{{9, 1}, {5, 4}, {2, 8}})
	points.Color, points.Shape = color.RGBA{R: 200, A: 255}, draw.CrossGlyph{}
	p.Add(points, plotter.NewGrid(), plotter.NewFunction(func(q float64) float64 { return 10 - q }))
	p.Legend.Add("seen", points)
	fmt.Println(err, plotutil.AddLinePoints(p, "fitted", demand{{8, 2}, {1, 12}}, "plain", plotter.XYs{{X: 1, Y: 1}, {X: 2, Y: 3}}))
	var svg bytes.Buffer
	writer, _ := p.WriterTo(8*vg.Centimeter, 6*vg.Centimeter, "svg")
	_, err = writer.WriteTo(&svg)
	fmt.Println(p.X.Max, p.Y.Max, bytes.Count(svg.Bytes(), []byte("€")), err)
	// Output:
	// <nil> <nil>
	// 12 9 2 <nil>
}

// A band is a plotter that also has the optional method DataRange.
type band struct{ low, high float64 }

func (b band) Plot(c draw.Canvas, p *plot.Plot) {
	_, y := p.Transforms(&c)
	fmt.Println(y(b.low) < y(b.high), c.Max.X > c.Min.X)
}

func (b band) DataRange() (xmin, xmax, ymin, ymax float64) { return 0, 7, b.low, b.high }

func Example_ownPlotter() {
	p := plot.New()
	p.Add(band{2, 30})
	fmt.Println(p.X.Max, p.Y.Min, p.Y.Max)
	_, err := p.WriterTo(200, 200, "svg")
	fmt.Println(err)
	// Output:
	// 7 2 30
	// true true
	// <nil>
}

// A payoffs grid also has the optional methods Min and Max.
type payoffs struct{}

func (payoffs) Dims() (c, r int)   { return 3, 3 }
func (payoffs) Z(c, r int) float64 { return float64(c * r) }
func (payoffs) X(c int) float64    { return float64(c) }
func (payoffs) Y(r int) float64    { return float64(r) }
func (payoffs) Min() float64       { return -10 }
func (payoffs) Max() float64       { return 10 }

func Example_heatMap() {
	heat := plotter.NewHeatMap(payoffs{}, palette.Heat(4, 1))
	fmt.Println(heat.Min, heat.Max)
	// Output:
	// -10 10
}

func Example_errorBars() {
	type estimates struct {
		plotter.XYs
		plotter.YErrors
	}
	data := estimates{plotter.XYs{{X: 1, Y: 2}}, plotter.YErrors{{Low: 0.5, High: 1}}}
	bars, err := plotter.NewYErrorBars(data)
	fmt.Println(bars.DataRange())
	fmt.Println(err, data.YErrors[0], bars.YErrors[0].High)
	p := plot.New()
	fmt.Println(plotutil.AddYErrorBars(p, data, &data), plotutil.AddErrorBars(p, data), plotutil.AddBoxPlots(p, 10, "wages", wages{1, 9}), p.Y.Max)
	// Output:
	// 1 1 1.5 3
	// <nil> {0.5 1} 1
	// <nil> <nil> <nil> 9
}

type wages []float64

func (w wages) Len() int            { return len(w) }
func (w wages) Value(i int) float64 { return w[i] }

func Example_ownSlices() {
	w := wages{3, 1, 2}
	floats.Scale(2, w)
	histogram, err := plotter.NewHist(plotter.Values(w), 2)
	fmt.Println(w, stat.Variance(w, nil), histogram.Bins, err)
	// Output:
	// [6 2 4] 4 [{2 4 1} {4 6 2}] <nil>
}
