package chart_test

import (
	"bytes"
	"encoding/xml"
	"flag"
	"fmt"
	"image/color"
	"image/png"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/silicus-lab/silicus/internal/testenv"
	"github.com/silicus-lab/silicus/stdlib/chart"
	"github.com/silicus-lab/silicus/stdlib/random"
	"github.com/silicus-lab/silicus/stdlib/table"
)

var pictures = flag.String("pictures", "", "a folder to write the test figures to")

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func data(n int, arms ...string) *table.Table {
	var parts []*table.Table
	for a, arm := range arms {
		rng := random.Stream(1, arm)
		truth, rho, beta, size, accuracy := make([]float64, n), make([]float64, n), make([]float64, n), make([]int, n), make([]float64, n)
		kind := make([]string, n)
		for i := range n {
			truth[i], beta[i] = 0.4+0.5*rng.Float64(), 0.1*float64(a)+0.2*rng.NormFloat64()
			rho[i] = 0.65 + (truth[i]-0.65)*float64(a)/float64(len(arms)) + 0.05*rng.NormFloat64()
			size[i], kind[i] = 8<<(i%5), []string{"first kind", "second kind"}[i%2]
			accuracy[i] = 0.6 + 0.03*float64(i%5) + 0.02*float64(a) + 0.02*rng.NormFloat64()
		}
		t := must(table.New(table.Floats("rho0", truth), table.Floats("rho", rho), table.Floats("beta", beta),
			table.Ints("size", size), table.Floats("accuracy", accuracy), table.Texts("kind", kind)))
		parts = append(parts, t.WithOrigins(table.Origin{Source: arm, Who: table.Simulated}).Labelled(arm))
	}
	return table.Stack(parts...)
}

func all(t *table.Table, by ...string) map[string]chart.Figure {
	both := []string{"beta", "rho"}
	return map[string]chart.Figure{
		"means": must(chart.Means(t, both, by...)), "regression": must(chart.Regression(t, "rho0", "rho", by...)),
		"curve": must(chart.Curve(t, by...)), "lines": must(chart.Lines(t, "size", "accuracy", by...)),
		"bars": must(chart.Bars(t, "size", "beta", by...)), "scatter": must(chart.Scatter(t, "beta", "rho", by...)),
		"histogram": must(chart.Histogram(t, both, by...)), "cdf": must(chart.CDF(t, both, by...)),
	}
}

func encode(t *testing.T, f chart.Figure, name, format string) *bytes.Buffer {
	t.Helper()
	var out bytes.Buffer
	if err := f.Encode(&out, format, 80); err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	if *pictures != "" {
		must(0, os.WriteFile(filepath.Join(*pictures, name+"."+format), out.Bytes(), 0o644))
	}
	return &out
}

func TestEveryArmIsDrawnOnWhite(t *testing.T) {
	for _, by := range [][]string{nil, {"kind"}} {
		for name, f := range all(data(100, "A", "B", "A long name for an arm"), by...) {
			img := must(png.Decode(encode(t, f, name+strings.Join(by, ""), "png")))
			if r, g, b, a := img.At(0, 0).RGBA(); r&g&b&a != 0xffff {
				t.Errorf("%s has no white ground", name)
			}
			hues := map[bool]bool{}
			for y := range img.Bounds().Dy() * 3 / 4 { // above the legend
				for x := range img.Bounds().Dx() {
					if c := color.NRGBAModel.Convert(img.At(x, y)).(color.NRGBA); math.Abs(float64(c.R)-float64(c.B)) > 60 {
						hues[c.R > c.B] = true
					}
				}
			}
			if len(hues) != 2 {
				t.Errorf("%s by %v lacks its blue or its orange series", name, by)
			}
		}
	}
}

func TestNamesStayTextInSVG(t *testing.T) {
	f := must(chart.Regression(data(30, "<b>&", "B"), "rho0", "rho"))
	svg := encode(t, f, "vector", "svg").Bytes()
	if err := xml.Unmarshal(svg, new(struct{})); err != nil || !bytes.Contains(svg, []byte("&lt;b&gt;&amp;")) {
		t.Errorf("the SVG does not hold the arm's name as text: %v", err)
	}
}

func TestPDFLooksLikePNG(t *testing.T) {
	f := must(chart.Histogram(data(100, "βρ 45°", "B"), []string{"beta"}))
	f.Title = "ρρρρρρρρρρρρρρρρρρρρρρρρρρρρρρρρρρρρρρρρ"
	reader := exec.Command(testenv.Tool(t, "pdftoppm"), "-png", "-r", "80")
	reader.Stdin = encode(t, f, "printed", "pdf")
	printed, drawn := must(png.Decode(bytes.NewReader(must(reader.Output())))), must(png.Decode(encode(t, f, "printed", "png")))
	const block = 16
	for y := 0; y+block < drawn.Bounds().Dy(); y += block {
		for x := 0; x+block < drawn.Bounds().Dx(); x += block {
			gap := 0.0
			for i := range block * block {
				a, _, _, _ := printed.At(x+i%block, y+i/block).RGBA()
				b, _, _, _ := drawn.At(x+i%block, y+i/block).RGBA()
				gap += (float64(a) - float64(b)) / 0xffff / block / block
			}
			if math.Abs(gap) > 0.13 {
				t.Fatalf("near (%d, %d) the two differ in shade by %.2f", x, y, gap)
			}
		}
	}
}

func TestBarsStartAtZero(t *testing.T) {
	f := must(chart.Bars(must(table.New(table.Texts("x", []string{"a", "b"}), table.Floats("y", []float64{-3, -4}))), "x", "y"))
	if axis := f.Panels[0].Y; axis.Max != 0 || axis.Min > -4 {
		t.Errorf("the axis runs from %v to %v", axis.Min, axis.Max)
	}
}

func TestARowThatIsAnEstimateKeepsItsInterval(t *testing.T) {
	d := must(table.New(table.Floats("x", []float64{1}), table.Floats("y", []float64{5}), table.Floats("low", []float64{-20}), table.Floats("high", []float64{30})))
	for _, f := range []chart.Figure{must(chart.Means(d, []string{"y"})), must(chart.Lines(d, "x", "y")), must(chart.Bars(d, "x", "y"))} {
		if axis := f.Panels[0].Y; axis.Min > -20 || axis.Max < 30 {
			t.Errorf("the axis runs from %v to %v", axis.Min, axis.Max)
		}
	}
}

func TestAwkwardDataStillDraws(t *testing.T) {
	for _, values := range [][]float64{{1}, {0, 0, 0}, {0.1, 0.1 + 1e-17, 0.1}, {math.NaN(), 2, 3}, {1e-12, 2e-12, 5e-12}, {-1e15, 0, 1e15}} {
		d := must(table.New(table.Floats("x", values), table.Floats("y", values)))
		for _, f := range []chart.Figure{
			must(chart.Means(d, nil)), must(chart.Histogram(d, nil)), must(chart.CDF(d, nil)),
			must(chart.Lines(d, "x", "y")), must(chart.Bars(d, "x", "y")), must(chart.Scatter(d, "x", "y")),
		} {
			if svg := encode(t, f, "awkward", "svg").String(); strings.Contains(svg, "NaN") {
				t.Errorf("%v gives a figure with NaN in it", values)
			}
		}
	}
}

func TestManyRowsMakeASmallFile(t *testing.T) {
	d := data(200_000, "A")
	if size := encode(t, must(chart.CDF(d, []string{"rho"})), "many", "svg").Len(); size > 200_000 {
		t.Errorf("the CDF takes %d bytes", size)
	}
	if _, err := chart.Bars(d, "rho", "beta"); err == nil || !strings.Contains(err.Error(), "at most 40") {
		t.Errorf("a bar for each row: %v", err)
	}
}

func ExampleMeans() {
	t, err := table.New(table.Texts("arm", []string{"A", "A", "B", "B"}), table.Floats("rho", []float64{0.5, 0.6, 0.9, 1.1}))
	if err != nil {
		panic(err)
	}
	figure, err := chart.Means(t, []string{"rho"})
	if err != nil {
		panic(err)
	}
	var svg bytes.Buffer
	fmt.Println(figure.Panels[0].Y.Label.Text, figure.Encode(&svg, "svg", 0))
	// Output: Risk aversion ρ <nil>
}

func BenchmarkPNG(b *testing.B) {
	for _, rows := range []int{100, 30_000} {
		f := must(chart.Scatter(data(rows, "A", "B"), "beta", "rho"))
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			for b.Loop() {
				must(0, f.Encode(io.Discard, "png", chart.ScreenDPI))
			}
		})
	}
}
