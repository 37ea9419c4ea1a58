package lower

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// A plan is what is decided about a function before any of it is emitted.
type plan struct {
	order    []*ssa.BasicBlock // only a loop jumps backwards
	position map[*ssa.BasicBlock]int
	inLoop   map[*ssa.BasicBlock]bool
	inlined  map[ssa.Value]bool

	calls    bool // it may call a function of the notebook
	defers   bool
	recovers bool
}

const anyBasic = types.IsBoolean | types.IsNumeric | types.IsString

func newPlan(f *ssa.Function) *plan {
	p := &plan{position: map[*ssa.BasicBlock]int{}, inLoop: map[*ssa.BasicBlock]bool{}, inlined: map[ssa.Value]bool{}}
	p.defers = f.Recover != nil && f.Synthetic != "range-over-func yield" // whose calls are deferred in its parent
	p.orderBlocks(f.Blocks[0])
	for _, b := range p.order {
		p.chooseInlined(b)
		for _, instr := range b.Instrs {
			if call, ok := instr.(ssa.CallInstruction); ok {
				p.recovers = p.recovers || builtinName(call.Common()) == "recover"
				p.calls = p.calls || mayCallNotebook(call.Common())
			}
		}
	}
	// A wrapper leaves the offer to recover to the method that it calls.
	p.calls = p.calls && (f.Syntax() != nil || f.Synthetic == "package initializer")
	return p
}

func mayCallNotebook(call *ssa.CallCommon) bool {
	return builtinName(call) == "" && !isCompiled(call.StaticCallee())
}

func isCompiled(f *ssa.Function) bool {
	return f != nil && f.Blocks == nil && f.Object().Pkg().Path() != "main"
}

func (p *plan) orderBlocks(entry *ssa.BasicBlock) {
	seen := map[*ssa.BasicBlock]bool{}
	var visit func(*ssa.BasicBlock)
	visit = func(b *ssa.BasicBlock) {
		seen[b] = true
		for _, next := range slices.Backward(b.Succs) {
			if !seen[next] {
				visit(next)
			}
		}
		p.order = append(p.order, b)
	}
	visit(entry)
	slices.Reverse(p.order)
	for i, b := range p.order {
		p.position[b] = i
	}
	for i, b := range p.order {
		for _, next := range b.Succs {
			for j := p.position[next]; j <= i; j++ {
				p.inLoop[p.order[j]] = true
			}
		}
	}
}

// chooseInlined finds the loads and operations that can wait for their one use, which saves a copy.
func (p *plan) chooseInlined(b *ssa.BasicBlock) {
	last := len(b.Instrs) - 1
	evaluated := map[ssa.Instruction]int{} // the index at which each later instruction takes effect
	nextWrite := last
	for i, instr := range slices.Backward(b.Instrs) {
		evaluated[instr] = i
		if mayWrite(instr) {
			nextWrite = i
		}
		v, ok := instr.(ssa.Value)
		if !ok || len(*v.Referrers()) != 1 {
			continue
		}
		user := (*v.Referrers())[0]
		at, here := evaluated[user]
		if phi, ok := user.(*ssa.Phi); ok {
			at, here = last, len(b.Succs) == 1 && b.Succs[0] == phi.Block() && phi.Edges[slices.Index(phi.Block().Preds, b)] == v
		}
		if here && at <= nextWrite && p.canInline(v, user) {
			p.inlined[v], evaluated[instr] = true, at
		}
	}
}

func (p *plan) canInline(v ssa.Value, user ssa.Instruction) bool {
	operation, isOperation := v.(*ssa.BinOp)
	isOperation = isOperation && (isBasic(operation.X.Type(), anyBasic) || isNil(operation.X) || isNil(operation.Y))
	load, isLoad := v.(*ssa.UnOp)
	isLoad = isLoad && load.Op == token.MUL
	switch user := user.(type) {
	case *ssa.BinOp:
		shifts := user.Op == token.SHL || user.Op == token.SHR
		return isBasic(v.Type(), anyBasic) && (isLoad || isOperation && !shifts && p.inLoop[user.Block()] && bindsTighter(operation, user))
	case *ssa.Store:
		return user.Val == v && (isLoad || isOperation)
	case *ssa.Phi:
		return isOperation
	case *ssa.Return:
		return isOperation && len(user.Results) == 1
	case *ssa.If:
		return isOperation && p.inLoop[user.Block()] // elsewhere its own variable costs more than it saves
	}
	return false
}

// counter returns the φ-node whose variable an operation can use, because nothing else reads that. The index of a range loop is one.
func counter(v ssa.Value) *ssa.Phi {
	if step, ok := v.(*ssa.BinOp); ok {
		if phi, ok := step.X.(*ssa.Phi); ok && phi.Block() == step.Block() && len(*phi.Referrers()) == 1 && slices.Contains(phi.Edges, v) {
			return phi
		}
	}
	return nil
}

// bindsTighter reports whether an operand needs no parentheses, which would cost what inlining saves.
func bindsTighter(operand, whole *ssa.BinOp) bool {
	inner, outer := operand.Op.Precedence(), whole.Op.Precedence()
	return isBasic(operand.Type(), types.IsNumeric) && (inner > outer || inner == outer && whole.X == operand)
}

// successor returns the φ-node whose variable a φ-node can use, because it only passes its value on
// to that one, which nothing reads meanwhile. The end of an if in a loop is the usual case.
func successor(v ssa.Value) *ssa.Phi {
	phi, ok := v.(*ssa.Phi)
	if !ok || len(*phi.Referrers()) != 1 {
		return nil
	}
	b := phi.Block()
	next, ok := (*phi.Referrers())[0].(*ssa.Phi)
	if !ok || len(b.Succs) != 1 || b.Succs[0] != next.Block() || len(next.Block().Succs) == 1 || next.Edges[slices.Index(next.Block().Preds, b)] != v {
		return nil
	}
	for _, user := range *next.Referrers() {
		switch user := user.(type) {
		case *ssa.Phi:
			if user.Block() == next.Block() {
				return nil
			}
		case *ssa.BinOp, *ssa.Return, *ssa.Store, *ssa.Convert, *ssa.MakeInterface: // none keeps the variable's name for later
			if user.Block() == b {
				return nil
			}
		default:
			return nil
		}
	}
	return next
}

func mayWrite(instr ssa.Instruction) bool {
	switch instr := instr.(type) {
	case *ssa.BinOp, *ssa.IndexAddr, *ssa.FieldAddr, *ssa.Convert, *ssa.ChangeType, *ssa.Extract, *ssa.Field, *ssa.Index, *ssa.Lookup:
		return false
	case *ssa.UnOp:
		return instr.Op == token.ARROW
	case *ssa.Call:
		return lengthOf(instr) == nil
	}
	return true
}

// lengthOf returns x if v is len(x), and otherwise nil.
func lengthOf(v ssa.Value) ssa.Value {
	if call, ok := v.(*ssa.Call); ok && builtinName(call.Common()) == "len" {
		return call.Call.Args[0]
	}
	return nil
}

// builtinName returns the name of the function that is called, if that is built in, and otherwise "".
func builtinName(call *ssa.CallCommon) string {
	if builtin, ok := call.Value.(*ssa.Builtin); ok {
		return builtin.Name()
	}
	return ""
}

func isNil(v ssa.Value) bool {
	c, ok := v.(*ssa.Const)
	return ok && c.IsNil()
}

// onlyAccessed reports whether a pointer is used for nothing but loads and stores, of the whole or of parts.
func onlyAccessed(pointer ssa.Value) bool {
	return !slices.ContainsFunc(*pointer.Referrers(), func(user ssa.Instruction) bool {
		switch user := user.(type) {
		case *ssa.UnOp, *ssa.FieldAddr, *ssa.IndexAddr:
			return false
		case *ssa.Store:
			return user.Val == pointer
		}
		return true
	})
}
