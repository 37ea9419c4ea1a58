package work

import "context"

// Abandonable returns what call does, or gives up as soon as ctx ends. The call then runs on,
// and discard, if not nil, gets its value. A panic is raised again in the caller, if it still waits.
func Abandonable[T any](ctx context.Context, call func() (T, error), discard func(T)) (value T, err error) {
	type outcome struct {
		value    T
		err      error
		panicked any
	}
	done := make(chan outcome)
	go func() {
		var o outcome
		defer func() {
			o.panicked = recover()
			select {
			case done <- o:
			case <-ctx.Done():
				if discard != nil {
					discard(o.value)
				}
			}
		}()
		o.value, o.err = call()
	}()
	select {
	case o := <-done:
		if o.panicked != nil {
			panic(o.panicked)
		}
		return o.value, o.err
	case <-ctx.Done():
		return value, ctx.Err()
	}
}
