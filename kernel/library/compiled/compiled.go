// Package compiled links in the packages that cells may import. All its other files are generated.
package compiled

import "fmt"

//go:generate go run ./generate

// A Package is a compiled package as a cell sees it.
type Package struct {
	// API is a Go file that declares what the package exports, the same on every platform.
	// It has no bodies, no generics and no constants whose values depend on the platform.
	API string
	// Symbols builds the table of values. It is nil for a package that is here only because others mention its types.
	Symbols func() Symbols
}

// Symbols maps a name to a function, a pointer to a variable, a nil pointer to a type, or a [Constant].
// An interface's name after an underscore maps to a []any of nil pointers to its wrappers.
type Symbols map[string]any

// A Constant is one whose value depends on the platform.
type Constant struct {
	Value   any // an int, a rune or a string
	Untyped bool
}

type state = fmt.State

// printAs prints a wrapper as the value that it holds.
func printAs(f state, verb rune, value any) { fmt.Fprintf(f, fmt.FormatString(f, verb), value) }
