package tablefile

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/silicus-lab/silicus/stdlib/table"
)

const maxWhole = 1 << 53 // beyond it a float64 drops digits, so longer ids stay text

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19}

// scanNumber reads the plain number that starts at data[i], such as -12.5 or 1e-9, and returns where it ends.
// It returns end -1 if there is none. A leading zero, as in 007, marks an id and no number.
func scanNumber(data []byte, i int, mark byte) (v float64, end int, fraction bool) {
	start, sign := i, 1.0
	if i < len(data) && data[i] == '-' {
		i, sign = i+1, -1
	}
	var mantissa uint64
	first := i
	for ; i < len(data) && data[i]-'0' <= 9; i++ {
		mantissa = mantissa*10 + uint64(data[i]-'0')
	}
	digits, decimals, point := i-first, 0, i
	if digits > 1 && data[first] == '0' {
		return 0, -1, false
	}
	if fraction = i < len(data) && data[i] == mark; fraction {
		for i++; i < len(data) && data[i]-'0' <= 9; i++ {
			mantissa = mantissa*10 + uint64(data[i]-'0')
		}
		decimals = i - point - 1
	}
	exponent := i < len(data) && data[i]|0x20 == 'e'
	switch digits += decimals; {
	case digits == 0:
		return 0, -1, false
	case !exponent && digits <= 19 && mantissa <= maxWhole:
		// Both operands are exact, so the quotient is correctly rounded.
		return sign * float64(mantissa) / powersOfTen[decimals], i, fraction
	case !exponent && !fraction:
		return 0, -1, false
	case exponent:
		for i++; i < len(data) && (data[i]-'0' <= 9 || data[i] == '-' || data[i] == '+'); {
			i++
		}
	}
	var space [32]byte
	text := append(space[:0], data[start:i]...)
	if fraction {
		text[point-start] = '.'
	}
	v, err := strconv.ParseFloat(string(text), 64)
	if err != nil {
		return 0, -1, false
	}
	return v, i, true
}

// readNumber reads a whole cell as people type numbers, with this decimal mark: also 1,234.5, +3, −2 and inf.
func readNumber(cell string, mark byte) (v float64, fraction, ok bool) {
	sign := 1.0
	if rest, cut := strings.CutPrefix(cell, "−"); cut {
		cell, sign = rest, -1
	} else if rest, cut := strings.CutPrefix(cell, "-"); cut {
		cell, sign = rest, -1
	} else {
		cell = strings.TrimPrefix(cell, "+")
	}
	if strings.EqualFold(cell, "inf") || strings.EqualFold(cell, "infinity") {
		return math.Inf(int(sign)), true, true
	}
	if cell == "" || cell[0]-'0' > 9 && cell[0] != mark {
		return 0, false, false
	}
	cell = ungrouped(cell, mark)
	v, end, fraction := scanNumber([]byte(cell), 0, mark)
	return sign * v, fraction, end == len(cell)
}

// ungrouped removes the marks between thousands, if they are all in their places.
func ungrouped(cell string, mark byte) string {
	whole, _, _ := strings.Cut(cell, string(rune(mark)))
	lead := len(whole) - len(strings.TrimLeft(whole, "0123456789"))
	for _, between := range []string{",", ".", " ", "\u00a0", "\u202f", "'", "’"} {
		if lead >= 1 && lead <= 3 && cell[0] != '0' && strings.HasPrefix(whole[lead:], between) {
			groups := strings.Split(whole, between)
			if !slices.ContainsFunc(groups[1:], func(g string) bool { return len(g) != 3 || strings.Trim(g, "0123456789") != "" }) {
				return strings.Join(groups, "") + cell[len(whole):]
			}
		}
	}
	return cell
}

// isMissing reports whether a cell among numbers or truth values stands for none. Among text it is text.
func isMissing(cell string) bool {
	return len(cell) <= 4 && slices.ContainsFunc([]string{"", ".", "NA", "N/A", "NaN", "#N/A", "<NA>", "null", "None"}, func(word string) bool { return strings.EqualFold(cell, word) })
}

// A reading is a text column's distinct values as numbers or truth values.
type reading struct {
	kind   table.Kind
	values []float64
	marked bool // some value has a point or a comma
}

// readLevels reads every level with one decimal mark. It returns nil if any is something else.
func readLevels(levels []string, mark byte) *reading {
	r := &reading{kind: table.Int}
	var numbers, truths bool
	for _, level := range levels {
		level = strings.TrimSpace(level)
		v, fraction, ok := readNumber(level, mark)
		switch {
		case ok:
			numbers, r.marked = true, r.marked || strings.ContainsAny(level, ".,")
			if fraction {
				r.kind = table.Float
			}
		case isMissing(level):
			v = math.NaN()
		case strings.EqualFold(level, "true"):
			v, truths, r.kind = 1, true, table.Bool
		case strings.EqualFold(level, "false"):
			v, truths, r.kind = 0, true, table.Bool
		default:
			return nil
		}
		if r.values = append(r.values, v); numbers && truths {
			return nil
		}
	}
	return r
}

// A typing is what a column of cells can be read as, with a decimal point and with a decimal comma.
type typing struct{ point, comma *reading }

func typingOf(levels []string) typing {
	t := typing{point: readLevels(levels, '.')}
	if t.point == nil || t.point.marked {
		t.comma = readLevels(levels, ',')
	}
	return t
}

// evidence is what a file's numbers have shown of its decimal mark.
type evidence struct{ point, comma bool }

func (e *evidence) add(t typing) {
	e.point = e.point || t.point != nil && t.point.marked && t.comma == nil
	e.comma = e.comma || t.comma != nil && t.point == nil
}

// choose returns the reading of a column, or nil for text. Values such as 1,234 and 1.234 can be
// read both ways; the rest of the file decides, and if it cannot, the result is ambiguous.
func (t typing) choose(e evidence, separator byte) (r *reading, ambiguous bool) {
	switch {
	case t.point == nil:
		return t.comma, false
	case t.comma == nil || e.point && !e.comma:
		return t.point, false
	case e.comma && !e.point && (t.comma.kind == table.Float || separator == ';'):
		return t.comma, false
	}
	return t.point, t.point.kind != table.Float || e.comma || separator == ';'
}

func (r *reading) column(name string, codes []int32) table.Column {
	values := make([]float64, len(codes))
	for row, code := range codes {
		values[row] = r.values[code]
	}
	return table.Numbers(name, r.kind, values)
}

// identity returns an arm, a source or a subject in the form in which equal ones compare equal:
// subjects as whole numbers where they all are, and text with its accents composed.
func identity(c table.Column) table.Column {
	if c.Name == table.Subject && c.Kind() != table.Text {
		values, _ := c.Floats()
		if c.Kind() == table.Float && !slices.ContainsFunc(values, notWhole) {
			return table.Numbers(c.Name, table.Int, values)
		}
		return c
	}
	return recode(c.AsText(), norm.NFC.String)
}

func notWhole(v float64) bool { return v-math.Floor(v) > 0 || math.Abs(v) > maxWhole }

// strayNote explains why a column that is nearly all numbers is text. It returns "" for other columns.
func strayNote(c table.Column, place func(row int) string) string {
	levels, codes := c.Levels()
	const look = 1000
	numbers, stray := 0, -1
	known := make([]bool, len(levels))
	for row, code := range codes {
		if !known[code] {
			known[code] = typingOf(levels[code:code+1]) != typing{}
		}
		switch {
		case known[code] && levels[code] != "":
			numbers++
		case !known[code] && stray < 0:
			stray = row
		}
		if stray >= 0 && row >= look || row == len(codes)-1 {
			if stray >= 0 && 5*numbers >= 4*(row+1) {
				return fmt.Sprintf("Column %s is text, because %s holds %.40q.", c.Name, place(stray), c.Text(stray))
			}
			break
		}
	}
	return ""
}

// In delimited text, an apostrophe before a cell marks it as text, as it does in a spreadsheet. It is written
// before what would run as a formula, and before text that would otherwise come back as a different number or as missing.

func isFormula(text string) bool {
	trimmed := strings.TrimSpace(text)
	if _, end, _ := scanNumber([]byte(text), 0, '.'); trimmed == "" || end == len(text) {
		return false
	}
	return strings.IndexAny(trimmed, "=+-@＝＋－＠") == 0 || text[0] == '\t' || text[0] == '\r'
}

// isMarked reports whether a cell starts with an apostrophe that is not part of its text.
func isMarked(cell string) bool {
	bare := strings.TrimLeft(cell, "'")
	return len(bare) < len(cell) && bare != "" && (isFormula(bare) || typingOf([]string{bare}) != typing{})
}

func unmarked(cell string) string {
	if isMarked(cell) {
		return cell[1:]
	}
	return cell
}

func marked(text string) string {
	if isFormula(text) || isMarked(text) {
		return "'" + text
	}
	return text
}
