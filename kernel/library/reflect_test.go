package library

import (
	"fmt"
	"go/token"
	"go/types"
	"iter"
	"reflect"
	"testing"
	"time"
)

type (
	sheet struct {
		Title string
		Next  *sheet
		_     []int
	}
	setting struct{ _ string }
	cursor  struct{ At int }
)

func (sheet) Rows() iter.Seq2[int, cursor]      { return nil }
func (*sheet) Wait(time.Duration, ...any) error { return nil }

func sampleWords() []Word {
	return []Word{
		{Name: "persona", Type: reflect.TypeFor[setting](), Params: []string{"name"}, Func: reflect.ValueOf(func(string) setting { return setting{} })},
		{Name: "option", Type: reflect.TypeFor[setting]()},
		{Name: "table", Type: reflect.TypeFor[sheet]()},
		{Name: "clock", Type: reflect.TypeFor[*time.Timer]()},
		{Name: "play", Params: []string{"t", "options"}, Func: reflect.ValueOf(func(sheet, ...setting) *time.Timer { return nil })},
	}
}

func TestWordsReadAsUsersWriteThem(t *testing.T) {
	scope := New(token.NewFileSet(), sampleWords()).Words().Scope()
	table := scope.Lookup(TypeWord("table")).Type().(*types.Named)
	for _, c := range []struct {
		got  types.Type
		want string
	}{
		{scope.Lookup("play").Type(), "func(t table, options ...option) clock"},
		{scope.Lookup("persona").Type(), "func(name string) option"},
		{scope.Lookup(TypeWord("persona")).Type(), "option"},
		{table.Underlying(), "struct{Title string; Next *table; hiddensheet func()}"},
		{table.Method(0).Type(), "func() iter.Seq2[int, library.cursor]"},
		{table.Method(1).Type(), "func(time.Duration, ...any) error"},
		{table.Method(1).Signature().Recv().Type(), "*table"},
	} {
		if got := types.TypeString(c.got, (*types.Package).Name); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestWordsHaveSymbolsAndShareTypes(t *testing.T) {
	l := New(token.NewFileSet(), sampleWords())
	words := l.Words()
	option := words.Scope().Lookup(TypeWord("persona")).Type().(*types.Named).Obj()
	for m, want := range map[member]string{
		{words, "persona"}:            "func(string) library.setting",
		{words, TypeWord("persona")}:  "*library.setting",
		{option.Pkg(), option.Name()}: "*library.setting",
	} {
		if value, ok := l.Symbol(m.pkg, m.name); !ok || fmt.Sprint(value.Type()) != want {
			t.Errorf("%s is %v, want a %s", m.name, value, want)
		}
	}
	timer := types.NewPointer(mustImport(t, l, "time").Scope().Lookup("Timer").Type())
	if clock := words.Scope().Lookup(TypeWord("clock")).Type(); !types.Identical(clock, timer) {
		t.Errorf("%s is not %s", clock, timer)
	}
}
