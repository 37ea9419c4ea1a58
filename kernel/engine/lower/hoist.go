package lower

import (
	"go/token"
	"go/types"
	"reflect"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// In a[i][k] a cell loads the slice a and the row a[i], and takes their lengths. Where an innermost
// loop cannot change them, that is done once before it. The tests of the indices stay where they are.

// A row is the address of a slice: a global variable, or an element of another slice.
type row struct{ holder, index ssa.Value }

// hoist emits, on an edge into a loop, the loads of slices that are the same in each round.
func (f *function) hoist(header *ssa.BasicBlock) {
	loop := f.innermostLoop(header)
	outside := func(v ssa.Value) bool {
		instr, ok := v.(ssa.Instruction)
		return !ok || !slices.Contains(loop, instr.Block())
	}
	loaded := map[row]ssa.Value{}
	for _, b := range loop {
		for _, instr := range b.Instrs {
			load, ok := instr.(*ssa.UnOp)
			if !ok || load.Op != token.MUL || !isSlice(load) || f.inlined[load] {
				continue
			}
			var at row
			switch address := load.X.(type) {
			case *ssa.Global:
				at = row{holder: address}
			case *ssa.IndexAddr:
				if isSlice(address.X) && (outside(address.X) || f.hoisted[address.X] != nil) {
					at = row{f.original(address.X), address.Index}
				}
			}
			if at.holder == nil || at.index != nil && (!outside(at.index) || f.erasure(at.index) != intType) || f.mayChange(loop, load) {
				continue
			}
			if loaded[at] == nil {
				loaded[at] = load
				f.loadAhead(load, at, header)
			}
			f.hoisted[load], f.atoms[load] = loaded[at], f.parts(loaded[at])
		}
	}
}

// original returns the load that stands for v, if v was hoisted, and otherwise v.
func (f *function) original(v ssa.Value) ssa.Value {
	if first := f.hoisted[v]; first != nil {
		return first
	}
	return v
}

// loadAhead skips a row that does not exist. The loop then panics before it would use it.
func (f *function) loadAhead(load *ssa.UnOp, at row, header *ssa.BasicBlock) {
	slice, length := f.atom(load), f.temporary(intType)
	if at.index == nil {
		f.emit("%s = *%s", slice, f.atom(at.holder))
	} else {
		holder, i := f.atom(at.holder), f.nonConstant(at.index)
		f.emit("if %[1]s >= %[2]s { if %[1]s < len(%[3]s) { %[4]s = %[3]s[%[1]s] } }", i, f.literal(0), holder, slice)
	}
	f.emit("%s = len(%s)", length, slice)
	f.facts[fact{kind: hasLength, of: load}] = []finding{{header, length}}
}

// innermostLoop returns, in order, the blocks of the loop that a block heads, if it has one way in and no loop inside.
func (f *function) innermostLoop(header *ssa.BasicBlock) []*ssa.BasicBlock {
	latches := slices.DeleteFunc(slices.Clone(header.Preds), func(b *ssa.BasicBlock) bool { return !header.Dominates(b) })
	if len(latches) == 0 || len(header.Preds) != len(latches)+1 {
		return nil
	}
	loop := []*ssa.BasicBlock{header}
	for pending := latches; len(pending) > 0; pending = pending[1:] {
		if b := pending[0]; !slices.Contains(loop, b) {
			if slices.ContainsFunc(b.Preds, func(from *ssa.BasicBlock) bool { return f.position[from] >= f.position[b] }) {
				return nil
			}
			loop, pending = append(loop, b), append(pending, b.Preds...)
		}
	}
	slices.SortFunc(loop, func(a, b *ssa.BasicBlock) int { return f.position[a] - f.position[b] })
	return loop
}

// mayChange reports whether a loop may store a slice of the type of v, or let other code do so.
func (f *function) mayChange(loop []*ssa.BasicBlock, v ssa.Value) bool {
	element := f.erasure(v).Elem()
	isLike := func(t reflect.Type) bool { return t.Kind() == reflect.Slice && t.Elem().Kind() == element.Kind() }
	for _, b := range loop {
		for _, instr := range b.Instrs {
			switch instr := instr.(type) {
			case *ssa.Store:
				if holds(f.erasure(instr.Val), isLike) {
					return true
				}
			case *ssa.Call:
				callee := instr.Call.StaticCallee()
				if !slices.Contains([]string{"len", "cap", "min", "max"}, builtinName(instr.Common())) && (!isCompiled(callee) || !f.compiled(callee).Pure.IsValid()) {
					return true
				}
			case *ssa.Phi, *ssa.If, *ssa.Jump, *ssa.Slice, *ssa.MapUpdate:
			default:
				if mayWrite(instr) {
					return true
				}
			}
		}
	}
	return false
}

// holds reports whether a value of type t is, or has in its own memory, one of a type that matches.
func holds(t reflect.Type, match func(reflect.Type) bool) bool {
	switch t.Kind() {
	case reflect.Array:
		return holds(t.Elem(), match)
	case reflect.Struct:
		for field := range t.Fields() {
			if holds(field.Type, match) {
				return true
			}
		}
	}
	return match(t)
}

func isSlice(v ssa.Value) bool {
	_, ok := v.Type().Underlying().(*types.Slice)
	return ok
}
