package dsl

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/silicus-lab/silicus/stdlib/random"
)

// An Option is a setting that one word makes for another, such as seed(1) for play.
type Option struct {
	name  string // of the word that made it
	value any
}

// String gives the option's value if that names itself, as a persona does, and the call that made it otherwise.
func (o Option) String() string {
	if named, ok := o.value.(fmt.Stringer); ok {
		return named.String()
	}
	return fmt.Sprintf("%s(%v)", o.name, o.value)
}

func init() {
	define(word{
		name: "option", topic: "Types", typ: reflect.TypeFor[Option](),
		doc:     "A setting that one word makes for another. A word's help lists the options that it takes.",
		example: `settings := []option{seed(1), seed(2)}`,
	}, word{
		name: "seed", topic: "Experiments", params: "n", fn: optionOf[int]("seed"),
		doc:     "Chooses the random draws. The same seed gives the same result; the default is seed(0).",
		example: `seed(1)`,
	})
}

// optionOf returns the function of a word that only wraps its argument.
func optionOf[T any](name string) func(T) Option {
	return func(value T) Option { return Option{name, value} }
}

// switchOf returns the function of a word that only turns something on.
func switchOf(name string) func() Option {
	return func() Option { return Option{name, true} }
}

// every returns the values of all the options with this name.
func every[T any](options []Option, name string) []T {
	var values []T
	for _, o := range options {
		if o.name == name {
			values = append(values, o.value.(T))
		}
	}
	return values
}

// setting returns the value of the option with this name, or fallback.
func setting[T any](options []Option, name string, fallback T) T {
	return append(every[T](options, name), fallback)[0]
}

func seedOf(options []Option) uint64 {
	return uint64(setting(options, "seed", int(random.DefaultSeed)))
}

func (w word) takes(option string) (once, many bool) {
	taken := strings.Fields(w.options)
	many = slices.Contains(taken, option+"...")
	return many || slices.Contains(taken, option), many
}

// takers lists the words that take an option.
func takers(option string) []string {
	var names []string
	for name, w := range vocabulary {
		if takes, _ := w.takes(option); takes {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func (w word) checkOptions(options []Option) error {
	given := map[string]bool{}
	for _, o := range options {
		switch takes, many := w.takes(o.name); {
		case !takes:
			return fmt.Errorf("%s(...) is an option of %s; %s takes %s", o.name,
				strings.Join(takers(o.name), ", "), w.name, strings.Join(w.optionNames(), ", "))
		case given[o.name] && !many:
			return fmt.Errorf("%s(...) is given twice; keep one", o.name)
		}
		given[o.name] = true
	}
	return nil
}

func (w word) optionNames() []string { return strings.Fields(strings.ReplaceAll(w.options, "...", "")) }
