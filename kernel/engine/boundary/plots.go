package boundary

import (
	"reflect"
	"strings"

	"gonum.org/v1/plot/plotter"

	"github.com/silicus-lab/silicus/kernel/engine/box"
)

// takesData reports whether a function of gonum/plot takes its data as any, or as an interface that has no name.
func takesData(path, name string) bool {
	return path == "gonum.org/v1/plot/plotutil" && strings.HasPrefix(name, "Add") ||
		path == "gonum.org/v1/plot/plotter" && (name == "NewXErrorBars" || name == "NewYErrorBars")
}

// plotting returns such a function, with each box wrapped as the kind of data that it looks for.
func (b *Boundary) plotting(name string, f reflect.Value) box.Func {
	data := reflect.TypeFor[plotter.XYer]()
	if name == "AddBoxPlots" || name == "AddStackedAreaPlots" {
		data = reflect.TypeFor[plotter.Valuer]()
	}
	box.Register(data, b.library.Wrappers(data))
	convert := func(arg, to reflect.Value) {
		if wrapped, isData := box.ExactType(data).Assert(arg.Interface()); isData {
			arg = wrapped
		}
		if !arg.IsNil() {
			to.Set(arg.Elem())
		}
	}
	return func(args []reflect.Value) []reflect.Value {
		last := len(args) - 1
		given := args[last]
		args[last] = reflect.New(f.Type().In(last)).Elem()
		if f.Type().IsVariadic() {
			args[last] = reflect.MakeSlice(f.Type().In(last), given.Len(), given.Len())
			for i := range given.Len() {
				convert(given.Index(i), args[last].Index(i))
			}
		} else {
			convert(given, args[last])
		}
		return Call(f, args)
	}
}
