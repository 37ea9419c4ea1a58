package table

import (
	"cmp"
	"errors"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"
)

// Ordered returns the table sorted by the named columns; a name after a minus sign sorts downwards.
// Ties keep their order and missing values come last. In text, numbers come first and in their own order.
func (t *Table) Ordered(names ...string) (*Table, error) {
	if len(names) == 0 {
		return nil, errors.New(`name a column to order by, such as "ccei", or "-ccei" for the largest first`)
	}
	rows := firstRows(t.Len())
	for _, name := range slices.Backward(names) {
		down := false
		if !t.Has(name) {
			name, down = strings.CutPrefix(name, "-")
		}
		c, err := t.Column(name)
		if err != nil {
			return nil, err
		}
		rows = sortRows(rows, c.sortKeys(rows, down))
	}
	return t.Take(rows), nil
}

func firstRows(n int) []int {
	rows := make([]int, n)
	for i := range rows {
		rows[i] = i
	}
	return rows
}

// orderedBits maps numbers to integers of the same order, with both zeros equal and NaN last.
func orderedBits(v float64) uint64 {
	switch {
	case math.IsNaN(v):
		return math.MaxUint64
	case v < 0:
		return ^math.Float64bits(v)
	}
	return math.Float64bits(v) | 1<<63
}

func (c Column) sortKeys(rows []int, down bool) []uint64 {
	keys := make([]uint64, len(rows))
	if c.kind == Text {
		ranks := rankLevels(c.levels, down)
		for i, row := range rows {
			keys[i] = ranks[c.codes[row]]
		}
		return keys
	}
	sign := 1.0
	if down {
		sign = -1
	}
	for i, row := range rows {
		keys[i] = orderedBits(sign * c.numbers[row])
	}
	return keys
}

func rankLevels(levels []string, down bool) []uint64 {
	numbers, folded := make([]uint64, len(levels)), make([]string, len(levels))
	for i, level := range levels {
		v, err := strconv.ParseFloat(level, 64)
		if err != nil {
			v = math.NaN()
		}
		numbers[i], folded[i] = orderedBits(v), strings.ToLower(level)
	}
	order := firstRows(len(levels))
	slices.SortFunc(order, func(a, b int) int {
		if by := cmp.Or(cmp.Compare(numbers[a], numbers[b]), strings.Compare(folded[a], folded[b])); by != 0 {
			return by
		}
		return strings.Compare(levels[a], levels[b])
	})
	if down {
		slices.Reverse(order)
	}
	ranks := make([]uint64, len(levels))
	for rank, i := range order {
		if ranks[i] = uint64(rank); levels[i] == "" {
			ranks[i] = uint64(len(levels))
		}
	}
	return ranks
}

// sortRows orders rows by their keys with a stable radix sort over the bits in which keys differ. It overwrites both.
func sortRows(rows []int, keys []uint64) []int {
	if slices.IsSorted(keys) {
		return rows
	}
	const digit = 11
	var differ uint64
	for _, k := range keys {
		differ |= k ^ keys[0]
	}
	spareRows, spareKeys := make([]int, len(rows)), make([]uint64, len(keys))
	for differ != 0 {
		shift := bits.TrailingZeros64(differ) & 63
		differ &^= (1<<digit - 1) << shift
		var next [1 << digit]int
		for _, k := range keys {
			next[k>>shift%(1<<digit)]++
		}
		start := 0
		for d, n := range next {
			next[d], start = start, start+n
		}
		for i, k := range keys {
			at := &next[k>>shift%(1<<digit)]
			spareRows[*at], spareKeys[*at] = rows[i], k
			*at++
		}
		rows, spareRows, keys, spareKeys = spareRows, rows, spareKeys, keys
	}
	return rows
}
