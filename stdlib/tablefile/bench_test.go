package tablefile

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/silicus-lab/silicus/stdlib/table"
)

// panel returns choices as a run gives them: a source, ids, rounded numbers and numbers with every digit.
func panel(rows int) *table.Table {
	rng := rand.New(rand.NewPCG(1, 2))
	draw := func(name string, kind table.Kind, value func(row int) float64) table.Column {
		values := make([]float64, rows)
		for row := range values {
			values[row] = value(row)
		}
		return table.Numbers(name, kind, values)
	}
	columns := []table.Column{
		draw(table.Subject, table.Int, func(row int) float64 { return float64(row/25 + 1) }),
		draw("round", table.Int, func(row int) float64 { return float64(row%25 + 1) }),
	}
	for i := range 4 {
		columns = append(columns, draw(fmt.Sprint("short", i), table.Float, func(int) float64 { return math.Round(1e4*rng.Float64()) / 100 }),
			draw(fmt.Sprint("long", i), table.Float, func(int) float64 { return rng.Float64() }))
	}
	return must(table.New(columns...)).From(table.Origin{Source: "da(0.1, 0.6) #0123abcd", Who: table.Simulated})
}

func BenchmarkFiles(b *testing.B) {
	for _, ext := range []string{".csv", ".jsonl", ".parquet", ".xlsx"} {
		for _, rows := range []int{30_000, 860_000} {
			b.Run(fmt.Sprint(ext[1:], "/", rows), func(b *testing.B) {
				t := panel(rows)
				var file bytes.Buffer
				if err := Write(b.Context(), &file, t, ext); err != nil {
					b.Fatal(err)
				}
				b.Run("write", func(b *testing.B) {
					for b.Loop() {
						_ = Write(b.Context(), io.Discard, t, ext)
					}
				})
				b.Run("read", func(b *testing.B) {
					b.SetBytes(int64(file.Len()))
					for b.Loop() {
						must(Read(b.Context(), file.Bytes(), "f"+ext, Options{}))
					}
				})
			})
		}
	}
}
