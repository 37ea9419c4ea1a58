package tablefile

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/silicus-lab/silicus/stdlib/table"
)

func fuzzFormat(f *testing.F, ext string, seeds ...string) {
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	small := must(table.New(table.Ints(table.Subject, []int{1, 2}), table.Floats("x", []float64{0.5, -1}), table.Bools("b", []bool{true, false})))
	var file bytes.Buffer
	if Write(f.Context(), &file, small.From(table.Origin{Source: "s", Who: table.Simulated}), ext) == nil {
		f.Add(file.Bytes())
	}
	f.Fuzz(func(t *testing.T, data []byte) { checkAnyFile(t, data, ext) })
}

// checkAnyFile checks that bytes give an error, or a table that can be displayed and saved.
func checkAnyFile(t *testing.T, data []byte, ext string) {
	got, err := Read(t.Context(), data, "f"+ext, Options{})
	if err == nil && got.String() != "" && len(got.Names()) > 0 {
		written(t, got, ".csv")
	}
}

const messy = "sep=;\r\n# note\nTitle;\n\nsubject;\"a\"\"\";c\n1;1.234,5;'=x\n2; \"0,5\" ;\"\n\"\nTotal;1235;\n"

func FuzzCSV(f *testing.F) { fuzzFormat(f, ".csv", messy) }
func FuzzJSON(f *testing.F) {
	fuzzFormat(f, ".jsonl", `[{"a":1e999,"b":"\u00e9"},{"a":[null],"c":true}]`)
}
func FuzzXLSX(f *testing.F)    { fuzzFormat(f, ".xlsx") }
func FuzzParquet(f *testing.F) { fuzzFormat(f, ".parquet") }

// FuzzSheet changes the XML inside a workbook, which changes to the archive rarely reach.
func FuzzSheet(f *testing.F) {
	var book bytes.Buffer
	if err := Write(f.Context(), &book, must(table.New(table.Bools("a", []bool{true}))), ".xlsx"); err != nil {
		f.Fatal(err)
	}
	f.Add(`<row r="1"><c r="A1" t="str"><v>a</v></c><c r="C1" t="str"><v>1,5</v></c></row><row r="3"><c t="b"><v>1</v></c><c s="1"><v>2.5</v></c></row>`)
	f.Fuzz(func(t *testing.T, rows string) {
		file := withSheet(book.Bytes(), func([]byte) []byte { return []byte("<worksheet><sheetData>" + rows + sheetEnd) })
		checkAnyFile(t, file, ".xlsx")
	})
}

func FuzzStata(f *testing.F) {
	var seeds []string
	for _, path := range must(filepath.Glob("testdata/*.dta")) {
		seeds = append(seeds, string(must(os.ReadFile(path))))
	}
	fuzzFormat(f, ".dta", seeds...)
}

// FuzzPieces checks that where text is cut for the cores changes neither the table nor the error.
func FuzzPieces(f *testing.F) {
	f.Add([]byte(messy), uint8(3))
	f.Fuzz(func(t *testing.T, data []byte, size uint8) {
		read := func(size int) string {
			defer func(usual int) { pieceSize = usual }(pieceSize)
			pieceSize = size
			got, err := Read(t.Context(), data, "f.csv", Options{})
			if err != nil {
				return err.Error()
			}
			return dump(got)
		}
		if whole, cut := read(len(data)+1), read(int(size)+1); whole != cut {
			t.Errorf("whole: %s\nin pieces: %s", whole, cut)
		}
	})
}
