package boundary

import (
	"fmt"
	"io"
	"log"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/silicus-lab/silicus/kernel/engine/box"
)

// addPrinting replaces packages fmt and log. A box formats itself, but fmt looks at an operand's own
// type for %T, %p and *, and to space the operands of Print.
func addPrinting(table map[string]any) {
	for suffix, sprint := range map[string]func(...any) string{"": sprint, "ln": sprintln} {
		table["fmt.Sprint"+suffix] = sprint
		table["fmt.Print"+suffix] = func(a ...any) (int, error) { return io.WriteString(os.Stdout, sprint(a...)) }
		table["fmt.Fprint"+suffix] = func(w io.Writer, a ...any) (int, error) { return w.Write([]byte(sprint(a...))) }
		table["fmt.Append"+suffix] = func(b []byte, a ...any) []byte { return append(b, sprint(a...)...) }
		for name, then := range logEndings {
			table["log."+name+suffix] = func(a ...any) { logText(log.Default(), sprint(a...), then) }
			table["log.Logger."+name+suffix] = func(l *log.Logger, a ...any) { logText(l, sprint(a...), then) }
		}
	}
	table["fmt.Sprintf"] = sprintf
	table["fmt.Printf"] = func(format string, a ...any) (int, error) { return io.WriteString(os.Stdout, sprintf(format, a...)) }
	table["fmt.Fprintf"] = func(w io.Writer, format string, a ...any) (int, error) { return w.Write([]byte(sprintf(format, a...))) }
	table["fmt.Appendf"] = func(b []byte, format string, a ...any) []byte { return append(b, sprintf(format, a...)...) }
	table["fmt.Errorf"] = func(format string, a ...any) error {
		format, a = prepareFormat(format, a)
		return fmt.Errorf(format, a...)
	}
	for name, then := range logEndings {
		table["log."+name+"f"] = func(format string, a ...any) { logText(log.Default(), sprintf(format, a...), then) }
		table["log.Logger."+name+"f"] = func(l *log.Logger, format string, a ...any) { logText(l, sprintf(format, a...), then) }
	}
}

var logEndings = map[string]func(string){
	"Print": func(string) {},
	"Panic": func(text string) { panic(text) },
	"Fatal": func(string) { exit(1) },
}

func logText(l *log.Logger, text string, then func(string)) {
	l.Print(text)
	then(text)
}

// A container is a compiled slice, array or map of interfaces, which may hold boxes.
type container struct{ value any }

func (c container) Format(f fmt.State, verb rune) { box.Format(f, verb, c.value) }

// Printable returns x, or if fmt would be misled by the boxes in it, something that prints as x should.
func Printable(x any) any {
	x = box.Canonical(x)
	if _, boxed := box.Open(x); !boxed {
		found := false
		if visitBoxes(reflect.ValueOf(x), func(*box.Type) { found = true }); found {
			return container{x}
		}
	}
	return x
}

func sprintln(a ...any) string { return fmt.Sprintln(mapped(a, Printable)...) }

func sprint(a ...any) string {
	var text []byte
	afterString := true
	for _, x := range a {
		isString := reflect.ValueOf(box.Unbox(x)).Kind() == reflect.String
		if !isString && !afterString {
			text = append(text, ' ')
		}
		text, afterString = fmt.Append(text, Printable(x)), isString
	}
	return string(text)
}

func sprintf(format string, a ...any) string {
	format, a = prepareFormat(format, a)
	text := fmt.Sprintf(format, a...)
	if i := strings.LastIndex(text, "%!(EXTRA "); i >= 0 { // fmt has named the operands' types
		extra := text[i:]
		for _, x := range slices.Backward(a) {
			wrong := fmt.Sprintf("%T=", x)
			if at := strings.LastIndex(extra, wrong); at >= 0 {
				extra = extra[:at] + box.TypeName(original(x)) + "=" + extra[at+len(wrong):]
			}
		}
		text = text[:i] + extra
	}
	return text
}

func original(x any) any {
	switch x := x.(type) {
	case container:
		return x.value
	case operand:
		return original(x.value)
	case errorOperand:
		return original(x.value)
	}
	return x
}

// An operand answers private verbs in place of the two that fmt passes to no Formatter.
type operand struct{ value any }

const typeVerb, pointerVerb = '\ue000', '\ue001'

func (o operand) Format(f fmt.State, verb rune) {
	switch verb {
	case typeVerb:
		fmt.Fprintf(f, fmt.FormatString(f, 's'), box.TypeName(original(o)))
	case pointerVerb:
		fmt.Fprintf(f, fmt.FormatString(f, 'p'), box.Unbox(original(o)))
	default:
		fmt.Fprintf(f, fmt.FormatString(f, verb), o.value)
	}
}

// prepareFormat rewrites a format and its operands so that fmt gets the boxes among them right.
func prepareFormat(format string, operands []any) (string, []any) {
	a := mapped(operands, Printable)
	needsHelp := func(i int) bool {
		if i < 0 || i >= len(a) {
			return false
		}
		_, boxed := box.Open(original(a[i]))
		return boxed || reflect.TypeOf(original(a[i])) != reflect.TypeOf(a[i])
	}
	var rewritten strings.Builder
	next, inVerb := 0, false
	for i := 0; i < len(format); i++ {
		c := format[i]
		switch {
		case !inVerb || c == '%':
			inVerb = !inVerb && c == '%'
		case c == '[':
			digits, _, _ := strings.Cut(format[i+1:], "]")
			if n, err := strconv.Atoi(digits); err == nil {
				next = n - 1
			}
		case c == '*':
			if needsHelp(next) {
				a[next] = box.Unbox(a[next])
			}
			next++
		case strings.IndexByte("+-# .0123456789]", c) < 0:
			private, special := map[byte]rune{'T': typeVerb, 'p': pointerVerb}[c]
			inVerb, next = false, next+1
			if special && needsHelp(next-1) {
				a[next-1] = helped(a[next-1])
				rewritten.WriteRune(private)
				continue
			}
		}
		rewritten.WriteByte(c)
	}
	return rewritten.String(), a
}

// An errorOperand is an operand that %w can wrap.
type errorOperand struct {
	operand
	error
}

func (e errorOperand) Unwrap() error { return e.error }

func helped(x any) any {
	if err, ok := x.(error); ok {
		return errorOperand{operand{x}, err}
	}
	return operand{x}
}
