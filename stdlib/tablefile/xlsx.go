package tablefile

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/silicus-lab/silicus/internal/suggest"
	"github.com/silicus-lab/silicus/stdlib/work"
)

// The sheets of a saved table. Rows of the second that start with metadataKey hold its metadata.
const (
	dataSheet   = "data"
	originSheet = "origin"
	metadataKey = "silicus"
)

// readXLSX turns one sheet into CSV, so that a sheet and its export are read by the same rules.
func readXLSX(ctx context.Context, data []byte, o Options) (contents, error) {
	book, rows, err := openBook(data)
	if err != nil {
		return contents{}, err
	}
	defer book.Close()
	saved, err := bookMetadata(ctx, book)
	if err != nil {
		return contents{}, err
	}
	sheets := book.GetSheetList()
	if saved != nil {
		sheets = slices.DeleteFunc(sheets, func(name string) bool { return name == originSheet })
	}
	sheet, err := chooseSheet(ctx, book, sheets, o.Sheet)
	if err != nil {
		return contents{}, err
	}
	g := grid{options: o, sheet: true}
	if saved != nil && sheet != dataSheet && slices.Contains(sheets, dataSheet) {
		saved = nil // a sheet that the user added
	}
	if saved != nil {
		g.kinds = saved.Kinds
	}
	if g.text, err = sheetAsCSV(ctx, book, sheet, saved, len(data), rows); err != nil {
		return contents{}, err
	}
	g.layout = layoutWith(g.text, ',', 0)
	found, err := g.read(work.WithProgress(ctx, nil))
	found.metadata = saved
	return found, err
}

// openBook also returns about how many rows the longest sheet has.
func openBook(data []byte) (book *excelize.File, rows int, err error) {
	if bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")) {
		return nil, 0, errors.New("the workbook has a password or is in the old .xls format; save it as a plain .xlsx")
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, 0, errDamaged("xlsx", err)
	}
	// Package zip holds each member to the size that it declares.
	limit, size := unpackedLimit(len(data)), uint64(0)
	for _, member := range archive.File {
		if size += min(member.UncompressedSize64, MaxBytes+1); size > uint64(limit) {
			return nil, 0, errUnpacksTooFar(len(data))
		}
	}
	book, err = excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: limit, UnzipXMLSizeLimit: limit})
	if err != nil {
		return nil, 0, errDamaged("xlsx", err)
	}
	// excelize reads a sheet that breaks off as if it ended there.
	sheetPart := regexp.MustCompile(`^xl/worksheets/[^/]*\.xml$`)
	for name, part := range book.Pkg.Range {
		text, _ := part.([]byte)
		if !sheetPart.MatchString(fmt.Sprint(name)) {
			continue
		}
		n := bytes.Count(text, []byte("row>"))
		if rows = max(rows, n); n > 0 && !bytes.HasSuffix(bytes.TrimSpace(text), []byte("worksheet>")) {
			return nil, 0, errors.Join(errDamaged("xlsx", "a sheet breaks off"), book.Close())
		}
	}
	return book, rows, nil
}

// eachRow calls visit with every row of a sheet, blank ones too, until it returns false.
func eachRow(ctx context.Context, book *excelize.File, sheet string, raw bool, visit func(cells []string) bool) error {
	rows, err := book.Rows(sheet)
	if err != nil {
		return errDamaged("xlsx", err)
	}
	for ctx.Err() == nil && rows.Next() {
		cells, err := rows.Columns(excelize.Options{RawCellValue: raw})
		if err != nil {
			return errors.Join(errDamaged("xlsx", err), rows.Close())
		}
		if !visit(cells) {
			break
		}
	}
	return errors.Join(context.Cause(ctx), rows.Close())
}

// firstRows returns a sheet's first rows with content.
func firstRows(ctx context.Context, book *excelize.File, sheet string, raw bool) (rows [][]string, err error) {
	err = eachRow(ctx, book, sheet, raw, func(cells []string) bool {
		if len(cells) > 0 {
			rows = append(rows, cells)
		}
		return len(rows) < headRows
	})
	return rows, err
}

func bookMetadata(ctx context.Context, book *excelize.File) (*metadata, error) {
	if !slices.Contains(book.GetSheetList(), originSheet) {
		return nil, nil
	}
	var text strings.Builder
	err := eachRow(ctx, book, originSheet, true, func(cells []string) bool {
		if len(cells) == 2 && cells[0] == metadataKey {
			text.WriteString(cells[1])
		}
		return true
	})
	if err != nil || text.Len() == 0 {
		return nil, err
	}
	return decodeMetadata(text.String())
}

// chooseSheet returns the wanted sheet, or else the one visible sheet that looks most like data.
func chooseSheet(ctx context.Context, book *excelize.File, sheets []string, wanted string) (string, error) {
	if wanted != "" {
		if i := slices.IndexFunc(sheets, func(name string) bool { return strings.EqualFold(name, wanted) }); i >= 0 {
			return sheets[i], nil
		}
		return "", suggest.Unknown("sheet", wanted, sheets)
	}
	if len(sheets) == 1 {
		return sheets[0], nil
	}
	var best []string
	bestRank := 1
	for _, sheet := range sheets {
		rows, err := firstRows(ctx, book, sheet, true)
		if visible, _ := book.GetSheetVisible(sheet); !visible || err != nil { // a chart has no rows
			continue
		}
		rank := min(len(rows), 1)
		for _, row := range rows[rank:] {
			cells, numbers := record{cells: row}.filled()
			rank = max(rank, min(cells, 2)+min(numbers, 1))
		}
		if rank > bestRank {
			best, bestRank = nil, rank
		}
		if rank == bestRank {
			best = append(best, sheet)
		}
	}
	switch {
	case ctx.Err() != nil:
		return "", context.Cause(ctx)
	case len(best) == 0:
		return "", errEmpty
	case len(best) > 1:
		return "", fmt.Errorf("the sheets %s all hold data; name one, as in sheet(%q)", strings.Join(best, ", "), best[0])
	}
	return best[0], nil
}

// cellReaders returns, for each column of truth values or dates, what turns its stored numbers into text.
// The columns are told by how their first cells are displayed.
func cellReaders(ctx context.Context, book *excelize.File, sheet string) (map[int]func(float64) string, error) {
	stored, err1 := firstRows(ctx, book, sheet, true)
	shown, err2 := firstRows(ctx, book, sheet, false)
	properties, err3 := book.GetWorkbookProps()
	from1904 := properties.Date1904 != nil && *properties.Date1904
	date := regexp.MustCompile(`\d[-/.]\d+[-/.]\d|\d:\d\d|\d[- ][A-Z][a-z]{2}\b|^[A-Z][a-z]{2,}[- ]\d`)
	readers := map[int]func(float64) string{}
	for r := 1; r < min(len(stored), len(shown)); r++ {
		for i, cell := range shown[r][:min(len(shown[r]), len(stored[r]))] {
			switch {
			case cell == stored[r][i]:
			case cell == "TRUE" || cell == "FALSE":
				readers[i] = truthOrNumber
			case date.MatchString(cell):
				readers[i] = func(v float64) string {
					at, err := excelize.ExcelDateToTime(v, from1904)
					if err != nil || v < 1 {
						return time.Time{}.Add(time.Duration(v * 24 * float64(time.Hour))).Round(time.Second).Format(time.TimeOnly)
					}
					return timeText(at)
				}
			}
		}
	}
	return readers, errors.Join(err1, err2, err3)
}

func truthOrNumber(v float64) string {
	if v == 0 || v == 1 {
		return strconv.FormatBool(v == 1)
	}
	return strconv.FormatFloat(v, 'g', -1, 64)
}

// timeText spells a moment, in any format, so that text order is time order.
func timeText(at time.Time) string {
	return strings.TrimSuffix(at.UTC().Format("2006-01-02 15:04:05.999999999"), " 00:00:00")
}

func sheetAsCSV(ctx context.Context, book *excelize.File, sheet string, saved *metadata, fileSize, rows int) ([]byte, error) {
	readers, err := cellReaders(ctx, book, sheet)
	if err != nil {
		return nil, err
	}
	var text []byte
	var tooLarge error
	number, width := 0, 0
	endRow := func(blank bool) {
		if number++; blank && saved != nil && number <= saved.KeptRows {
			text = append(text, `""`...)
		}
		text = append(text, '\n')
	}
	err = eachRow(ctx, book, sheet, true, func(cells []string) bool {
		for i, cell := range cells {
			if int64(len(text)) > unpackedLimit(fileSize) { // many cells may share one long text
				tooLarge = errUnpacksTooFar(fileSize)
				return false
			}
			if read := readers[i]; read != nil && width > 0 {
				if v, err := strconv.ParseFloat(cell, 64); err == nil {
					cell = read(v)
				}
			}
			if i > 0 {
				text = append(text, ',')
			}
			if strings.ContainsAny(cell, "\",\r\n") || saved != nil && (strings.TrimSpace(cell) != cell || strings.HasPrefix(cell, "#")) {
				cell = quoted(cell)
			}
			text = append(text, cell...)
		}
		endRow(len(cells) == 0)
		width = max(width, len(cells))
		work.Report(ctx, number, max(number, rows))
		tooLarge = checkSize(int64(number), int64(width))
		return tooLarge == nil
	})
	for saved != nil && number < min(saved.KeptRows, excelize.TotalRows) {
		endRow(true)
	}
	return text, errors.Join(err, tooLarge)
}
