package tablefile

import (
	"archive/zip"
	"bytes"
	"io"
	"testing"

	"github.com/silicus-lab/silicus/stdlib/table"
)

// withSheet returns a workbook whose first sheet has been changed.
func withSheet(book []byte, change func(xml []byte) []byte) []byte {
	var changed bytes.Buffer
	archive := zip.NewWriter(&changed)
	for _, member := range must(zip.NewReader(bytes.NewReader(book), int64(len(book)))).File {
		text := must(io.ReadAll(must(member.Open())))
		if member.Name == "xl/worksheets/sheet1.xml" {
			text = change(text)
		}
		must(must(archive.CreateHeader(&zip.FileHeader{Name: member.Name})).Write(text))
	}
	archive.Close()
	return changed.Bytes()
}

func TestSheetsAsOtherProgramsWriteThem(t *testing.T) {
	const rows = `<x:row><x:c t="str"><x:f>A9</x:f><x:v>a</x:v></x:c><x:c/><x:c r='C1' t="inlineStr"><x:is><x:t>b</x:t></x:is></x:c></x:row><x:row r="2"/><!-- <row> -->
		<x:row r="5"><x:c r="A5"><x:f>1+1</x:f><x:v>2</x:v></x:c><x:c r="C5" t="inlineStr"><x:is>
		<x:r><x:rPr><x:b/></x:rPr><x:t>R&amp;D_x000D_</x:t></x:r><x:r><x:t><![CDATA[&lt;]]></x:t></x:r><x:rPh><x:t>sound</x:t></x:rPh></x:is></x:c></x:row>`
	file := withSheet(written(t, must(table.New(table.Ints("a", []int{1}))), ".xlsx"), func([]byte) []byte {
		return []byte("<x:worksheet><x:sheetData>" + rows + "</x:sheetData></x:worksheet>")
	})
	if got, err := Read(t.Context(), file, "f.xlsx", Options{}); err != nil || dump(got) != `a=[2] b=["R&D\r&lt;"]` {
		t.Error(got, err)
	}
	for index, letters := range map[int]string{0: "A", 25: "Z", 26: "AA", 702: "AAA", MaxColumns - 1: "XFD"} {
		if columnLetters(index) != letters || columnIndex([]byte(letters+"12")) != index {
			t.Errorf("column %d is %s", index, columnLetters(index))
		}
	}
}

func TestASheetThatBreaksOffIsRefused(t *testing.T) {
	cut := withSheet(written(t, study(), ".xlsx"), func(xml []byte) []byte {
		before, _, _ := bytes.Cut(xml, []byte(`<row r="7">`))
		return before
	})
	_, err := Read(t.Context(), cut, "f.xlsx", Options{})
	wantError(t, err, "cut short")
}

func TestSharedStringsAndHiddenSheets(t *testing.T) {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for name, text := range map[string]string{
		"_rels/.rels":     `<Relationships><Relationship Type="x/officeDocument" Target="/xl/workbook.xml"/></Relationships>`,
		"xl/workbook.xml": `<workbook xmlns:r="r"><sheets><sheet name="Old" state="hidden" r:id="1"/><sheet name="Chart" r:id="2"/><sheet name="New" r:id="3"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="1" Type="x/worksheet" Target="old.xml"/><Relationship Id="2" Type="x/chartsheet" Target="chart.xml"/>
			<Relationship Id="3" Type="x/worksheet" Target="new.xml"/><Relationship Id="4" Type="x/sharedStrings" Target="SharedStrings.xml"/></Relationships>`,
		"xl/sharedStrings.xml": `<sst><si><t>name</t></si><si><t/></si><si><r><t>A</t></r><r><t>nn</t></r></si></sst>`,
		"xl/new.xml":           `<worksheet><sheetData><row><c t="s"><v>0</v></c></row><row><c t="s"><v>2</v></c></row></sheetData></worksheet>`,
	} {
		must(io.WriteString(must(archive.Create(name)), text))
	}
	archive.Close()
	if got, err := Read(t.Context(), file.Bytes(), "f.xlsx", Options{}); err != nil || dump(got) != `name=["Ann"]` {
		t.Error(got, err)
	}
}
