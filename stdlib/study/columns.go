package study

import (
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/silicus-lab/silicus/stdlib/table"
)

// A column is stored as text that reads back to the same bits, with its kind, so that nothing is guessed.
type column struct {
	Name   string   `json:"name"`
	Kind   string   `json:"kind"`
	Values []string `json:"values"`
}

var kindNames = [...]string{table.Float: "float", table.Int: "int", table.Bool: "bool", table.Text: "text"}

func writeColumns(ctx context.Context, to io.Writer, t *table.Table) error {
	encoder := newEncoder(to)
	for _, c := range t.Columns() {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := encoder.Encode(column{c.Name, kindNames[c.Kind()], c.Strings()}); err != nil {
			return err
		}
	}
	return nil
}

func (c column) decode() (table.Column, error) {
	switch kind := slices.Index(kindNames[:], c.Kind); {
	case kind < 0:
		return table.Column{}, fmt.Errorf("column %q is of the unknown kind %q", c.Name, c.Kind)
	case table.Kind(kind) == table.Text:
		return table.Texts(c.Name, c.Values), nil
	default:
		numbers := make([]float64, len(c.Values))
		for i, text := range c.Values {
			var err error
			switch text {
			case "":
				numbers[i] = math.NaN()
			case "true":
				numbers[i] = 1
			case "false":
			default:
				if numbers[i], err = strconv.ParseFloat(text, 64); err != nil {
					return table.Column{}, fmt.Errorf("column %q: %w", c.Name, err)
				}
			}
		}
		return table.Numbers(c.Name, table.Kind(kind), numbers), nil
	}
}
