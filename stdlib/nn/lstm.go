package nn

import "github.com/silicus-lab/silicus/stdlib/nn/vec"

// An lstm is one recurrent layer. A game starts from the state in which the player's last game ended.
type lstm struct {
	input, recurrent *tensor
	biases           [2]*tensor // two, as in PyTorch, so that Adam moves their sum as it does there
	memory           int        // where h and then c lie in a player's memory

	x, bias, gates, tanhC vec.Matrix
	h, c                  vec.Matrix // with one more round in front, for the carried state
	dx, dc                vec.Matrix
}

func (m *model) newLSTM(hidden int) *lstm {
	in, gates, start := flat(hidden), axis{4, hidden}, fanIn(hidden)
	l := &lstm{
		input:     m.newWeight(in, gates, start, true),
		recurrent: m.newWeight(in, gates, start, true),
		biases:    [2]*tensor{m.newBias(gates, start), m.newBias(gates, start)},
		memory:    m.memory,
		bias:      vec.New(1, gates.span()),
		gates:     m.newBuffer(gates.span()),
		tanhC:     m.newBuffer(hidden),
		h:         vec.New(m.room.rows+m.room.games, hidden),
		c:         vec.New(m.room.rows+m.room.games, hidden),
		dx:        m.newBuffer(hidden),
		dc:        vec.New(m.room.games, hidden),
	}
	m.memory += 2 * hidden
	return l
}

func (l *lstm) forward(b *batch, x vec.Matrix) vec.Matrix {
	l.x = x
	for i, g := range b.games {
		copy(l.h.Row(i), g.memory[l.memory:])
		copy(l.c.Row(i), g.memory[l.memory+l.h.Cols:])
	}
	vec.Mul(l.bias, b.ones().Slice(0, 1), l.biases[0].w, l.biases[1].w)
	vec.Mul(b.of(l.gates), x, l.input.w, l.bias.Every(0, 0, b.rows()))
	for t := 0; t < b.rounds && !b.stopped(); t++ {
		gates := b.round(l.gates, t)
		vec.Mul(gates, b.round(l.h, t), l.recurrent.w, gates)
		vec.Cell(gates, b.round(l.c, t), b.round(l.c, t+1), b.round(l.tanhC, t), b.round(l.h, t+1))
	}
	for i, g := range b.games {
		copy(g.memory[l.memory:], l.h.Row(b.row(i, g.Len)))
		copy(g.memory[l.memory+l.h.Cols:], l.c.Row(b.row(i, g.Len)))
	}
	return l.h.Slice(len(b.games), b.rows())
}

func (l *lstm) backward(b *batch, dh vec.Matrix) vec.Matrix {
	dc := b.round(l.dc, 0).Fill(0)
	for t := b.rounds - 1; t >= 0 && !b.stopped(); t-- {
		gates := b.round(l.gates, t)
		vec.CellBackward(gates, b.round(l.c, t), dc, b.round(l.tanhC, t), b.round(dh, t))
		if t > 0 {
			earlier := b.round(dh, t-1)
			vec.Mul(earlier, gates, l.recurrent.transposed, earlier)
		}
	}
	dGates, dx := b.of(l.gates), b.of(l.dx)
	l.recurrent.learn(b, b.of(l.h), dGates)
	vec.Mul(dx, dGates, l.input.transposed, vec.Zero)
	l.input.learn(b, l.x, dGates)
	for _, bias := range l.biases {
		bias.learn(b, b.ones(), dGates)
	}
	return dx
}
