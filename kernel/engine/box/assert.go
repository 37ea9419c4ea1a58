package box

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
)

// Assert is x.(T). If it fails, it returns the zero value and false.
func (t *Type) Assert(x any) (reflect.Value, bool) {
	x = Canonical(x)
	b, boxed := Open(x)
	switch {
	case x == nil:
	case t.Erased.Kind() == reflect.Interface:
		if t.missingMethod(x) == "" {
			return Convert(x, t.Erased), true
		}
	case boxed:
		if b.Type == t {
			return b.Value(), true
		}
	case t.Exact && reflect.TypeOf(x) == t.Erased:
		return reflect.ValueOf(x), true
	}
	return reflect.Zero(t.Erased), false
}

// AssertionError returns the panic for a failed assertion on x, whose static type is named from.
func (t *Type) AssertionError(from string, x any) RuntimeError {
	x = Canonical(x)
	var text string
	switch isInterface := t.Erased.Kind() == reflect.Interface; {
	case x == nil && isInterface:
		text = "interface is nil, not " + t.Name
	case x == nil:
		text = from + " is nil, not " + t.Name
	case isInterface:
		text = fmt.Sprintf("%s is not %s: missing method %s", TypeName(x), t.Name, t.missingMethod(x))
	case TypeName(x) == t.Name:
		text = fmt.Sprintf("%s is %s, not %s (types from different scopes)", from, t.Name, t.Name)
	default:
		text = fmt.Sprintf("%s is %s, not %s", from, TypeName(x), t.Name)
	}
	return RuntimeError("interface conversion: " + text)
}

// missingMethod returns the first method of the interface t that x lacks, or "".
func (t *Type) missingMethod(x any) (missing string) {
	b, boxed := Open(x)
	has := func(name string, signature reflect.Type) bool {
		if boxed {
			return b.Type.method(name, signature) != nil
		}
		m := reflect.ValueOf(x).MethodByName(name)
		return m.IsValid() && m.Type() == signature
	}
	if t.Exact {
		if !boxed && reflect.TypeOf(x).Implements(t.Erased) {
			return ""
		}
		for m := range t.Erased.Methods() {
			if !has(m.Name, m.Type) {
				return m.Name
			}
		}
		return ""
	}
	for name, want := range t.Methods() {
		var found bool
		if boxed {
			m := b.Type.Methods()[name]
			found = m != nil && m.Signature == want.Signature
		} else {
			found = want.Signature.Exact && has(name, want.Signature.Erased)
		}
		if !found && (missing == "" || name < missing) {
			missing = name
		}
	}
	return missing
}

// MethodNames returns the names of the methods of a type and of its pointer, in order.
func (t *Type) MethodNames() []string {
	if t.Pointer != nil {
		t = t.Pointer
	}
	return slices.Sorted(maps.Keys(t.Methods()))
}

// ExactType describes a compiled type.
func ExactType(t reflect.Type) *Type { return &Type{Name: t.String(), Erased: t, Exact: true} }
