// Package reflect holds the generics of the standard package of that name, for the interpreter.
package reflect

import "reflect"

// TypeFor describes T.
func TypeFor[T any]() reflect.Type { return reflect.TypeOf(new(T)).Elem() }

// TypeAssert gives the T that v holds, if it holds one.
func TypeAssert[T any](v reflect.Value) (T, bool) {
	value, ok := v.Interface().(T)
	return value, ok
}
