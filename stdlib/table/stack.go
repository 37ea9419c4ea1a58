package table

import (
	"math"
	"slices"
)

// Labelled returns the table with label in a first column, arm, in place of any it had.
func (t *Table) Labelled(label string) *Table {
	others := slices.DeleteFunc(t.Columns(), func(c Column) bool { return c.Name == Arm })
	return &Table{columns: slices.Insert(others, 0, Repeat(Arm, label, t.Len())), origins: t.origins}
}

// Stack joins tables end to end. A column that a table lacks is missing in its rows,
// and a column that is text in any table is text in the result.
func Stack(tables ...*Table) *Table {
	var names []string
	var origins []Origin
	for _, t := range tables {
		for _, name := range t.Names() {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
		origins = append(origins, t.origins...)
	}
	stacked := &Table{}
	for _, name := range names {
		stacked.columns = append(stacked.columns, stackColumn(name, tables))
	}
	return stacked.WithOrigins(origins...)
}

func stackColumn(name string, tables []*Table) Column {
	kinds, total := map[Kind]bool{}, 0
	result := Column{Name: name}
	for _, t := range tables {
		total += t.Len()
		if i := t.index(name); i >= 0 {
			result.kind = t.columns[i].kind
			kinds[result.kind] = true
		}
	}
	switch {
	case kinds[Text]:
		return stackTexts(name, tables, total)
	case kinds[Float]:
		result.kind = Float
	case kinds[Int]:
		result.kind = Int
	}
	result.numbers = make([]float64, 0, total)
	for _, t := range tables {
		if i := t.index(name); i >= 0 {
			result.numbers = append(result.numbers, t.columns[i].numbers...)
		} else {
			result.numbers = append(result.numbers, slices.Repeat([]float64{math.NaN()}, t.Len())...)
		}
	}
	return result
}

func stackTexts(name string, tables []*Table, total int) Column {
	parts := make([]Column, len(tables))
	var levels []string
	for k, t := range tables {
		switch i := t.index(name); {
		case i < 0:
			parts[k] = Repeat(name, "", t.Len())
		case t.columns[i].kind == Text:
			parts[k] = t.columns[i]
		default:
			parts[k] = Texts(name, t.columns[i].Strings())
		}
		levels = append(levels, parts[k].levels...)
	}
	merged := Texts(name, levels)
	recode, codes := merged.codes, make([]int32, 0, total)
	for _, part := range parts {
		for _, code := range part.codes {
			codes = append(codes, recode[code])
		}
		recode = recode[len(part.levels):]
	}
	return Coded(name, merged.levels, codes)
}
