// Package cmp is the standard package of that name, for the interpreter.
package cmp

// Ordered is any type that has the operator <.
type Ordered interface {
	~string | ~float64 | ~float32 |
		~int | ~int64 | ~int32 | ~int16 | ~int8 |
		~uint | ~uint64 | ~uint32 | ~uint16 | ~uint8 | ~uintptr
}

// Less is x < y, with NaN before all else.
func Less[T Ordered](x, y T) bool { return x < y || x != x && y == y } //nolint:gocritic,staticcheck // NaN differs from itself

// Compare gives -1, 0 or 1 as x is before, level with or after y in the order of [Less].
func Compare[T Ordered](x, y T) int {
	switch {
	case x < y:
		return -1
	case x > y:
		return 1
	case Less(x, y):
		return -1
	case Less(y, x):
		return 1
	}
	return 0
}

// Or gives the first value that is not zero, if there is one.
func Or[T comparable](vals ...T) (first T) {
	for i := range vals {
		if vals[i] != first {
			return vals[i]
		}
	}
	return first
}
