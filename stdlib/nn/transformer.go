package nn

import (
	"iter"
	"math"

	"github.com/silicus-lab/silicus/stdlib/nn/vec"
)

// An encoder is PyTorch's TransformerEncoderLayer, causal and without dropout.
type encoder struct {
	project, merge *dense // to queries, keys and values, and back from the heads
	attention      *attention
	widen, narrow  *dense
	norms          [2]*norm
}

func (m *model) newEncoder(c Config) *encoder {
	hidden, heads := flat(c.Hidden), axis{c.Heads, (c.Hidden + c.Heads - 1) / c.Heads}
	e := &encoder{
		project:   m.newDense(hidden, axis{3 * heads.blocks, heads.size}, linear),
		attention: m.newAttention(heads),
		merge:     m.newDense(heads, hidden, linear),
		widen:     m.newDense(hidden, flat(c.Width), rectified),
		narrow:    m.newDense(flat(c.Width), hidden, linear),
		norms:     [2]*norm{m.newNorm(c.Hidden), m.newNorm(c.Hidden)},
	}
	xavier := math.Sqrt(6 / float64(c.Hidden+3*heads.blocks*heads.size))
	e.project.weight.start = uniform{spread: float32(xavier)}
	e.project.bias.start, e.merge.bias.start = uniform{}, uniform{}
	return e
}

func (e *encoder) forward(b *batch, x vec.Matrix) vec.Matrix {
	x = e.norms[0].forward(b, x, e.merge.forward(b, e.attention.forward(b, e.project.forward(b, x))))
	return e.norms[1].forward(b, x, e.narrow.forward(b, e.widen.forward(b, x)))
}

func (e *encoder) backward(b *batch, dy vec.Matrix) vec.Matrix {
	dy = e.norms[1].backward(b, dy)
	dy = e.widen.backwardAdding(b, e.narrow.backward(b, dy), dy)
	dy = e.norms[0].backward(b, dy)
	return e.project.backwardAdding(b, e.attention.backward(b, e.merge.backward(b, dy)), dy)
}

// A norm is the layer normalisation of a sum.
type norm struct {
	gain, bias *tensor
	kernel     vec.Norm
	y, dx      vec.Matrix
}

func (m *model) newNorm(hidden int) *norm {
	return &norm{
		gain:   m.newBias(flat(hidden), uniform{centre: 1}),
		bias:   m.newBias(flat(hidden), uniform{}),
		kernel: vec.Norm{Ones: vec.New(1, hidden).Fill(1), Z: m.newBuffer(hidden), Scale: m.newBuffer(1)},
		y:      m.newBuffer(hidden),
		dx:     m.newBuffer(hidden),
	}
}

func (n *norm) forward(b *batch, x, change vec.Matrix) vec.Matrix {
	n.kernel.Gain, n.kernel.Bias = n.gain.w, n.bias.w
	n.kernel.Forward(b.of(n.y), x, change)
	return b.of(n.y)
}

func (n *norm) backward(b *batch, dy vec.Matrix) vec.Matrix {
	n.kernel.Backward(b.of(n.dx), dy)
	n.gain.learn(b, b.ones(), n.kernel.Z)
	n.bias.learn(b, b.ones(), dy)
	return b.of(n.dx)
}

// An attention lets each round look at itself and the earlier rounds of its own game.
// Its input has the queries of all heads, then their keys, then their values.
type attention struct {
	heads axis
	scale float32

	mask    vec.Matrix // minus infinity where a round would see a later one
	weights vec.Matrix // a square for each game and head

	x, y, dx, dWeights vec.Matrix
	transposed         vec.Matrix // one head's keys or values
}

const queries, keys, values = 0, 1, 2

func (m *model) newAttention(heads axis) *attention {
	rounds, width := m.room.rounds, vec.Pad(heads.size)
	a := &attention{
		heads:      heads,
		scale:      float32(1 / math.Sqrt(float64(heads.size))),
		mask:       vec.New(rounds, vec.Pad(rounds)).Fill(float32(math.Inf(-1))),
		weights:    vec.New(m.room.rows*heads.blocks, rounds),
		y:          m.newBuffer(heads.span()),
		dx:         m.newBuffer(3 * heads.blocks * width),
		dWeights:   vec.New(rounds, rounds),
		transposed: vec.New(width, rounds),
	}
	for t := range rounds {
		clear(a.mask.Row(t)[:t+1])
	}
	return a
}

// A head is one attention head of one game.
type head struct {
	*attention
	b           *batch
	game, index int
}

// each visits every head of every game.
func (a *attention) each(b *batch) iter.Seq[head] {
	return func(yield func(head) bool) {
		for game := range b.games {
			for index := range a.heads.blocks {
				if b.stopped() || !yield(head{a, b, game, index}) {
					return
				}
			}
		}
	}
}

// of returns the head's queries, keys or values in m. In a matrix with one block a head, part is 0.
func (h head) of(m vec.Matrix, part int) vec.Matrix {
	column := (part*h.heads.blocks + h.index) * vec.Pad(h.heads.size)
	return m.Every(h.game, len(h.b.games), h.b.rounds).Columns(column, h.heads.size)
}

// square returns the i-th matrix of rounds by rounds in m.
func (h head) square(m vec.Matrix, i int) vec.Matrix {
	return m.Slice(i*h.b.rounds, h.b.rounds).Columns(0, h.b.rounds)
}

func (h head) ownWeights() vec.Matrix { return h.square(h.weights, h.game*h.heads.blocks+h.index) }

func (a *attention) forward(b *batch, x vec.Matrix) vec.Matrix {
	a.x = x
	for h := range a.each(b) {
		weights := h.ownWeights()
		vec.Transpose(a.transposed, h.of(x, keys))
		vec.Mul(weights, h.of(x, queries), a.transposed, a.mask)
		vec.Softmax(weights, a.scale)
		vec.Mul(h.of(a.y, 0), weights, h.of(x, values), vec.Zero)
	}
	return b.of(a.y)
}

func (a *attention) backward(b *batch, dy vec.Matrix) vec.Matrix {
	for h := range a.each(b) {
		weights, dWeights, dy := h.ownWeights(), h.square(a.dWeights, 0), h.of(dy, 0)
		vec.MulT(h.of(a.dx, values), weights, dy, vec.Zero)
		vec.Transpose(a.transposed, h.of(a.x, values))
		vec.Mul(dWeights, dy, a.transposed, vec.Zero)
		vec.SoftmaxBackward(dWeights, weights, a.scale)
		vec.Mul(h.of(a.dx, queries), dWeights, h.of(a.x, keys), vec.Zero)
		vec.MulT(h.of(a.dx, keys), dWeights, h.of(a.x, queries), vec.Zero)
	}
	return b.of(a.dx)
}
