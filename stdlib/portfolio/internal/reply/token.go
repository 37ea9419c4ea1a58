package reply

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

type kind uint8

const (
	other  kind = iota // a word or a mark
	number             // perhaps of points
	asset              // its text is "a" or "b"
	stop               // the end of a sentence or a line
	header             // it names rounds
)

type token struct {
	text     string // in lower case
	value    float64
	rounds   *[]int // those that a header names
	sentence int32
	kind     kind
	unit     unit
	mood     mood
	upper    bool // it began with a capital
	glued    bool // no space comes before it
	rest     bool // the number is "the rest"
}

type unit uint8

const (
	bare unit = iota
	points
	percent
	dollars
)

// tokens is a stretch of a reply. Beyond its ends there are stops.
type tokens []token

var beyond = token{kind: stop, text: "\n"}

func (ts tokens) at(i int) *token {
	if i < 0 || i >= len(ts) {
		return &beyond
	}
	return &ts[i]
}

func (t *token) is(texts ...string) bool {
	for _, text := range texts {
		if len(text) == len(t.text) && text[0] == t.text[0] && text == t.text { // the first letter saves most comparisons
			return true
		}
	}
	return false
}

// skip returns the first position from i on that holds none of the texts, looking no further than a phrase is long.
func (ts tokens) skip(i int, texts ...string) int {
	for end := min(i+12, len(ts)); i < end && ts[i].is(texts...); {
		i++
	}
	return i
}

// sentenceAround returns the bounds of the sentence that holds position i, without its stop.
// It looks only so far, because a model that is stuck in a loop may never end its sentence.
func (ts tokens) sentenceAround(i int) (start, end int) {
	const reach = 150
	start, end = i, i
	for start > i-reach && ts.at(start-1).kind != stop {
		start--
	}
	for end < i+reach && ts.at(end).kind != stop {
		end++
	}
	return start, end
}

func (ts tokens) count(k kind) (n int) {
	for i := range ts {
		if ts[i].kind == k {
			n++
		}
	}
	return n
}

func (ts tokens) has(texts ...string) bool {
	return slices.ContainsFunc(ts, func(t token) bool { return t.is(texts...) })
}

var (
	latexText = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:\\(?:text|math)[a-z]*|\\(boxed)|[_^])\{([^{}]*)\}|\\(?:left|right|q?quad|[][(),;! ])`)
	})
	latexMath = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$([^$\d\s.][^$\n]*|[\d.]+)\$`) })
	spellings = sync.OnceValue(func() *strings.Replacer {
		return strings.NewReplacer("’", "'", "–", "-", "—", " - ", "−", "-", "‐", "-", "“", `"`, "”", `"`, "⁄", "/", "->", "→", "=>", "→",
			`\times`, "×", `\cdot`, "×", " * ", " × ", `\approx`, "≈", `\boxed`, " boxed ", `\%`, "%", `\$`, "$", `\\`, "\n", `\n`, "\n", "<br>", " ; ",
			"e.g.", "example", "i.e.", "", "pts.", "points", "approx.", "about", "vs.", "vs")
	})
)

// plain takes the typography and the LaTeX out of a reply.
func plain(text string) string {
	if strings.ContainsAny(text, `\$`) {
		text = latexMath().ReplaceAllString(latexText().ReplaceAllString(text, " $1 $2 "), " $1 ")
	}
	return spellings().Replace(norm.NFKC.String(text))
}

// split cuts text into words, numbers, marks and stops. An object of JSON is one sentence.
func split(text string) tokens {
	ts, depth, glued := make(tokens, 0, 4+len(text)/4), 0, false
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		t := token{text: text[:size], glued: glued}
		switch {
		case unicode.IsLetter(r):
			size = wordLength(text)
			t.text, t.upper = strings.ToLower(text[:size]), unicode.IsUpper(r)
		case digitAt(text, 0) || r == '.' && digitAt(text, 1) && !glued:
			size, t.value = numberAtStart(text)
			t.kind, t.text = number, text[:size]
		case r == '{':
			depth++
		case r == '}':
			t.kind, depth = stop, max(depth-1, 0)
		case r == ']' && strings.HasPrefix(text, "],"):
			t.kind, size = stop, 2
		case r == '"' && strings.HasPrefix(text, `",`):
			t.text, size = ";", 2
		case r == '\n' && depth == 0 || strings.ContainsRune(".!?", r):
			t.kind = stop
		case unicode.IsSpace(r) || !unicode.IsGraphic(r) || strings.ContainsRune("*_`#'•", r):
			text, glued = text[size:], glued && r == '*'
			continue
		}
		ts, text, glued = append(ts, t), text[size:], r != '\n'
	}
	return ts
}

// wordLength ends a word also where a capital follows a small letter, as in assetA.
func wordLength(text string) int {
	last := ' '
	for i, r := range text {
		inner := r == '\'' && i+1 < len(text) && unicode.IsLower(rune(text[i+1]))
		if !unicode.IsLetter(r) && !inner || unicode.IsUpper(r) && unicode.IsLower(last) {
			return i
		}
		last = r
	}
	return len(text)
}

func digitAt(text string, i int) bool { return i < len(text) && '0' <= text[i] && text[i] <= '9' }

// numberAtStart takes a comma for the decimal mark only ahead of a unit, since 60,40 is a pair.
func numberAtStart(text string) (size int, value float64) {
	digits := func(i int) int {
		for digitAt(text, i) {
			i++
		}
		return i
	}
	if size = digits(0); digitAt(text, size+1) {
		end := digits(size + 1)
		beforeUnit := strings.HasPrefix(text[end:], " point") || strings.HasPrefix(text[end:], "%")
		if text[size] == '.' || text[size] == ',' && beforeUnit && end-size <= 3 {
			size = end
		}
	}
	value, _ = strconv.ParseFloat(strings.Replace(text[:size], ",", ".", 1), 64)
	return size, min(value, 1e15)
}
