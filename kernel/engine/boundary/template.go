package boundary

import (
	html "html/template"
	"io"
	text "text/template"

	"github.com/silicus-lab/silicus/kernel/engine/box"
	"github.com/silicus-lab/silicus/kernel/engine/templating"
)

type template[T any] interface {
	Name() string
	Execute(io.Writer, any) error
	ExecuteTemplate(io.Writer, string, any) error
	Funcs(text.FuncMap) T
}

func addTemplates(table map[string]any) {
	addTemplate[*text.Template](table, "text/template.Template.", templating.Text)
	addTemplate[*html.Template](table, "html/template.Template.", templating.HTML)
}

func addTemplate[T template[T]](table map[string]any, prefix string, onBoxes func(T, io.Writer, string, any) error) {
	table[prefix+"Execute"] = func(t T, w io.Writer, data any) error {
		if findBox(data, 0) == nil {
			return t.Execute(w, data)
		}
		return onBoxes(t, w, t.Name(), data)
	}
	table[prefix+"ExecuteTemplate"] = func(t T, w io.Writer, name string, data any) error {
		if findBox(data, 0) == nil {
			return t.ExecuteTemplate(w, name, data)
		}
		return onBoxes(t, w, name, data)
	}
	table[prefix+"Funcs"] = func(t T, functions text.FuncMap) T {
		plain := text.FuncMap{}
		for name, f := range functions {
			plain[name] = box.Unbox(f)
		}
		return t.Funcs(plain)
	}
}
