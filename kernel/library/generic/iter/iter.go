// Package iter is the standard package of that name, for the interpreter.
package iter

// A Seq hands values to yield until that returns false.
type Seq[V any] func(yield func(V) bool)

// A Seq2 is a [Seq] of pairs.
type Seq2[K, V any] func(yield func(K, V) bool)

// Pull turns a sequence into a function that gives its next value, and one that ends it.
func Pull[V any](seq Seq[V]) (next func() (V, bool), stop func()) {
	nextPair, stop := Pull2(func(yield func(V, bool) bool) {
		seq(func(v V) bool { return yield(v, true) })
	})
	return func() (V, bool) {
		v, _, ok := nextPair()
		return v, ok
	}, stop
}

// Pull2 is [Pull] for pairs.
func Pull2[K, V any](seq Seq2[K, V]) (next func() (K, V, bool), stop func()) {
	var (
		key           K
		value         V
		started, over bool
		failure       any
	)
	// The caller and the sequence take turns, so they can share the variables above.
	wanted, paused := make(chan bool), make(chan bool)
	produce := func() {
		defer func() {
			failure, over = recover(), true
			paused <- true
		}()
		more := <-wanted
		seq(func(k K, v V) bool {
			if more {
				key, value = k, v
				paused <- true
				more = <-wanted
			}
			return more
		})
	}
	resume := func(more bool) {
		wanted <- more
		<-paused
		if failure != nil {
			panic(failure)
		}
	}
	next = func() (k K, v V, ok bool) {
		if !started {
			started = true
			go produce()
		}
		if !over {
			resume(true)
		}
		if over {
			return k, v, false
		}
		return key, value, true
	}
	stop = func() {
		if started && !over {
			resume(false)
		}
		started, over = true, true
	}
	return next, stop
}
