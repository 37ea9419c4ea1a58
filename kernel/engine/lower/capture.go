package lower

import (
	"slices"

	"golang.org/x/tools/go/ssa"
)

// isCapturedByValue reports whether closures can hold a copy of a variable, and not its address,
// because it is set once, before anything else happens to it.
func (f *function) isCapturedByValue(variable ssa.Value) bool {
	switch v := variable.(type) {
	case *ssa.FreeVar:
		makers := v.Parent().Referrers()
		if v.Parent().Parent() == nil || len(*makers) != 1 {
			return false
		}
		return f.isCapturedByValue((*makers)[0].(*ssa.MakeClosure).Bindings[slices.Index(v.Parent().FreeVars, v)])
	case *ssa.Alloc:
		users := *v.Referrers()
		if !slices.ContainsFunc(users, func(user ssa.Instruction) bool { _, ok := user.(*ssa.MakeClosure); return ok }) {
			return false
		}
		first := slices.IndexFunc(v.Block().Instrs, func(instr ssa.Instruction) bool { return slices.Contains(users, instr) })
		if first < 0 {
			return false
		}
		store, ok := v.Block().Instrs[first].(*ssa.Store)
		if !ok || store.Val == v || !onlyRead(v, store) {
			return false
		}
		t := f.erasure(v).Elem()
		return t.Size() <= 64 && !holds(t, isFloating) // a direct call would lose the sign of -0
	}
	return false
}

// onlyRead reports whether, one store aside, a variable is only loaded, here and in closures.
func onlyRead(variable ssa.Value, except *ssa.Store) bool {
	for _, user := range *variable.Referrers() {
		switch user := user.(type) {
		case *ssa.UnOp:
			if user.Block() == user.Parent().Recover {
				return false
			}
		case *ssa.MakeClosure:
			closure := user.Fn.(*ssa.Function)
			if closure.Parent() == nil || len(*closure.Referrers()) != 1 || !onlyRead(closure.FreeVars[slices.Index(user.Bindings, variable)], nil) {
				return false
			}
		default:
			if user != ssa.Instruction(except) {
				return false
			}
		}
	}
	return true
}
