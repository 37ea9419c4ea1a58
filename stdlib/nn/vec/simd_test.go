//go:build amd64 || arm64

package vec

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/silicus-lab/silicus/internal/testenv"
)

// A source makes the same operands for the assembly as for plain Go.
type source struct {
	*rand.Rand
	rows, cols, depth int
}

func (s source) fill(m Matrix, spread float64) Matrix {
	for i := range m.Rows {
		for j := range m.Cols {
			*m.At(i, j) = float32(s.NormFloat64() * spread)
		}
	}
	return m
}

func (s source) matrix(rows, cols int) Matrix { return s.fill(New(rows, cols), 1) }

func (s source) shaped() Matrix { return s.matrix(s.rows, s.cols) }

// strided is a matrix whose rows are spread out, and do not start on a vector's boundary.
func (s source) strided(rows, cols int) Matrix {
	return s.fill(New(3*rows, cols+2*lanes).Every(s.IntN(2), 1+s.IntN(3), rows).Columns(s.IntN(lanes), cols), 1)
}

func (s source) anyLayout(rows, cols int) Matrix {
	if s.IntN(2) == 0 {
		return s.fill(NewPacked(rows, cols), 1)
	}
	return s.strided(rows, cols)
}

func (s source) product(mul func(c, a, b, add Matrix), a Matrix) []Matrix {
	c, b := s.anyLayout(s.rows, s.cols), s.anyLayout(s.depth, s.cols)
	add := []Matrix{Zero, c, s.anyLayout(s.rows, s.cols), s.matrix(1, s.cols).Every(0, 0, s.rows)}[s.IntN(4)]
	mul(c, a, b, add)
	return []Matrix{c, whole(c)}
}

// whole is all the memory from m's start, to show a write outside m.
func whole(m Matrix) Matrix { return Matrix{1, len(m.data), m.data, 0, panelWidth} }

// gatesOf splits off the four gates without their padding.
func gatesOf(gates Matrix, n int) []Matrix {
	return []Matrix{gates.Columns(0, n), gates.Columns(Pad(n), n), gates.Columns(2*Pad(n), n), gates.Columns(3*Pad(n), n)}
}

func (s source) cell() (gates, before, c, tanhC, h Matrix) {
	gates = s.fill(New(s.rows, 4*Pad(s.cols)), []float64{0.01, 1, 5, 200}[s.IntN(4)])
	before, c, tanhC, h = s.shaped(), s.shaped(), s.shaped(), s.shaped()
	Cell(gates, before, c, tanhC, h)
	return gates, before, c, tanhC, h
}

func (s source) softmax() Matrix {
	x := New(s.rows, Pad(s.cols)).Fill(float32(math.Inf(-1))).Columns(0, s.cols)
	for i := range s.rows {
		s.fill(x.Slice(i, 1).Columns(0, 1+s.IntN(s.cols)), []float64{1, 100}[s.IntN(2)])
	}
	Softmax(x, 0.3)
	return x
}

func (s source) norm() (*Norm, Matrix) {
	cols := s.cols + 3 // fewer would too often have next to no variance
	n := &Norm{s.matrix(1, cols), s.matrix(1, cols), New(1, cols).Fill(1), New(s.rows, cols), New(s.rows, 1)}
	y := New(s.rows, cols)
	n.Forward(y, s.matrix(s.rows, cols), s.matrix(s.rows, cols))
	return n, y
}

// kernels run a kernel, and return the matrices that it wrote.
var kernels = map[string]func(s source) []Matrix{
	"Mul":     func(s source) []Matrix { return s.product(Mul, s.strided(s.rows, s.depth)) },
	"MulReLU": func(s source) []Matrix { return s.product(MulReLU, s.strided(s.rows, s.depth)) },
	"MulT":    func(s source) []Matrix { return s.product(MulT, s.strided(s.depth, s.rows)) },
	"Transpose": func(s source) []Matrix {
		dst := s.anyLayout(Pad(s.cols), s.rows).Slice(0, s.cols)
		Transpose(dst, s.anyLayout(s.rows, s.cols))
		return []Matrix{dst}
	},
	"ReLUBackward": func(s source) []Matrix {
		dy, y := s.shaped(), s.shaped()
		*y.At(0, 0) = 0
		ReLUBackward(dy, y)
		return []Matrix{whole(dy)}
	},
	"Cell": func(s source) []Matrix {
		gates, _, c, tanhC, h := s.cell()
		return append(gatesOf(gates, s.cols), c, tanhC, h)
	},
	"CellBackward": func(s source) []Matrix {
		gates, before, _, tanhC, _ := s.cell()
		dc := s.shaped()
		CellBackward(gates, before, dc, tanhC, s.shaped())
		return append(gatesOf(gates, s.cols), dc)
	},
	"Softmax": func(s source) []Matrix { return []Matrix{s.softmax()} },
	"SoftmaxBackward": func(s source) []Matrix {
		dp := s.shaped()
		SoftmaxBackward(dp, s.softmax(), 0.3)
		return []Matrix{whole(dp)}
	},
	"Norm": func(s source) []Matrix {
		n, y := s.norm()
		return []Matrix{whole(y), whole(n.Z), n.Scale}
	},
	"NormBackward": func(s source) []Matrix {
		n, y := s.norm()
		dx := New(y.Rows, y.Cols)
		n.Backward(dx, s.fill(y, 1))
		return []Matrix{whole(dx), whole(n.Z)}
	},
	"Adam": func(s source) []Matrix {
		packed := func() Matrix { return NewPacked(s.rows, s.cols) }
		w, m, v := s.fill(packed(), 1), packed(), packed()
		for t, spread := range []float64{1e-20, 1e-8, 1, 0} {
			Adam(w, s.fill(packed(), spread), m, v, NewAdamStep(0.1, t+1))
		}
		return []Matrix{whole(w), m, v}
	},
}

func needSIMD(t *testing.T) {
	if !simd {
		testenv.Missing(t, "a processor with AVX2 and FMA")
	}
	t.Cleanup(func() { simd = true })
}

func TestAssemblyMatchesPlainGo(t *testing.T) {
	for name, kernel := range kernels {
		t.Run(name, func(t *testing.T) {
			needSIMD(t)
			rapid.Check(t, func(t *rapid.T) {
				seed, size := rapid.Uint64().Draw(t, "seed"), rapid.IntRange(1, 70)
				rows, cols, depth := rapid.IntRange(1, 27).Draw(t, "rows"), size.Draw(t, "cols"), size.Draw(t, "depth")
				run := func(assembly bool) []Matrix {
					simd = assembly
					return kernel(source{rand.New(rand.NewPCG(seed, 0)), rows, cols, depth})
				}
				got, want := run(true), run(false)
				for k, m := range want {
					for i := range m.Rows {
						for j := range m.Cols {
							g, w := float64(*got[k].At(i, j)), float64(*m.At(i, j))
							if !(math.Abs(g-w) <= 3e-5*(1+math.Abs(w))) {
								t.Fatalf("result %d has %v at %d, %d; plain Go has %v", k, g, i, j, w)
							}
							if g != 0 && math.Abs(g) < 0x1p-126 {
								t.Fatalf("result %d has the denormal %v at %d, %d", k, g, i, j)
							}
						}
					}
				}
			})
		})
	}
}

func TestActivationsAreAccurate(t *testing.T) {
	const n = 4000
	gates, state := New(1, 4*n), func() Matrix { return New(1, n) }
	input := func(j int) float64 { return float64(j%n-n/2) / 32 }
	for j := range 4 * n {
		*gates.At(0, j) = float32(input(j))
	}
	Cell(gates, state(), state(), state(), state())
	for j, got := range gates.Row(0) {
		want := 1 / (1 + math.Exp(-input(j)))
		if j/n == 2 {
			want = math.Tanh(input(j))
		}
		if math.Abs(float64(got)-want) > 3e-7 {
			t.Fatalf("gate %d of %v is %v, want %v", j/n, input(j), got, want)
		}
	}
}

func TestNaNIsNotHidden(t *testing.T) {
	nan := func(cols int) Matrix { return New(1, cols).Fill(float32(math.NaN())) }
	c, h := New(1, 1), New(1, 1)
	MulReLU(c, nan(1), nan(1), Zero)
	Cell(nan(4*lanes), New(1, 1), New(1, 1), New(1, 1), h)
	if got := []float32{*c.At(0, 0), *h.At(0, 0)}; slices.ContainsFunc(got, func(x float32) bool { return !math.IsNaN(float64(x)) }) {
		t.Errorf("a product and a cell of NaN give %v on %s", got, runtime.GOARCH)
	}
}

func TestOperandThatIsTooSmallPanics(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("a product read past the end of its right factor")
		}
	}()
	Mul(New(4, 16), New(4, 9), New(8, 16), Zero)
}
