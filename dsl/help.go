package dsl

import (
	"fmt"
	"reflect"
	"strings"
)

// typeName returns a type as a user writes it.
func typeName(t reflect.Type) string {
	for name, w := range vocabulary {
		if w.typ == t && w.fn == nil {
			return name
		}
	}
	for name, w := range vocabulary {
		if w.typ == t {
			return name
		}
	}
	switch {
	case t.Kind() == reflect.Slice:
		return "[]" + typeName(t.Elem())
	case t.Kind() == reflect.Func:
		return "func" + signature(t, nil)
	case t == reflect.TypeFor[any]():
		return "any"
	}
	return t.String()
}

func signature(t reflect.Type, params []string) string {
	var in []string
	for i := range t.NumIn() {
		text := typeName(t.In(i))
		if t.IsVariadic() && i == t.NumIn()-1 {
			text = "..." + typeName(t.In(i).Elem())
		}
		if i < len(params) {
			text = params[i] + " " + text
		}
		in = append(in, text)
	}
	var out []string
	for result := range t.Outs() {
		out = append(out, typeName(result))
	}
	results := strings.Join(out, ", ")
	if len(out) > 1 {
		results = "(" + results + ")"
	}
	return strings.TrimSpace(fmt.Sprintf("(%s) %s", strings.Join(in, ", "), results))
}

func (w word) help() string { return w.doc }
