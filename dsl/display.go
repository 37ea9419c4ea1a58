package dsl

import (
	"fmt"
	"strings"
)

// maxShownBytes keeps a long slice from freezing the browser.
const maxShownBytes = 100_000

// A displayer is a value with a form of its own in a notebook. An option shows as its value does.
type displayer interface {
	bundle() (Bundle, error)
}

// Render returns the notebook form of any value.
func Render(value any) (Bundle, error) {
	if o, ok := value.(Option); ok {
		if d, ok := o.value.(displayer); ok {
			value = d
		}
	}
	if f, ok := asFigure(value); ok {
		value = f
	}
	if d, ok := value.(displayer); ok {
		return d.bundle()
	}
	text := fmt.Sprint(value)
	if len(text) > maxShownBytes {
		text = strings.ToValidUTF8(text[:maxShownBytes], "") + " …\nThe rest is not shown. Display a part, or save it as a table."
	}
	return Bundle{"text/plain": text}, nil
}

func init() {
	define(word{
		name: "show", topic: "Notebook", params: "values", fn: (*cell).show,
		doc:     "Displays tables, figures or any other values in the middle of a cell. A cell's last value is displayed without it.",
		example: `show("one", 2)`,
	})
}

func (c *cell) show(values ...any) error {
	for _, value := range values {
		bundle, err := Render(value)
		if err != nil {
			return err
		}
		c.host.Display("", bundle)
	}
	return nil
}
