package cell

import (
	"go/ast"
	"go/types"
	"maps"
	"slices"
)

// noteGenerics records the cell's generic functions. Earlier cells have compiled their own instances
// of those that it replaces, and cannot see the new bodies, so they are marked to fail instead.
func (d *draft) noteGenerics() {
	for syntax, f := range functions(d.file, d.info) {
		if !isGeneric(f) {
			continue
		}
		fresh := declaration{syntax, d.info, d.src, new(bool)}
		earlier, _ := d.names[f.Name()].(*types.Func)
		if old, ok := d.generics[earlier]; ok && syntax.Recv == nil && types.Identical(earlier.Type(), f.Type()) {
			if old.source.textOf(old.syntax) == d.src.textOf(syntax) {
				fresh.outdated = old.outdated
			} else {
				d.outdated = append(d.outdated, old.outdated)
			}
		}
		d.newGenerics[f] = fresh
	}
	d.markOutdated(true)
}

func (d *draft) markOutdated(value bool) {
	for _, flag := range d.outdated {
		*flag = value
	}
}

// Outdated returns a flag that is set once a later cell gives a generic function another body, or nil.
func (c *Cell) Outdated(generic types.Object) *bool {
	f, ok := generic.(*types.Func)
	if !ok || f.Signature().Recv() != nil {
		return nil
	}
	if d, ok := c.draft.newGenerics[f]; ok {
		return d.outdated
	}
	return c.draft.generics[f].outdated
}

// mayInstantiateForever reports whether generic code in the cell builds a type argument from a type
// parameter. The checker looks for a cycle of those only if it has found no error at all.
func (d *draft) mayInstantiateForever() bool {
	isParameter := func(t types.Type) bool { _, ok := t.(*types.TypeParam); return ok }
	for id, instance := range d.info.Instances {
		for arg := range instance.TypeArgs.Types() {
			if obj := d.info.Uses[id]; obj.Parent() == d.pkg.Scope() && d.names[obj.Name()] != obj && !isParameter(arg) && d.isInGeneric(id) {
				r := d.newReach()
				if r.typ(arg); slices.ContainsFunc(slices.Collect(maps.Keys(r.types)), isParameter) {
					return true
				}
			}
		}
	}
	return false
}

func (d *draft) isInGeneric(id *ast.Ident) bool {
	for syntax, f := range functions(d.file, d.info) {
		if syntax.Pos() <= id.Pos() && id.Pos() < syntax.End() {
			return isGeneric(f)
		}
	}
	return d.file.FileStart <= id.Pos() && id.Pos() < d.file.FileEnd // in a type
}
