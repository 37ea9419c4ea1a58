// Package library holds everything compiled that a cell can use: the packages it may import, as
// types for the checker and as values for the interpreter, and the words that the kernel is handed.
package library

import "reflect"

// A Word is a predeclared name: a function, a type, or both, in which case its position decides.
// Of several words for one type, the one that is no function names it in messages.
type Word struct {
	Name   string
	Func   reflect.Value // invalid if the word is only a type
	Params []string
	Type   reflect.Type // nil if the word is only a function
	Help   func() string
	Names  func() []string // nil, or the built-in names that its text argument takes
	Quotes bool            // an argument that is a bare name, or pkg.Name, is passed as its text
}
