// Package slices is the standard package of that name, for the interpreter.
package slices

import "cmp"

// Index gives the first position of v, or -1.
func Index[S ~[]E, E comparable](s S, v E) int {
	for at, element := range s {
		if element == v {
			return at
		}
	}
	return -1
}

// IndexFunc gives the first position that f accepts, or -1.
func IndexFunc[S ~[]E, E any](s S, f func(E) bool) int {
	for at, element := range s {
		if f(element) {
			return at
		}
	}
	return -1
}

// Contains reports whether s has v.
func Contains[S ~[]E, E comparable](s S, v E) bool { return Index(s, v) != -1 }

// ContainsFunc reports whether f accepts any element.
func ContainsFunc[S ~[]E, E any](s S, f func(E) bool) bool { return IndexFunc(s, f) != -1 }

// Equal reports whether two slices have the same elements in the same order.
func Equal[S ~[]E, E comparable](s1, s2 S) bool {
	return EqualFunc(s1, s2, func(a, b E) bool { return a == b })
}

// EqualFunc is [Equal] with eq for the elements.
func EqualFunc[S1 ~[]E1, S2 ~[]E2, E1, E2 any](s1 S1, s2 S2, eq func(E1, E2) bool) bool {
	same := len(s1) == len(s2)
	for at := 0; same && at < len(s1); at++ {
		same = eq(s1[at], s2[at])
	}
	return same
}

// Compare orders two slices as a dictionary orders words.
func Compare[S ~[]E, E cmp.Ordered](s1, s2 S) int { return CompareFunc(s1, s2, cmp.Compare[E]) }

// CompareFunc is [Compare] with compare for the elements.
func CompareFunc[S1 ~[]E1, S2 ~[]E2, E1, E2 any](s1 S1, s2 S2, compare func(E1, E2) int) int {
	for at := range min(len(s1), len(s2)) {
		if order := compare(s1[at], s2[at]); order != 0 {
			return order
		}
	}
	return cmp.Compare(len(s1), len(s2))
}

// Min gives the least element, or NaN if there is one.
func Min[S ~[]E, E cmp.Ordered](x S) E {
	least := first(x, "Min")
	for _, element := range x {
		least = min(least, element)
	}
	return least
}

// Max gives the greatest element, or NaN if there is one.
func Max[S ~[]E, E cmp.Ordered](x S) E {
	greatest := first(x, "Max")
	for _, element := range x {
		greatest = max(greatest, element)
	}
	return greatest
}

// MinFunc gives the first of the least elements.
func MinFunc[S ~[]E, E any](x S, compare func(a, b E) int) E {
	least := first(x, "MinFunc")
	for _, element := range x[1:] {
		if compare(element, least) < 0 {
			least = element
		}
	}
	return least
}

// MaxFunc gives the first of the greatest elements.
func MaxFunc[S ~[]E, E any](x S, compare func(a, b E) int) E {
	greatest := first(x, "MaxFunc")
	for _, element := range x[1:] {
		if compare(element, greatest) > 0 {
			greatest = element
		}
	}
	return greatest
}

func first[S ~[]E, E any](x S, caller string) E {
	if len(x) == 0 {
		panic("slices." + caller + ": empty list")
	}
	return x[0]
}

// BinarySearch gives the first position where target belongs in a sorted slice, and whether it is there.
func BinarySearch[S ~[]E, E cmp.Ordered](x S, target E) (int, bool) {
	return BinarySearchFunc(x, target, cmp.Compare[E])
}

// BinarySearchFunc is [BinarySearch] in the order of compare.
func BinarySearchFunc[S ~[]E, E, T any](x S, target T, compare func(E, T) int) (int, bool) {
	low, high := 0, len(x)
	for low < high {
		if middle := low + (high-low)/2; compare(x[middle], target) < 0 {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low, low < len(x) && compare(x[low], target) == 0
}
