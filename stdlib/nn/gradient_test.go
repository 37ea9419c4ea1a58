package nn

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/silicus-lab/silicus/stdlib/nn/vec"
	"github.com/silicus-lab/silicus/stdlib/random"
)

var unevenWeights = [2]float64{1.7, 1}

// A probe holds one step of training still: the weights do not move, and the players' memories are fixed.
type probe struct {
	*learner
	t     *testing.T
	turns []turn
}

// newProbe stops at the given step, in a room of so many rows.
func newProbe(t *testing.T, net *Network, data Data, step, rows int) probe {
	e, err := data.check(t.Context(), net.inputs, true)
	must(t, err)
	l := net.newLearner(&data, room{rows, len(data.Players), e.longest}, unevenWeights)
	q := newQueue(len(data.Players), l.memory)
	q.waiting = data.Players
	for range step {
		must(t, l.step(t.Context(), q.next(), vec.NewAdamStep(0, 1)))
	}
	return probe{l, t, q.next()}
}

func (p probe) fresh() []turn {
	turns := slices.Clone(p.turns)
	for i := range turns {
		turns[i].memory = slices.Clone(turns[i].memory)
	}
	return turns
}

func (p probe) gradients() (all [][]float64) {
	must(p.t, p.step(p.t.Context(), p.fresh(), vec.NewAdamStep(0, 1)))
	for _, t := range p.tensors {
		var gradient []float64
		for g := range t.elements(t.grad) {
			gradient = append(gradient, float64(*g))
		}
		all = append(all, gradient)
	}
	return all
}

// loss takes one game at a time.
func (p probe) loss() float64 {
	var sum, total float64
	for _, g := range p.fresh() {
		p.batch.take([]turn{g}, p.room)
		output, err := p.forward(p.t.Context(), p.data)
		must(p.t, err)
		for t, y := range p.data.Y[g.Start:][:g.Len] {
			sum -= unevenWeights[y] * math.Log(math.Abs(1-float64(y)-chance(output, t)))
			total += unevenWeights[y]
		}
	}
	return sum / total
}

// slope is the central difference of the loss along a direction in one tensor.
func (p probe) slope(t *tensor, direction []float64, h float64) float64 {
	weights := slices.Collect(t.elements(t.w))
	var ends [2]float64
	for end, sign := range []float64{-1, 1} {
		before := make([]float32, len(weights))
		for i, w := range weights {
			before[i] = *w
			*w += float32(sign * h * direction[i])
		}
		ends[end] = p.loss()
		for i, w := range weights {
			*w = before[i]
		}
	}
	return (ends[1] - ends[0]) / (2 * h)
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	for _, c := range []Config{
		{Hidden: 5}, {Hidden: 19, Layers: 3}, {Hidden: 16, Layers: 1},
		{Kind: Transformer, Hidden: 10, Heads: 3, Width: 7},
		{Kind: Transformer, Hidden: 19, Heads: 1, Layers: 1, Width: 20},
		{Kind: Transformer, Hidden: 16, Heads: 2, Layers: 3, Width: 16},
	} {
		t.Run(name(c), func(t *testing.T) {
			data, rng := randomData(2, 11, 5, 2, 1, 11), random.Stream(3)
			net := mustNew(t, c, data.Inputs)
			for i := range net.weights { // so that early layers have gradients that float32 can measure
				net.weights[i] += float32(0.2 * rng.NormFloat64())
			}
			p := newProbe(t, net, data, 1, 25) // with carried state, and in several batches
			for k, gradient := range p.gradients() {
				size := floats.Norm(gradient, 2)
				if size < 1e-3 {
					t.Errorf("tensor %d has a gradient of only %.2g", k, size)
				}
				for _, noise := range []float64{0, 1, 1, 3} {
					direction := slices.Clone(gradient)
					for i := range direction {
						direction[i] += noise * size * rng.NormFloat64() / math.Sqrt(float64(len(direction)))
					}
					floats.Scale(1/floats.Norm(direction, 2), direction)
					// A long step may cross a ReLU's kink, and a short one drown in rounding.
					want, miss := floats.Dot(gradient, direction), math.Inf(1)
					for _, h := range []float64{1e-2, 3e-3, 1e-3, 3e-4, 1e-4} {
						miss = min(miss, math.Abs(p.slope(p.tensors[k], direction, h)-want))
					}
					if !(miss < 0.005*size) {
						t.Errorf("tensor %d: the gradient gives a slope of %.4g, which is %.2g off", k, want, miss)
					}
				}
			}
		})
	}
}

func TestLogisticDerivativesMatchFiniteDifferences(t *testing.T) {
	data := randomData(4, 20, 30, 2, 1, 10)
	r, beta := newRegression(&data, unevenWeights, noise(1, 21)), noise(2, 21)
	at := func(j int, h float64) (float64, []float64, mat.Matrix) {
		moved := slices.Clone(beta)
		moved[j] += h
		loss, err := r.evaluate(t.Context(), moved)
		must(t, err)
		return loss, slices.Clone(r.gradient), mat.DenseCopyOf(r.hessian)
	}
	const h = 1e-5
	for j := range beta {
		_, gradient, hessian := at(j, 0)
		below, gradientBelow, _ := at(j, -h)
		above, gradientAbove, _ := at(j, h)
		near(t, "gradient", gradient[j], (above-below)/(2*h), 1e-6)
		for k := range beta {
			near(t, "Hessian", hessian.At(j, k), (gradientAbove[k]-gradientBelow[k])/(2*h), 1e-4)
		}
	}
}
