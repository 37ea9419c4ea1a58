package lower

import (
	"fmt"
	"go/constant"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/silicus-lab/silicus/kernel/engine/box"
)

// Lowered code tests for each fault before yaegi can meet it, so that the panic has Go's words
// and the user's position. A fact saves a test that has been made, or a length that has been taken.
type fact struct {
	kind      factKind
	value, of ssa.Value
}

type factKind int

const (
	notNil factKind = iota
	notNegative
	belowLength
	hasLength
)

// A finding is where a fact became known. It holds in every block that this one dominates.
type finding struct {
	block *ssa.BasicBlock
	name  string
}

// establish returns what learn returned where the fact became known, and calls it if that is not on every way here.
func (f *function) establish(k fact, learn func() string) string {
	for _, found := range f.facts[k] {
		if found.block.Dominates(f.block) {
			return found.name
		}
	}
	name := learn()
	f.facts[k] = append(f.facts[k], finding{f.block, name})
	return name
}

// failIf emits a test, and for when it holds a call of fail, which panics.
func (f *function) failIf(condition string, fail any, args ...string) {
	f.unless(condition, func() {
		for i, arg := range args {
			if strings.HasPrefix(arg, "len(") {
				args[i] = f.copyOf(arg, intType)
			}
		}
		do := reflect.ValueOf(fail)
		f.emit("%s(%s)", f.export(reflect.MakeFunc(do.Type(), f.machine.Guard(f.site, do.Call))), strings.Join(args, ", "))
	})
}

// unless emits a test, and has fail emit the panic for when it holds.
func (f *function) unless(condition string, fail func()) {
	if !f.inLoop[f.block] {
		condition = f.copyOf(condition, boolType) // spares yaegi a variable
	}
	f.emit("if %s {", condition)
	fail()
	if f.depth < deepestNesting {
		f.emit("} else {")
		f.depth++
	} else {
		f.emit("}")
	}
}

func (f *function) checkNil(v ssa.Value) {
	switch v.(type) {
	case *ssa.Alloc, *ssa.Global, *ssa.FieldAddr, *ssa.IndexAddr, *ssa.Function, *ssa.MakeClosure:
		return
	case *ssa.FreeVar:
		if f.ssa.Syntax() != nil { // and not the receiver of a method value
			return
		}
	}
	f.establish(fact{kind: notNil, value: v}, func() string {
		f.failIf(f.nonConstant(v)+" == nil", box.PanicNil)
		return ""
	})
}

// length returns the length of a slice or string, or of an array or its pointer.
func (f *function) length(v ssa.Value) string {
	if array, ok := pointee(v.Type()).Underlying().(*types.Array); ok {
		return f.literal(int(array.Len()))
	}
	return f.establish(fact{kind: hasLength, of: f.original(v)}, func() string { return f.copyOf("len("+f.nonConstant(v)+")", intType) })
}

// lengthOnce is length for a slice that may be indexed only once, whose length then needs no variable.
func (f *function) lengthOnce(v ssa.Value) string {
	if _, load := v.(*ssa.UnOp); load && f.inLoop[f.block] && isSlice(v) && len(*v.Referrers()) == 1 && f.facts[fact{kind: hasLength, of: f.original(v)}] == nil {
		return "len(" + f.atom(v) + ")"
	}
	return f.length(v)
}

// measureAhead takes the length of a new slice at once, if a later loop will want it.
func (f *function) measureAhead(v ssa.Value) {
	if _, isPhi := v.(*ssa.Phi); isPhi || !isSlice(v) || f.atoms[v] == nil {
		return
	}
	if slices.ContainsFunc(*v.Referrers(), func(user ssa.Instruction) bool {
		_, indexes := user.(*ssa.IndexAddr)
		call, _ := user.(*ssa.Call)
		return (indexes || call != nil && lengthOf(call) != nil) && f.inLoop[user.Block()] && user.Block() != f.block
	}) {
		f.length(v)
	}
}

// index returns i as an int, tested against the length of x.
func (f *function) index(x, i ssa.Value) string {
	array, isArray := pointee(x.Type()).Underlying().(*types.Array)
	c, isConst := i.(*ssa.Const)
	if isConst && isArray && 0 <= c.Int64() && c.Int64() < array.Len() {
		return f.literal(int(c.Int64()))
	}
	at := f.integer(i)
	if isConstant(at) && (isArray || !isConst || c.Int64() < 0) {
		at = f.copyOf(at, intType)
	}
	unsigned := isBasic(i.Type(), types.IsUnsigned)
	fail := func(i, length int) {
		if unsigned {
			_ = make([]struct{}, length)[uint(i)]
		}
		_ = make([]struct{}, length)[i]
	}
	f.establish(fact{kind: belowLength, value: i, of: f.original(x)}, func() string {
		length := f.lengthOnce(x)
		f.failIf(fmt.Sprintf("%s >= %s", at, length), fail, at, length)
		return ""
	})
	if !f.atLeast(i, 0, nil) {
		f.establish(fact{kind: notNegative, value: i}, func() string {
			length := f.lengthOnce(x)
			f.failIf(fmt.Sprintf("%s < %s", at, f.literal(0)), fail, at, length)
			return ""
		})
	}
	return at
}

// integer returns v, of any integer type, as an int.
func (f *function) integer(v ssa.Value) string {
	if c, ok := v.(*ssa.Const); ok {
		if isBasic(c.Type(), types.IsUnsigned) {
			return f.literal(int(c.Uint64()))
		}
		return f.literal(int(c.Int64()))
	}
	if f.erasure(v) == intType {
		return f.atom(v)
	}
	return f.copyOf("int("+f.nonConstant(v)+")", intType)
}

// atLeast reports whether an index is sure to be min or more, short of an overflow of int. In that
// case yaegi's own test still panics, in other words.
func (f *function) atLeast(v ssa.Value, least int64, visiting []ssa.Value) bool {
	if c, ok := v.(*ssa.Const); ok {
		return c.Value != nil && c.Int64() >= least
	}
	if t := f.erasure(v); t != intType || len(visiting) > 6 {
		return isBasic(v.Type(), types.IsUnsigned) && t.Size() < intType.Size() && least <= 0
	}
	switch v := v.(type) {
	case *ssa.Phi:
		return slices.Contains(visiting, ssa.Value(v)) ||
			!slices.ContainsFunc(v.Edges, func(edge ssa.Value) bool { return !f.atLeast(edge, least, append(visiting, v)) })
	case *ssa.BinOp:
		if c, ok := v.Y.(*ssa.Const); ok && v.Op == token.ADD && 0 <= c.Int64() && c.Int64() < 1<<16 {
			return f.atLeast(v.X, least-c.Int64(), append(visiting, v))
		}
	}
	return lengthOf(v) != nil && least <= 0
}

// checkOperand tests a divisor or the count of a shift, and returns it.
func (f *function) checkOperand(op token.Token, v ssa.Value) string {
	c, isConst := v.(*ssa.Const)
	zero := func() string { return f.literal(reflect.Zero(f.erasure(v)).Interface()) }
	switch {
	case (op == token.QUO || op == token.REM) && isBasic(v.Type(), types.IsInteger) && (!isConst || constant.Sign(c.Value) == 0):
		operand := f.nonConstant(v)
		f.failIf(operand+" == "+zero(), func() { panic(box.RuntimeError("runtime error: integer divide by zero")) })
		return operand
	case (op == token.SHL || op == token.SHR) && !isBasic(v.Type(), types.IsUnsigned) && (!isConst || c.Int64() < 0):
		operand := f.nonConstant(v)
		f.failIf(operand+" < "+zero(), func() { panic(box.RuntimeError("runtime error: negative shift amount")) })
		return operand
	}
	return f.expression(v)
}
