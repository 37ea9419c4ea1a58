package library

import (
	"go/types"
	"reflect"
)

// A typeSearch finds the types that have no symbol, by following what the symbols mention.
type typeSearch struct {
	searched map[*loaded]bool
	seen     map[reflect.Type]bool
	found    map[[2]string]reflect.Type // by path and name
}

func (s *typeSearch) find(packages map[string]*loaded, name *types.TypeName) reflect.Type {
	if s.found == nil {
		*s = typeSearch{map[*loaded]bool{}, map[reflect.Type]bool{}, map[[2]string]reflect.Type{}}
	}
	for _, p := range packages {
		if p.symbols != nil && !s.searched[p] {
			s.searched[p] = true
			for _, symbol := range p.symbols() {
				s.visit(reflect.TypeOf(symbol))
			}
		}
	}
	return s.found[[2]string{name.Pkg().Path(), name.Name()}]
}

func (s *typeSearch) visit(t reflect.Type) {
	if s.seen[t] {
		return
	}
	s.seen[t] = true
	if t.PkgPath() != "" {
		s.found[[2]string{t.PkgPath(), t.Name()}] = t
		s.visit(reflect.PointerTo(t))
	}
	for method := range t.Methods() {
		s.visit(method.Type)
	}
	switch t.Kind() {
	case reflect.Map:
		s.visit(t.Key())
		s.visit(t.Elem())
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Chan:
		s.visit(t.Elem())
	case reflect.Func:
		for param := range t.Ins() {
			s.visit(param)
		}
		for result := range t.Outs() {
			s.visit(result)
		}
	case reflect.Struct:
		for field := range t.Fields() {
			if field.IsExported() || field.Anonymous {
				s.visit(field.Type)
			}
		}
	}
}
