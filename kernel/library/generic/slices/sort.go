package slices

import (
	"cmp"
	"iter"
	"sort"
)

// Sort puts x in ascending order, with NaN first.
func Sort[S ~[]E, E cmp.Ordered](x S) {
	// The usual types never leave compiled code.
	switch plain := any([]E(x)).(type) {
	case []float64:
		sort.Float64s(plain)
	case []int:
		sort.Ints(plain)
	case []string:
		sort.Strings(plain)
	default:
		sort.Slice([]E(x), func(i, j int) bool { return cmp.Less(x[i], x[j]) })
	}
}

// SortFunc puts x in the order of compare. Package sort has the same algorithm, so ties fall as in compiled Go.
func SortFunc[S ~[]E, E any](x S, compare func(a, b E) int) {
	sort.Slice([]E(x), func(i, j int) bool { return compare(x[i], x[j]) < 0 })
}

// SortStableFunc is [SortFunc] with ties kept in their order.
func SortStableFunc[S ~[]E, E any](x S, compare func(a, b E) int) {
	sort.SliceStable([]E(x), func(i, j int) bool { return compare(x[i], x[j]) < 0 })
}

// IsSorted reports whether x is in ascending order.
func IsSorted[S ~[]E, E cmp.Ordered](x S) bool { return IsSortedFunc(x, cmp.Compare[E]) }

// IsSortedFunc reports whether x is in the order of compare.
func IsSortedFunc[S ~[]E, E any](x S, compare func(a, b E) int) bool {
	at := len(x) - 1
	for at > 0 && compare(x[at], x[at-1]) >= 0 {
		at--
	}
	return at <= 0
}

// Sorted is [Collect] and then [Sort].
func Sorted[E cmp.Ordered](seq iter.Seq[E]) []E {
	collected := Collect(seq)
	Sort(collected)
	return collected
}

// SortedFunc is [Collect] and then [SortFunc].
func SortedFunc[E any](seq iter.Seq[E], compare func(E, E) int) []E {
	collected := Collect(seq)
	SortFunc(collected, compare)
	return collected
}

// SortedStableFunc is [Collect] and then [SortStableFunc].
func SortedStableFunc[E any](seq iter.Seq[E], compare func(E, E) int) []E {
	collected := Collect(seq)
	SortStableFunc(collected, compare)
	return collected
}
