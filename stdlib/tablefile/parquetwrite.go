package tablefile

import (
	"context"
	"errors"
	"io"
	"math"
	"slices"

	"github.com/parquet-go/parquet-go"

	"github.com/silicus-lab/silicus/stdlib/table"
	"github.com/silicus-lab/silicus/stdlib/work"
)

const rowGroupSize = 1 << 20

// An orderedGroup is a schema whose columns keep their order; a parquet.Group sorts them by name.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return slices.Clone(g.fields) }

func writeParquet(ctx context.Context, w io.Writer, t *table.Table) error {
	saved, err := encodeMetadata(t, 0)
	if err != nil {
		return err
	}
	columns, root := t.Columns(), orderedGroup{Group: parquet.Group{}}
	for _, c := range columns {
		root.Group[c.Name] = parquet.Optional(parquetNode(c))
		root.fields = append(root.fields, parquet.Group{c.Name: root.Group[c.Name]}.Fields()...)
	}
	file := parquet.NewWriter(w, parquet.NewSchema("table", root), parquet.Compression(&parquet.Snappy), parquet.KeyValueMetadata(metadataKey, saved))
	for start := 0; start < t.Len(); start += rowGroupSize {
		end, writers := min(start+rowGroupSize, t.Len()), file.ColumnWriters()
		err := work.Each(work.WithProgress(ctx, nil), len(columns), func(ctx context.Context, i int) error {
			value, batch := parquetValues(columns[i]), make([]parquet.Value, 0, 1024)
			for row := start; row < end; {
				for batch = batch[:0]; row < end && len(batch) < cap(batch); row++ {
					if v, present := value(row); present {
						batch = append(batch, v.Level(0, 1, i))
					} else {
						batch = append(batch, parquet.NullValue().Level(0, 0, i))
					}
				}
				if _, err := writers[i].WriteRowValues(batch); err != nil || ctx.Err() != nil {
					return err
				}
			}
			return writers[i].Flush()
		})
		if err = errors.Join(err, file.Flush()); err != nil {
			return err
		}
		work.Report(ctx, end, t.Len())
	}
	return file.Close()
}

func parquetNode(c table.Column) parquet.Node {
	switch c.Kind() {
	case table.Float:
		return parquet.Leaf(parquet.DoubleType)
	case table.Int:
		return parquet.Int(64)
	case table.Bool:
		return parquet.Leaf(parquet.BooleanType)
	}
	return parquet.Encoded(parquet.String(), &parquet.RLEDictionary)
}

func parquetValues(c table.Column) func(row int) (v parquet.Value, present bool) {
	if c.Kind() == table.Text {
		levels, codes := c.Levels()
		values := make([]parquet.Value, len(levels))
		for i, level := range levels {
			values[i] = parquet.ByteArrayValue([]byte(level))
		}
		return func(row int) (parquet.Value, bool) { return values[codes[row]], levels[codes[row]] != "" }
	}
	numbers, _ := c.Floats()
	kind := c.Kind()
	return func(row int) (parquet.Value, bool) {
		switch v := numbers[row]; kind {
		case table.Int:
			return parquet.Int64Value(int64(v)), !math.IsNaN(v)
		case table.Bool:
			return parquet.BooleanValue(v != 0), !math.IsNaN(v)
		default:
			return parquet.DoubleValue(v), !math.IsNaN(v)
		}
	}
}
