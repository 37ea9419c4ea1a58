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

func (f *function) blocks() {
	for _, b := range f.order {
		if b.Index > 0 && f.onlyReturns(b) {
			continue
		}
		if b.Index > 0 {
			f.label(labelOf(b))
		}
		f.instructions(b)
	}
}

func (f *function) instructions(b *ssa.BasicBlock) {
	f.block = b
	for _, instr := range b.Instrs {
		if _, ok := instr.(*ssa.RunDefers); ok && f.defers {
			f.emit("return")
			return
		}
		f.locate(instr)
		f.instruction(instr)
	}
}

func labelOf(b *ssa.BasicBlock) string { return "L" + strconv.Itoa(b.Index) }

// onlyReturns reports whether a block may come to nothing but a bare return. Each jump to it returns
// by itself, since two jumps to one bare return send yaegi into an endless recursion.
func (f *function) onlyReturns(b *ssa.BasicBlock) bool {
	for _, instr := range b.Instrs {
		switch instr := instr.(type) {
		case *ssa.RunDefers:
			if f.defers {
				return true
			}
		case *ssa.Return:
			return len(instr.Results) == 0
		default:
			return false
		}
	}
	return false
}

func (f *function) branch(instr *ssa.If) {
	b := instr.Block()
	if c, ok := instr.Cond.(*ssa.Const); ok {
		if constant.BoolVal(c.Value) {
			f.edge(0, false)
		} else {
			f.edge(1, false)
		}
		return
	}
	if less, ok := instr.Cond.(*ssa.BinOp); ok && less.Op == token.LSS && lengthOf(less.Y) != nil && len(b.Succs[0].Preds) == 1 {
		below := fact{kind: belowLength, value: less.X, of: lengthOf(less.Y)}
		f.facts[below] = append(f.facts[below], finding{block: b.Succs[0]})
	}
	condition := f.expression(instr.Cond)
	if isConstant(condition) {
		condition = f.nonConstant(instr.Cond)
	}
	f.emit("if %s {", condition)
	f.edge(0, false)
	f.emit("}")
	f.edge(1, true)
}

// edge emits the way to the n'th successor of the current block.
func (f *function) edge(n int, mayFall bool) {
	from, to := f.block, f.block.Succs[n]
	if f.onlyReturns(to) {
		f.emit("return")
		return
	}
	which := slices.Index(to.Preds, from)
	if n == 1 && from.Succs[0] == to {
		which += 1 + slices.Index(to.Preds[which+1:], from)
	}
	f.setPhis(to, which)
	if f.position[to] <= f.position[from] {
		f.poll()
	}
	if !mayFall || f.position[to] != f.position[from]+1 {
		f.jump(labelOf(to))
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
		if phi, ok := instr.(*ssa.Phi); ok && phi.Edges[edge] != phi {
			moves = append(moves, move{phi, f.atom(phi), f.expression(phi.Edges[edge])})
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
		f.emit("%s = %s", moves[free].to, moves[free].from)
		moves = slices.Delete(moves, free, free+1)
	}
}

func (f *function) poll() {
	m, site := f.machine, f.site
	f.emit("if *%s { %s() }", f.native("alarm", &m.Alarm), f.export(reflect.ValueOf(func() { m.Poll(site) })))
}

func (f *function) returns(instr *ssa.Return) {
	if len(instr.Results) == 1 {
		f.emit("return %s", f.expression(instr.Results[0]))
		return
	}
	f.emit("return %s", f.list(instr.Results))
}
