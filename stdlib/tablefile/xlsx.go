package tablefile

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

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

// eachRow calls visit with the stored values of every row of a sheet, blank ones too, until it returns false.
func eachRow(ctx context.Context, book *excelize.File, sheet string, visit func(cells []string) bool) error {
	rows, err := book.Rows(sheet)
	if err != nil {
		return errDamaged("xlsx", err)
	}
	for ctx.Err() == nil && rows.Next() {
		cells, err := rows.Columns(excelize.Options{RawCellValue: true})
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
func firstRows(ctx context.Context, book *excelize.File, sheet string) (rows [][]string, err error) {
	err = eachRow(ctx, book, sheet, func(cells []string) bool {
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
	err := eachRow(ctx, book, originSheet, func(cells []string) bool {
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
		rows, err := firstRows(ctx, book, sheet)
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
