// Package sync holds the generics of the standard package of that name, for the interpreter.
package sync

import "sync"

// OnceValue gives a function that calls f the first time, and repeats its result or its panic ever after.
func OnceValue[T any](f func() T) func() T {
	both := OnceValues(func() (T, bool) { return f(), true })
	return func() T {
		value, _ := both()
		return value
	}
}

// OnceValues is [OnceValue] for two results.
func OnceValues[T1, T2 any](f func() (T1, T2)) func() (T1, T2) {
	var (
		once    sync.Once
		first   T1
		second  T2
		failure any
	)
	return func() (T1, T2) {
		once.Do(func() {
			defer func() { failure = recover() }()
			first, second = f()
		})
		if failure != nil {
			panic(failure)
		}
		return first, second
	}
}
