package cell

import (
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"slices"
	"strings"
)

// A reader is a function, a method, or a variable that was made from function literals.
type reader struct {
	owner types.Object      // it lives as long as this has its name
	reads map[string]string // the notebook's names that its code mentions, and what each was then
}

// nature tells apart two meanings of a name of which compiled code cannot follow from one to the other.
func (d *draft) nature(obj types.Object) string {
	if c, ok := obj.(*types.Const); ok {
		return "constant " + c.Val().String()
	}
	if d.hasStorage(obj) {
		return types.TypeString(obj.Type(), func(p *types.Package) string { return strings.TrimSuffix(p.Name(), d.pkg.Name()) })
	}
	return ""
}

// updateReaders records the cell's readers, and returns a sentence for each name that it gave a new
// type or constant value while earlier code still reads the old one. before holds the names as they were.
func (d *draft) updateReaders(before map[string]types.Object) (notes []string) {
	record := func(name string, owner types.Object, code ...ast.Node) {
		r := reader{owner, map[string]string{}}
		for _, node := range code {
			for obj := range uses(node, d.info) {
				if obj.Parent() == d.pkg.Scope() {
					r.reads[obj.Name()] = d.nature(obj)
				}
			}
		}
		if d.names[owner.Name()] == owner {
			d.readers[name] = r
		}
	}
	for syntax, f := range functions(d.file, d.info) {
		if named := receiverOf(f); named != nil {
			record(named.Obj().Name()+"."+f.Name(), named.Obj(), syntax)
		} else {
			record(f.Name(), f, syntax)
		}
	}
	for _, v := range d.variables {
		var literals []ast.Node
		for node := range ast.Preorder(d.defining[v.step]) {
			if _, ok := node.(*ast.FuncLit); ok {
				literals = append(literals, node)
			}
		}
		record(v.global.Name(), v.global, literals...)
	}
	maps.DeleteFunc(d.readers, func(_ string, r reader) bool { return d.names[r.owner.Name()] != r.owner })

	for _, name := range slices.Sorted(maps.Keys(before)) {
		was := d.nature(before[name])
		if was == "" || was == d.nature(d.names[name]) {
			continue
		}
		var stale []string
		for who, r := range d.readers {
			if r.reads[name] == was && who != name {
				stale = append(stale, who)
			}
		}
		if slices.Sort(stale); stale != nil {
			notes = append(notes, fmt.Sprintf("the earlier %s (%s) is still used by %s; declare that again to use the new one", name, was, strings.Join(stale, ", ")))
		}
	}
	return notes
}
