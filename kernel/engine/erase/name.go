package erase

import (
	"fmt"
	"go/types"
	"strconv"
	"strings"
)

// Name returns the name that reflect and %T would give a type, had it been compiled.
func (e *Eraser) Name(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		if e.session.Compiled(t) {
			return e.Type(t).String()
		}
		name := t.Obj().Pkg().Name() + "." + t.Obj().Name()
		if t.TypeArgs().Len() == 0 {
			return name
		}
		var args []string
		for arg := range t.TypeArgs().Types() {
			args = append(args, e.Name(arg))
		}
		return name + "[" + strings.Join(args, ",") + "]"
	case *types.Pointer:
		return "*" + e.Name(t.Elem())
	case *types.Slice:
		return "[]" + e.Name(t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), e.Name(t.Elem()))
	case *types.Map:
		return "map[" + e.Name(t.Key()) + "]" + e.Name(t.Elem())
	case *types.Chan:
		elem := e.Name(t.Elem())
		if t.Dir() == types.SendRecv && strings.HasPrefix(elem, "<-") {
			elem = "(" + elem + ")"
		}
		return directions[t.Dir()].String() + " " + elem
	case *types.Signature:
		return "func" + e.signature(t)
	case *types.Struct:
		var fields []string
		for i := range t.NumFields() {
			fields = append(fields, e.fieldName(t.Field(i), t.Tag(i)))
		}
		return braces("struct", fields)
	case *types.Interface:
		var methods []string
		for m := range t.Methods() {
			methods = append(methods, m.Id()+e.signature(m.Signature()))
		}
		return braces("interface", methods)
	}
	return e.Type(t).String()
}

func (e *Eraser) fieldName(field *types.Var, tag string) string {
	name := e.Name(field.Type())
	if !field.Embedded() {
		name = field.Name() + " " + name
	} else if base, _, _ := strings.Cut(name, "["); !strings.HasSuffix(base, "."+field.Name()) && base != field.Name() {
		name = field.Name() + " = " + name
	}
	if tag != "" {
		name += " " + strconv.Quote(tag)
	}
	return name
}

func (e *Eraser) signature(s *types.Signature) string {
	names := func(list *types.Tuple) (names []string) {
		for v := range list.Variables() {
			names = append(names, e.Name(v.Type()))
		}
		return names
	}
	params, results := names(s.Params()), names(s.Results())
	if last := len(params) - 1; s.Variadic() {
		params[last] = "..." + params[last][len("[]"):]
	}
	text := "(" + strings.Join(params, ", ") + ")"
	switch len(results) {
	case 0:
		return text
	case 1:
		return text + " " + results[0]
	}
	return text + " (" + strings.Join(results, ", ") + ")"
}

func braces(keyword string, members []string) string {
	if members == nil {
		return keyword + " {}"
	}
	return keyword + " { " + strings.Join(members, "; ") + " }"
}
