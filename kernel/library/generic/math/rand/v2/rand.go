// Package rand holds the generics of math/rand/v2, for the interpreter.
package rand

import "math/rand/v2"

type integer interface {
	~int | ~int64 | ~int32 | ~int16 | ~int8 | ~uint | ~uint64 | ~uint32 | ~uint16 | ~uint8 | ~uintptr
}

// N draws evenly from 0 up to but not including n.
func N[Int integer](n Int) Int {
	if n <= 0 {
		panic("invalid argument to N")
	}
	return Int(rand.Uint64N(uint64(n)))
}
