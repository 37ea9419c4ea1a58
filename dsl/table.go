package dsl

import (
	"errors"
	"fmt"
	"slices"

	"github.com/silicus-lab/silicus/stdlib/table"
)

// A Table is the language's table. Its methods fail the cell instead of returning errors.
type Table struct{ t *table.Table }

func (t Table) raw() *table.Table {
	if t.t == nil {
		panic(failure{errors.New("this table has no value yet; run the cell that gives it one")})
	}
	return t.t
}

// Len returns the number of rows.
func (t Table) Len() int { return t.raw().Len() }

// Floats returns a copy of a column as numbers.
func (t Table) Floats(column string) []float64 { return slices.Clone(must(t.raw().Floats(column))) }

// Strings returns a column as text.
func (t Table) Strings(column string) []string { return must(t.raw().Strings(column)) }

func init() {
	define(word{
		name: "table", topic: "Types", typ: tableType,
		doc:     "Named columns of equal length.",
		example: `var parts []table`,
	}, word{
		name: "arm", topic: "Tables", params: "label t",
		fn:      func(label any, t *table.Table) *table.Table { return t.Labelled(fmt.Sprint(label)) },
		doc:     "Labels a table's rows with any value, in the column arm.",
		example: `arm("Simulated", play(portfolio(), subjects(2, da(0.1, 0.6))))`,
	})
}
