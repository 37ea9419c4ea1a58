package slices

// Clone makes a shallow copy, which is nil if s is.
func Clone[S ~[]E, E any](s S) S {
	if s == nil {
		return nil
	}
	return append(S{}, s...)
}

// Clip drops the spare capacity.
func Clip[S ~[]E, E any](s S) S { return s[:len(s):len(s)] }

// Grow makes room to append n elements.
func Grow[S ~[]E, E any](s S, n int) S {
	if n < 0 {
		panic("cannot be negative")
	}
	if lacking := len(s) + n - cap(s); lacking > 0 {
		return append(s[:cap(s)], make(S, lacking)...)[:len(s)]
	}
	return s
}

// Concat joins slices in a new one.
func Concat[S ~[]E, E any](slices ...S) S {
	total := 0
	for _, part := range slices {
		total += len(part)
	}
	joined := Grow(S(nil), total)
	for _, part := range slices {
		joined = append(joined, part...)
	}
	return joined
}

// Repeat joins count copies of x in a new slice.
func Repeat[S ~[]E, E any](x S, count int) S {
	if count < 0 {
		panic("cannot be negative")
	}
	if count > 0 && len(x)*count/count != len(x) {
		panic("the result of (len(x) * count) overflows")
	}
	repeated := make(S, len(x)*count)
	for filled := copy(repeated, x); filled < len(repeated); filled *= 2 {
		copy(repeated[filled:], repeated[:filled])
	}
	return repeated
}

// Reverse turns s round in place.
func Reverse[S ~[]E, E any](s S) {
	for front := range len(s) / 2 {
		back := len(s) - 1 - front
		s[front], s[back] = s[back], s[front]
	}
}

// Replace puts v in the place of s[i:j], within the capacity of s if that is enough.
func Replace[S ~[]E, E any](s S, i, j int, v ...E) S {
	_ = s[i:j] // panics if out of range
	tail := s[j:]
	size := i + len(v) + len(tail)
	if size > cap(s) {
		s = append(s[:i], make(S, size-i)...) // a new array
		copy(s[i+copy(s[i:], v):], tail)
		return s
	}
	v = Clone(v) // it may be part of s
	copy(s[i+len(v):size], tail)
	copy(s[i:size], v)
	return shorten(s, size)
}

// shorten gives s[:size], and zeroes what that drops.
func shorten[S ~[]E, E any](s S, size int) S {
	if size < len(s) {
		clear(s[size:])
	}
	return s[:size]
}

// Insert puts v before s[i].
func Insert[S ~[]E, E any](s S, i int, v ...E) S {
	_ = s[i:] // panics if out of range
	return Replace(s, i, i, v...)
}

// Delete removes s[i:j] in place.
func Delete[S ~[]E, E any](s S, i, j int) S {
	_ = s[i:j:len(s)] // panics if out of range
	return Replace(s, i, j)
}

// DeleteFunc removes in place the elements that del picks.
func DeleteFunc[S ~[]E, E any](s S, del func(E) bool) S {
	kept := 0
	for _, element := range s {
		if !del(element) {
			s[kept] = element
			kept++
		}
	}
	return shorten(s, kept)
}

// Compact keeps, in place, the first of each run of equal elements.
func Compact[S ~[]E, E comparable](s S) S { return CompactFunc(s, func(a, b E) bool { return a == b }) }

// CompactFunc is [Compact] with eq for the elements.
func CompactFunc[S ~[]E, E any](s S, eq func(E, E) bool) S {
	var previous E
	seen := false
	return DeleteFunc(s, func(element E) bool {
		repeats := seen && eq(element, previous)
		previous, seen = element, true
		return repeats
	})
}
