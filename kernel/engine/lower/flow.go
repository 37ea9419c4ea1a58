package lower

import (
	"go/constant"
	"go/token"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// deepestNesting bounds the braces in the source, whose depth slows yaegi's compiler.
const deepestNesting = 24

// blocks emits the function's blocks. Each goto, and each if that is passed by, is one more step for
// yaegi. So a block with one predecessor goes inside its branch, and what follows a test goes in an else.
func (f *function) blocks() {
	for _, p := range f.ssa.Params {
		f.measureAhead(p)
	}
	for _, b := range f.order {
		if f.emitted[b] {
			continue
		}
		if b.Index > 0 {
			f.label(labelOf(b))
		}
		f.instructions(b)
	}
}

func (f *function) instructions(b *ssa.BasicBlock) {
	outer, depth := f.block, f.depth
	f.block, f.emitted[b] = b, true
	for _, instr := range b.Instrs {
		if _, ok := instr.(*ssa.RunDefers); ok && f.defers {
			f.emit("return")
			break
		}
		f.locate(instr)
		f.instruction(instr)
		if v, ok := instr.(ssa.Value); ok {
			f.measureAhead(v)
		}
	}
	f.closeTo(depth)
	f.block = outer
}

// closeTo ends the else branches that tests have left open.
func (f *function) closeTo(depth int) {
	for ; f.depth > depth; f.depth-- {
		f.emit("}")
	}
}

// either emits an if with two branches.
func (f *function) either(condition string, yes, no func()) {
	f.depth++
	depth := f.depth
	f.emit("if %s {", condition)
	yes()
	f.closeTo(depth)
	f.emit("} else {")
	no()
	f.closeTo(depth - 1)
}

func labelOf(b *ssa.BasicBlock) string { return "L" + strconv.Itoa(b.Index) }

func (f *function) branch(instr *ssa.If) {
	b := instr.Block()
	if c, ok := instr.Cond.(*ssa.Const); ok {
		if constant.BoolVal(c.Value) {
			f.edge(0)
		} else {
			f.edge(1)
		}
		return
	}
	if less, ok := instr.Cond.(*ssa.BinOp); ok && less.Op == token.LSS && lengthOf(less.Y) != nil && len(b.Succs[0].Preds) == 1 {
		below := fact{kind: belowLength, value: less.X, of: f.original(lengthOf(less.Y))}
		f.facts[below] = append(f.facts[below], finding{block: b.Succs[0]})
	}
	condition := f.expression(instr.Cond)
	if isConstant(condition) {
		condition = f.nonConstant(instr.Cond)
	}
	f.either(condition, func() { f.edge(0) }, func() { f.edge(1) })
}

// edge emits the way to the n'th successor of the current block.
func (f *function) edge(n int) {
	from, to := f.block, f.block.Succs[n]
	which := slices.Index(to.Preds, from)
	if n == 1 && from.Succs[0] == to {
		which += 1 + slices.Index(to.Preds[which+1:], from)
	}
	f.setPhis(to, which)
	jump := func() { f.jump(labelOf(to)) }
	switch {
	case f.position[to] <= f.position[from]:
		f.either(f.alarm(), func() { f.poll(); jump() }, jump)
	case len(to.Preds) == 1 && f.depth < deepestNesting:
		f.instructions(to)
	default:
		f.hoist(to)
		jump()
	}
}

// setPhis assigns all of a block's φ-nodes as if at once.
func (f *function) setPhis(b *ssa.BasicBlock, edge int) {
	type move struct {
		phi      *ssa.Phi
		to, from string
	}
	var moves []move
	for _, instr := range b.Instrs {
		if phi, ok := instr.(*ssa.Phi); ok {
			if to, from := f.atom(phi), f.expression(phi.Edges[edge]); to != from {
				moves = append(moves, move{phi, to, from})
			}
		}
	}
	for len(moves) > 0 {
		free := slices.IndexFunc(moves, func(m move) bool {
			return !slices.ContainsFunc(moves, func(other move) bool { return other != m && strings.Contains(other.from, m.to) })
		})
		if free < 0 {
			waiting := slices.IndexFunc(moves[1:], func(other move) bool { return strings.Contains(other.from, moves[0].to) }) + 1
			moves[waiting].from = f.copyOf(moves[waiting].from, f.erasure(moves[waiting].phi))
			continue
		}
		f.assign(moves[free].to, moves[free].from, moves[free].phi.Edges[edge])
		moves = slices.Delete(moves, free, free+1)
	}
}

func (f *function) alarm() string { return f.global("alarm", "B", boolType) }

func (f *function) poll() {
	m, site := f.machine, f.site
	f.emit("%s()", f.export(reflect.ValueOf(func() { m.Poll(site) })))
}

func (f *function) returns(instr *ssa.Return) {
	if len(instr.Results) == 1 {
		f.emit("return %s", f.expression(instr.Results[0]))
		return
	}
	f.emit("%s", strings.TrimSpace("return "+f.list(instr.Results)))
}
