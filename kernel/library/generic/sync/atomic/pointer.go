// Package atomic holds the generics of sync/atomic, for the interpreter.
package atomic

import "sync"

// A Pointer is a *T that goroutines can share.
type Pointer[T any] struct {
	mu     sync.Mutex
	target *T
}

// Load gives the pointer.
func (p *Pointer[T]) Load() *T {
	p.mu.Lock()
	target := p.target
	p.mu.Unlock()
	return target
}

// Store sets the pointer.
func (p *Pointer[T]) Store(val *T) { p.Swap(val) }

// Swap sets the pointer, and gives what it was.
func (p *Pointer[T]) Swap(val *T) (old *T) {
	p.mu.Lock()
	old, p.target = p.target, val
	p.mu.Unlock()
	return old
}

// CompareAndSwap sets the pointer if it is old, and reports whether it was.
func (p *Pointer[T]) CompareAndSwap(old, val *T) (swapped bool) {
	p.mu.Lock()
	if swapped = p.target == old; swapped {
		p.target = val
	}
	p.mu.Unlock()
	return swapped
}
