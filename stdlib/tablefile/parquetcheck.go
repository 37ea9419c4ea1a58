package tablefile

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	schema "github.com/parquet-go/parquet-go/format"
)

// checkParquet looks at the sizes that a file declares, since the library allocates whatever they say.
func checkParquet(file *parquet.File, data []byte) error {
	fields := file.Schema().Fields()
	for _, field := range fields {
		if !field.Leaf() || field.Repeated() {
			return fmt.Errorf("column %q holds lists or records; a table needs one plain value in each cell", field.Name())
		}
	}
	var unpacked, rows int64
	for _, group := range file.Metadata().RowGroups {
		rows += group.NumRows
		for _, chunk := range group.Columns {
			size, err := unpackedSize(&chunk.MetaData, data, group.NumRows)
			if err != nil {
				return errDamaged("Parquet", err)
			}
			if unpacked += size; unpacked > unpackedLimit(len(data)) {
				return errUnpacksTooFar(len(data))
			}
		}
	}
	if rows != file.NumRows() {
		return errDamaged("Parquet", "its counts of rows differ")
	}
	return checkSize(rows, int64(len(fields)))
}

// unpackedSize walks the pages of a column chunk, which must hold this many rows.
func unpackedSize(chunk *schema.ColumnMetaData, data []byte, rows int64) (size int64, err error) {
	wrong := errors.New("a page has an impossible size")
	start := cmp.Or(chunk.DictionaryPageOffset, chunk.DataPageOffset)
	if start < 0 || chunk.TotalCompressedSize < 0 || chunk.TotalCompressedSize > int64(len(data))-start {
		return 0, wrong
	}
	for pages := data[start:][:chunk.TotalCompressedSize]; len(pages) > 0; {
		var header schema.PageHeader
		r := new(thrift.CompactProtocol).NewReaderFromBytes(pages)
		if err := thrift.NewDecoder(r).Decode(&header); err != nil {
			return 0, err
		}
		pages = pages[r.BytesRead():]
		v2, values := header.DataPageHeaderV2.V, max(header.DataPageHeader.V.NumValues, header.DataPageHeaderV2.V.NumValues)
		levels := int64(v2.DefinitionLevelsByteLength) + int64(v2.RepetitionLevelsByteLength)
		if levels < 0 || levels > int64(header.CompressedPageSize) || int(header.CompressedPageSize) > len(pages) ||
			header.UncompressedPageSize < 0 || header.DictionaryPageHeader.V.NumValues/8 > header.UncompressedPageSize {
			return 0, wrong
		}
		stored := v2.IsCompressed.Valid && !v2.IsCompressed.V
		if length, _ := binary.Uvarint(pages[levels:header.CompressedPageSize]); chunk.Codec == schema.Snappy && !stored && length > uint64(header.UncompressedPageSize) {
			return 0, wrong
		}
		size, rows, pages = size+int64(header.UncompressedPageSize), rows-int64(values), pages[header.CompressedPageSize:]
	}
	if rows != 0 {
		return 0, errors.New("a column has the wrong number of values")
	}
	return size, nil
}
