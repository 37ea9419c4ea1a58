// Package errors holds the generics of the standard package of that name, for the interpreter.
package errors

// AsType finds the first error of type E among err and those that it wraps, depth first.
func AsType[E error](err error) (found E, ok bool) {
	if found, ok = err.(E); ok { //nolint:errorlint // this is the search itself
		return found, true
	}
	if converter, can := err.(interface{ As(any) bool }); can {
		if target := new(E); converter.As(target) {
			return *target, true
		}
	}
	switch wrapper := err.(type) { //nolint:errorlint // likewise
	case interface{ Unwrap() error }:
		return AsType[E](wrapper.Unwrap())
	case interface{ Unwrap() []error }:
		for _, wrapped := range wrapper.Unwrap() {
			if found, ok = AsType[E](wrapped); ok {
				break
			}
		}
	}
	return found, ok
}
