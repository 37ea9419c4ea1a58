package vec

import "math"

// tiny is the size below which a gradient or a probability counts as zero. Its
// square is still a normal float32, and denormal ones are slow on many processors.
const tiny = 1e-15

func flush(x float32) float32 {
	if -tiny < x && x < tiny {
		return 0
	}
	return x
}

func exp(x float32) float32     { return float32(math.Exp(float64(max(-40, min(x, 40))))) }
func sqrt(x float32) float32    { return float32(math.Sqrt(float64(x))) }
func sigmoid(x float32) float32 { return 1 / (1 + exp(-x)) }
func tanh(x float32) float32    { return 2*sigmoid(2*x) - 1 }

// ReLUBackward zeroes the gradient dy wherever the output y is not positive.
func ReLUBackward(dy, y Matrix) {
	for r := range dy.Rows {
		dy := dy.Row(r)
		for j, y := range y.Row(r) {
			if y <= 0 {
				dy[j] = 0
			}
		}
	}
}

// Cell is one step of an LSTM. The gates are four blocks of columns, each as wide
// as the padded state: input, forget, candidate and output. It activates them
// in place, and sets the cell state c, its tanh, and the output h.
func Cell(gates, before, c, tanhC, h Matrix) {
	n := Pad(h.Cols)
	for r := range h.Rows {
		z, before, c, tanhC, h := gates.Row(r), before.Row(r), c.Row(r), tanhC.Row(r), h.Row(r)
		for j := range h {
			i, f, g, o := sigmoid(z[j]), sigmoid(z[n+j]), tanh(z[2*n+j]), sigmoid(z[3*n+j])
			z[j], z[n+j], z[2*n+j], z[3*n+j] = i, f, g, o
			c[j] = flush(f*before[j] + i*g)
			tanhC[j] = tanh(c[j])
			h[j] = o * tanhC[j]
		}
	}
}

// CellBackward replaces the gates that [Cell] left by their gradients before
// activation, and takes the cell state's gradient dc one step back.
func CellBackward(gates, before, dc, tanhC, dh Matrix) {
	n := Pad(dh.Cols)
	for r := range dh.Rows {
		z, before, dc, tanhC := gates.Row(r), before.Row(r), dc.Row(r), tanhC.Row(r)
		for j, dh := range dh.Row(r) {
			i, f, g, o, t := z[j], z[n+j], z[2*n+j], z[3*n+j], tanhC[j]
			d := flush(dc[j] + dh*o*(1-t*t))
			z[j] = flush(d * g * i * (1 - i))
			z[n+j] = flush(d * before[j] * f * (1 - f))
			z[2*n+j] = flush(d * i * (1 - g*g))
			z[3*n+j] = flush(dh * t * o * (1 - o))
			dc[j] = d * f
		}
	}
}

// Adam's constants are PyTorch's defaults.
const beta1, beta2, epsilon = 0.9, 0.999, 1e-8

// An AdamStep is the learning rate and epsilon of one step, corrected for bias.
type AdamStep struct{ rate, epsilon float32 }

// NewAdamStep prepares step t, counted from 1.
func NewAdamStep(rate float64, t int) AdamStep {
	root := math.Sqrt(1 - math.Pow(beta2, float64(t)))
	return AdamStep{float32(rate * root / (1 - math.Pow(beta1, float64(t)))), float32(epsilon * root)}
}

// Adam updates the weights w and the moments m and v from the gradient g. All are packed.
func Adam(w, g, m, v Matrix, step AdamStep) {
	for j, g := range g.data {
		g = flush(g)
		m.data[j] = flush(beta1*m.data[j] + (1-beta1)*g)
		v.data[j] = max(beta2*v.data[j]+(1-beta2)*g*g, tiny*tiny)
		w.data[j] -= step.rate * m.data[j] / (sqrt(v.data[j]) + step.epsilon)
	}
}
