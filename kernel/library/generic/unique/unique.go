// Package unique is the standard package of that name, for the interpreter.
package unique

// A Handle stands for a value. It holds a copy, so it compares as the standard one does but saves no memory.
type Handle[T comparable] struct{ value T }

// Make gives the handle of a value.
func Make[T comparable](value T) Handle[T] { return Handle[T]{value} }

// Value gives the value that made the handle.
func (h Handle[T]) Value() T { return h.value }
