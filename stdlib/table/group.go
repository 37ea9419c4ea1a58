package table

import "math"

// Groups is a table split by the values of some columns, in order of first appearance.
type Groups struct {
	Keys *Table  // one row a group, with the columns that were grouped by
	Rows [][]int // each group's rows, in table order
}

// GroupBy splits the table by the given columns. With none, all rows form one group.
func (t *Table) GroupBy(names ...string) (Groups, error) {
	keys := make([]Column, len(names))
	for i, name := range names {
		var err error
		if keys[i], err = t.Column(name); err != nil {
			return Groups{}, err
		}
	}
	rows := groupRows(t.Len(), keys...)
	first := make([]int, len(rows))
	for i, group := range rows {
		first[i] = group[0]
	}
	for i := range keys {
		keys[i] = keys[i].Take(first)
	}
	keyTable, err := t.Derive(keys...)
	return Groups{Keys: keyTable, Rows: rows}, err
}

// Subjects splits the table into its subjects: by arm and source, where it has them, and by id.
// A result with one row a subject is Keys.With(columns...).
func (t *Table) Subjects() (Groups, error) {
	return t.GroupBy(append(t.Present(Arm, Source), Subject)...)
}

func groupRows(n int, keys ...Column) [][]int {
	if n == 0 {
		return nil
	}
	type pair struct {
		group int32
		value uint64
	}
	group, sizes := make([]int32, n), []int{n}
	for _, c := range keys {
		ids := map[pair]int32{}
		sizes = nil
		var last pair
		var id int32
		for row := range n {
			// Rows of one group are usually adjacent, which saves most look-ups.
			if p := (pair{group[row], c.identity(row)}); row == 0 || p != last {
				var known bool
				if id, known = ids[p]; !known {
					id = int32(len(sizes))
					ids[p], sizes = id, append(sizes, 0)
				}
				last = p
			}
			group[row] = id
			sizes[id]++
		}
	}
	rows, space := make([][]int, len(sizes)), make([]int, n)
	for i, size := range sizes {
		rows[i], space = space[:0:size], space[size:]
	}
	for row, id := range group {
		rows[id] = append(rows[id], row)
	}
	return rows
}

// identity is equal for two rows exactly when their values are, counting missing values as equal.
func (c Column) identity(row int) uint64 {
	switch {
	case c.kind == Text:
		return uint64(c.codes[row])
	case c.Missing(row):
		return math.MaxUint64
	case c.numbers[row] == 0: // also -0
		return 0
	}
	return math.Float64bits(c.numbers[row])
}
