package stats

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/silicus-lab/silicus/stdlib/table"
)

// Clusters numbers each row's subject. An agent that stands in for or advises a client counts as
// that client, in whichever arm. Without a subject column every row is on its own.
func Clusters(t *table.Table) []int {
	clusters := make([]int, t.Len())
	subjects, err := t.GroupBy(append(t.Present(table.Source), table.Subject)...)
	if err != nil {
		for i := range clusters {
			clusters[i] = i
		}
		return clusters
	}
	keys, numbers := subjects.Keys.Columns(), map[[2]string]int{}
	for i, rows := range subjects.Rows {
		source, id := keys[0].Text(i), keys[len(keys)-1].Text(i)
		if origin, _ := t.Origin(source); len(origin.StandsFor) > 0 {
			source = origin.StandsFor[len(origin.StandsFor)-1]
		}
		if _, seen := numbers[[2]string{source, id}]; !seen {
			numbers[[2]string{source, id}] = i
		}
		number := numbers[[2]string{source, id}]
		for _, row := range rows {
			if clusters[row] = number; id == "" {
				clusters[row] = t.Len() + row
			}
		}
	}
	return clusters
}

// A Frame is the numeric columns of a table that an analysis uses.
type Frame struct {
	Names    []string
	columns  [][]float64
	clusters []int
}

// bookkeeping lists the numeric columns that say which row this is, or how to read it, and measure nothing.
var bookkeeping = []string{table.Arm, table.Subject, "round", "game", "hotel", "review", "seed", "identified"}

// NewFrame takes the named columns or, with no names, every numeric measure that is not among except.
func NewFrame(t *table.Table, names []string, except ...string) (Frame, error) {
	if t.Len() == 0 {
		return Frame{}, errors.New("the table has no rows")
	}
	if len(names) == 0 {
		for _, c := range t.Columns() {
			if c.Kind() != table.Text && !slices.Contains(bookkeeping, c.Name) && !slices.Contains(except, c.Name) {
				names = append(names, c.Name)
			}
		}
		if len(names) == 0 {
			return Frame{}, fmt.Errorf("the table has no measures, only %s; name a column", strings.Join(t.Names(), ", "))
		}
	}
	f := Frame{Names: names, clusters: Clusters(t)}
	for _, name := range names {
		values, err := t.Floats(name)
		if err != nil {
			return Frame{}, err
		}
		if row := slices.IndexFunc(values, func(v float64) bool { return math.IsInf(v, 0) }); row >= 0 {
			return Frame{}, fmt.Errorf("column %q is infinite in row %d; leave such rows out with Where", name, row+1)
		}
		f.columns = append(f.columns, values)
	}
	return f, nil
}

// Sample returns the values that column j has in these rows.
func (f Frame) Sample(j int, rows []int) Sample {
	s := Sample{make([]float64, 0, len(rows)), make([]int, 0, len(rows))}
	for _, row := range rows {
		if v := f.columns[j][row]; !math.IsNaN(v) {
			s.Values, s.Clusters = append(s.Values, v), append(s.Clusters, f.clusters[row])
		}
	}
	return s
}

// Complete returns those of the rows in which no column is missing.
func (f Frame) Complete(rows []int) []int {
	return slices.DeleteFunc(slices.Clone(rows), func(row int) bool {
		return slices.ContainsFunc(f.columns, func(values []float64) bool { return math.IsNaN(values[row]) })
	})
}

// Regress fits the first column on the others, over the complete ones among these rows.
func (f Frame) Regress(rows []int) (*Fit, error) {
	rows = f.Complete(rows)
	var xs [][]float64
	for j := 1; j < len(f.columns); j++ {
		xs = append(xs, f.Sample(j, rows).Values)
	}
	return OLS(f.Sample(0, rows), xs...)
}

// Arms splits a table by its arm, if it has one, and by more columns.
func Arms(t *table.Table, by ...string) (table.Groups, error) {
	keys := t.Present(table.Arm)
	for _, name := range by {
		if !slices.Contains(keys, name) {
			keys = append(keys, name)
		}
	}
	return t.GroupBy(keys...)
}

// Label names group i by its keys.
func Label(groups table.Groups, i int) string {
	var parts []string
	for _, c := range groups.Keys.Columns() {
		parts = append(parts, c.Text(i))
	}
	return strings.Join(parts, ", ")
}
