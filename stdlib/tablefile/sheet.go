package tablefile

import (
	"context"
	"errors"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/silicus-lab/silicus/stdlib/work"
)

func sheetAsCSV(ctx context.Context, book *excelize.File, sheet string, saved *metadata, fileSize, rows int) ([]byte, error) {
	types, err := newCellTypes(book, sheet)
	if err != nil {
		return nil, errDamaged("xlsx", err)
	}
	defer types.shown.Close()
	var text []byte
	var tooLarge error
	number, width := 0, 0
	endRow := func(blank bool) {
		if number++; blank && saved != nil && number <= saved.KeptRows {
			text = append(text, `""`...)
		}
		text = append(text, '\n')
	}
	err = eachRow(ctx, book, sheet, func(cells []string) bool {
		types.spell(cells)
		for i, cell := range cells {
			if int64(len(text)) > unpackedLimit(fileSize) { // many cells may share one long text
				tooLarge = errUnpacksTooFar(fileSize)
				return false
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

// A cellTypes finds a sheet's dates and truth values. Both are stored as numbers, and show in how they are displayed.
// Reading that doubles the work, so in a workbook with no format for dates it stops after the first rows.
type cellTypes struct {
	shown              *excelize.Rows
	date               *regexp.Regexp
	hasDates, from1904 bool
	rows               int
	truths             map[int]bool // by column
}

func newCellTypes(book *excelize.File, sheet string) (*cellTypes, error) {
	properties, err := book.GetWorkbookProps()
	if err != nil {
		return nil, err
	}
	c := &cellTypes{
		date:     regexp.MustCompile(`\d[-/.]\d+[-/.]\d|\d:\d\d|\d[-. ]+[A-Z][a-z]{2}|^[A-Z][a-z]{2,}[- ]\d|^\d+[-/]\d+$`),
		from1904: properties.Date1904 != nil && *properties.Date1904,
		truths:   map[int]bool{},
	}
	const firstDateFormat = 14
	for i := 0; !c.hasDates; i++ {
		style, err := book.GetStyle(i)
		if err != nil {
			break
		}
		c.hasDates = style.NumFmt >= firstDateFormat || style.CustomNumFmt != nil && strings.ContainsAny(*style.CustomNumFmt, "dmyhDMYH")
	}
	c.shown, err = book.Rows(sheet)
	return c, err
}

// spell replaces the dates and truth values among the next row's cells with text.
func (c *cellTypes) spell(cells []string) {
	var shown []string
	if (c.hasDates || c.rows < headRows) && c.shown.Next() {
		shown, _ = c.shown.Columns() // reading the stored values has met any error
	}
	c.rows += min(len(cells), 1)
	for i, cell := range cells {
		if i < len(shown) {
			c.truths[i] = shown[i] == "TRUE" || shown[i] == "FALSE" || c.truths[i] && cell == ""
			if shown[i] != cell && c.hasDates && c.date.MatchString(shown[i]) {
				cells[i] = c.dateText(cell)
			}
		}
		if (cell == "0" || cell == "1") && c.truths[i] {
			cells[i] = strconv.FormatBool(cell == "1")
		}
	}
}

func (c *cellTypes) dateText(cell string) string {
	const lastDay = 2958465 // the end of the year 9999
	days, err := strconv.ParseFloat(cell, 64)
	if err != nil || days < 0 || days > lastDay {
		return cell
	}
	if days < 1 {
		return time.Time{}.Add(time.Duration(days * 24 * float64(time.Hour))).Round(time.Second).Format(time.TimeOnly)
	}
	at, _ := excelize.ExcelDateToTime(days, c.from1904)
	return timeText(at)
}

// timeText spells a moment, in any format, so that text order is time order.
func timeText(at time.Time) string {
	return strings.TrimSuffix(at.UTC().Format("2006-01-02 15:04:05.999999999"), " 00:00:00")
}
