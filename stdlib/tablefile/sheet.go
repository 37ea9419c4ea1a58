package tablefile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"html"
	"io"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	parser "github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/xml"

	"github.com/silicus-lab/silicus/stdlib/work"
)

// The size of a sheet, in Excel.
const (
	sheetRows      = 1 << 20
	cellCharacters = 32_767
)

// walkXML visits the attributes and the end of each element of a sheet or a table of strings, by their local names.
// At the end of a cell or a string, text is its value. It uses a bare lexer because encoding/xml is too slow for a large sheet.
func walkXML(ctx context.Context, data []byte, root string, attribute func(element, name, value []byte), end func(element, text []byte, offset int) error) error {
	if !utf8.Valid(data) {
		return errDamaged("xlsx", "a sheet is not UTF-8")
	}
	local := func(name []byte) []byte { return name[bytes.IndexByte(name, ':')+1:] }
	input := parser.NewInputBytes(data)
	var element, text []byte
	var inValue, inPhonetics bool
	for lexer, count := xml.NewLexer(input), 0; ; count++ {
		switch token, _ := lexer.Next(); token {
		case xml.StartTagToken:
			element = local(lexer.Text())
			inValue, inPhonetics = string(element) == "v" || string(element) == "t", inPhonetics || string(element) == "rPh"
			if string(element) == "c" || string(element) == "si" {
				text = text[:0]
			}
		case xml.AttributeToken:
			if quoted := lexer.AttrVal(); len(quoted) >= 2 {
				attribute(element, lexer.Text(), quoted[1:len(quoted)-1])
			}
		case xml.TextToken, xml.CDATAToken:
			if inValue && !inPhonetics {
				text = appendXMLText(text, lexer.Text(), token == xml.TextToken)
			}
		case xml.EndTagToken, xml.StartTagCloseVoidToken:
			if token == xml.EndTagToken {
				element = local(lexer.Text())
			}
			inValue, inPhonetics = false, inPhonetics && string(element) != "rPh"
			if err := end(element, text, input.Offset()); err != nil || string(element) == root {
				return err
			}
		case xml.ErrorToken:
			return errDamaged("xlsx", "a sheet breaks off")
		}
		if count%(1<<16) == 0 && ctx.Err() != nil {
			return context.Cause(ctx)
		}
	}
}

func appendXMLText(text, raw []byte, escaped bool) []byte {
	if bytes.IndexByte(raw, '\r') >= 0 { // XML reads any line end as LF
		raw = bytes.ReplaceAll(bytes.ReplaceAll(raw, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	if escaped && bytes.IndexByte(raw, '&') >= 0 {
		return append(text, html.UnescapeString(string(raw))...)
	}
	return append(text, raw...)
}

// withoutEscapes replaces each _xHHHH_ with its character.
func withoutEscapes(text string) string {
	var b strings.Builder
	for i := strings.Index(text, "_x"); i >= 0 && i+7 <= len(text); i = strings.Index(text, "_x") {
		if code, err := strconv.ParseUint(text[i+2:i+6], 16, 16); err == nil && text[i+6] == '_' {
			b.WriteString(text[:i] + string(rune(code)))
			text = text[i+7:]
		} else {
			b.WriteString(text[:i+2])
			text = text[i+2:]
		}
	}
	return b.String() + text
}

// eachRow calls visit with the number and the cells of each row with content, until it returns an error.
// The error io.EOF only stops it. The cells are reused.
func (b *workbook) eachRow(ctx context.Context, s *sheet, visit func(number int, cells []string) error) (err error) {
	if s.xml == nil {
		if s.xml, err = b.unpack(ctx, s.part); err != nil {
			return err
		}
	}
	var cells []string
	var kind []byte
	last, number, column, style := 0, 1, 0, 0
	err = walkXML(ctx, s.xml, "sheetData", func(element, name, value []byte) {
		switch {
		case len(name) != 1:
		case name[0] == 'r' && string(element) == "row":
			number, _ = strconv.Atoi(string(value))
		case string(element) != "c":
		case name[0] == 'r':
			column = columnIndex(value)
		case name[0] == 't':
			kind = value
		case name[0] == 's':
			style, _ = strconv.Atoi(string(value))
		}
	}, func(element, text []byte, offset int) (err error) {
		switch string(element) {
		case "c":
			var cell string
			if column < len(cells) || column >= MaxColumns {
				return errDamaged("xlsx", "a cell is out of place")
			}
			if cell, err = b.cellText(kind, style, text); cell != "" {
				if s.unclear == "" && len(kind) > 0 && kind[0] != 'n' && mayBeThousands(cell) {
					s.unclear = fmt.Sprintf("%s in cell %s%d", cell, columnLetters(column), number)
				}
				cells = append(append(cells, make([]string, column-len(cells))...), cell)
			}
			column, kind, style = column+1, nil, 0
		case "row":
			if number <= last || number > sheetRows {
				return errDamaged("xlsx", "a row is out of place")
			}
			if work.Report(ctx, offset, len(s.xml)); len(cells) > 0 {
				err = visit(number, cells)
			}
			cells, last, number, column = cells[:0], number, number+1, 0
		}
		return err
	})
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// mayBeThousands reports whether text such as 1.000 is one number with a decimal point and another with a decimal comma.
func mayBeThousands(text string) bool {
	if text = strings.TrimSpace(text); len(text) < len("1.000") || text[len(text)-4] != '.' {
		return false
	}
	t := typingOf([]string{text})
	return t.point != nil && t.comma != nil
}

// columnIndex returns the column, from 0, of a place such as AB12.
func columnIndex(place []byte) int {
	n := 0
	for i := 0; i < min(len(place), 4) && place[i] >= 'A'; i++ {
		n = 26*n + int(place[i]&0x1f)
	}
	return n - 1
}

func columnLetters(index int) string {
	if index < 0 {
		return ""
	}
	return columnLetters(index/26-1) + string(rune('A'+index%26))
}

func (b *workbook) cellText(kind []byte, style int, stored []byte) (string, error) {
	if len(stored) == 0 {
		return "", nil
	}
	switch text := string(stored); string(kind) {
	case "s":
		i, err := strconv.Atoi(strings.TrimSpace(text))
		if err != nil || i < 0 || i >= len(b.strings) {
			return "", errDamaged("xlsx", "a cell's text is missing")
		}
		return b.strings[i], nil
	case "b":
		return strconv.FormatBool(text == "1" || text == "true"), nil
	case "", "n":
		if style >= 0 && style < len(b.dates) && b.dates[style] {
			return b.dateText(text), nil
		}
		return text, nil
	default:
		return withoutEscapes(text), nil
	}
}

func (b *workbook) dateText(serial string) string {
	const lastDay = 2958465 // the end of the year 9999
	days, err := strconv.ParseFloat(serial, 64)
	if err != nil || math.IsNaN(days) || days < 0 || days > lastDay {
		return serial
	}
	start := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	if b.from1904 {
		start = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	} else if days < 61 { // Excel counts a 29 February 1900
		start = start.AddDate(0, 0, 1)
	}
	at := time.UnixMilli(start.UnixMilli() + int64(math.Round(days*86_400_000))).UTC()
	if days < 1 {
		return at.Format("15:04:05.999")
	}
	return timeText(at)
}

// timeText spells a moment, in any format, so that text order is time order.
func timeText(at time.Time) string {
	return strings.TrimSuffix(at.UTC().Format("2006-01-02 15:04:05.999999999"), " 00:00:00")
}
