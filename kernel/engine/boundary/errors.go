package boundary

import (
	"errors"
	"reflect"
	"slices"

	"github.com/silicus-lab/silicus/kernel/engine/box"
)

func addErrors(table map[string]any) {
	table["errors.Unwrap"] = box.Unwrap
	table["errors.As"] = errorsAs
	table["reflect.DeepEqual"] = func(x, y any) bool {
		a, _ := box.Open(x)
		b, _ := box.Open(y)
		return a.Type == b.Type && reflect.DeepEqual(box.Unbox(x), box.Unbox(y))
	}
}

func errorsAs(err error, target any) bool {
	pointer := reflect.ValueOf(box.Unbox(target))
	if err == nil || pointer.Kind() != reflect.Pointer || pointer.IsNil() {
		return errors.As(err, target) // to panic in its own words
	}
	want := box.ExactType(pointer.Type().Elem())
	if b, boxed := box.Open(target); boxed {
		want = b.Type.Elem
	}
	if _, isError := want.Box(reflect.Zero(want.Erased)).(error); !isError && want.Erased.Kind() != reflect.Interface {
		panic("errors: *target must be interface or implement error")
	}
	var search func(error) bool
	search = func(err error) bool {
		if value, ok := want.Assert(err); ok {
			pointer.Elem().Set(value)
			return true
		}
		if custom, ok := err.(interface{ As(any) bool }); ok && custom.As(target) {
			return true
		}
		if joined, ok := err.(interface{ Unwrap() []error }); ok {
			return slices.ContainsFunc(joined.Unwrap(), search)
		}
		inner := errors.Unwrap(err)
		return inner != nil && search(inner)
	}
	return search(err)
}
