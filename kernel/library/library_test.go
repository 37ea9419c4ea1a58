package library

import (
	"go/constant"
	"go/token"
	"go/types"
	"os"
	"reflect"
	"runtime"
	"strings"
	"testing"
)

func mustImport(t testing.TB, l *Library, path string) *types.Package {
	t.Helper()
	pkg, err := l.Import(path)
	if err != nil {
		t.Fatal(err)
	}
	return pkg
}

func TestEveryDeclarationHasItsValue(t *testing.T) {
	l := New(token.NewFileSet(), nil)
	for _, path := range Paths() {
		mustImport(t, l, path)
	}
	for path, p := range l.packages {
		if _, _, interpreted := l.Source(path); interpreted {
			continue
		}
		for _, name := range p.types.Scope().Names() {
			object := p.types.Scope().Lookup(name)
			if _, isConstant := object.(*types.Const); isConstant || object.Pkg() != p.types {
				continue
			}
			value, ok := l.Symbol(p.types, name)
			_, isVariable := object.(*types.Var)
			named, _ := object.Type().(*types.Named)
			switch {
			case !ok && !types.IsInterface(object.Type()) && named != nil, !ok && object.Exported() && p.symbols != nil:
				t.Errorf("%s.%s has no symbol", path, name)
			case ok && isVariable != value.CanAddr():
				t.Errorf("%s.%s: addressable is %t", path, name, value.CanAddr())
			case ok && named != nil && named.Obj() == object:
				checkType(t, l, named, value.Type().Elem())
			}
		}
	}
}

func checkType(t *testing.T, l *Library, declared *types.Named, actual reflect.Type) {
	if types.Comparable(declared) != actual.Comparable() {
		t.Errorf("%s: comparable is %t", declared, actual.Comparable())
	}
	for declared, actual := range map[types.Type]reflect.Type{declared: actual, types.NewPointer(declared): reflect.PointerTo(actual)} {
		for selection := range types.NewMethodSet(declared).Methods() {
			if _, ok := actual.MethodByName(selection.Obj().Name()); !ok && selection.Obj().Exported() {
				t.Errorf("%s has no method %s", declared, selection.Obj().Name())
			}
		}
	}
	for _, wrapper := range l.Wrappers(actual) {
		if !wrapper.Implements(actual) {
			t.Errorf("%s does not implement %s", wrapper, actual)
		}
	}
}

func TestConstants(t *testing.T) {
	l := New(token.NewFileSet(), nil)
	for _, c := range []struct {
		path, name, typ string
		want            any
	}{
		{"os", "O_CREATE", "int", int64(os.O_CREATE)},
		{"os", "PathSeparator", "untyped rune", int64(os.PathSeparator)},
		{"runtime", "GOOS", "string", runtime.GOOS},
		{"time", "Second", "time.Duration", int64(1e9)},
		{"math", "Pi", "untyped float", 3.141592653589793},
		{"math", "SmallestNonzeroFloat64", "untyped float", 5e-324},
		{"math", "MaxFloat64", "untyped float", 1.7976931348623157e308},
		{"gonum.org/v1/plot/vg", "Centimeter", "gonum.org/v1/plot/font.Length", 72 / 2.54},
	} {
		object := mustImport(t, l, c.path).Scope().Lookup(c.name).(*types.Const)
		got := constant.Val(object.Val())
		if object.Val().Kind() == constant.Float {
			got, _ = constant.Float64Val(object.Val())
		}
		if got != c.want || types.Unalias(object.Type()).String() != c.typ {
			t.Errorf("%s is %v, want %v of type %s", object, got, c.want, c.typ)
		}
	}
}

func TestGenericsHaveSource(t *testing.T) {
	l := New(token.NewFileSet(), nil)
	for _, name := range strings.Fields("rand.N errors.AsType sync.OnceValue atomic.Pointer slices.Sort iter.Seq") {
		pkg, member, _ := strings.Cut(name, ".")
		path, _ := PathOf(pkg)
		owner := mustImport(t, l, path).Scope().Lookup(member).Pkg()
		if files, _, ok := l.Source(owner.Path()); !ok || len(files) == 0 || owner.Name() != pkg {
			t.Errorf("%s has no source in %s", name, owner)
		}
	}
}

func TestOnlyWholePackagesCanBeImported(t *testing.T) {
	for _, path := range []string{"unsafe", "syscall", "generic/errors", "example.com/x", ""} {
		if _, err := New(token.NewFileSet(), nil).Import(path); err == nil {
			t.Errorf("%q was imported", path)
		}
	}
}

func TestAWrongPathSuggestsTheRightOne(t *testing.T) {
	_, err := New(token.NewFileSet(), nil).Import("github.com/gonum/plot")
	if err == nil || !strings.Contains(err.Error(), "did you mean gonum.org/v1/plot?") {
		t.Errorf("got %v", err)
	}
}

func BenchmarkImport(b *testing.B) {
	for _, name := range []string{"fmt", "slices", "stat", "plotter", "http"} {
		b.Run(name, func(b *testing.B) {
			path, _ := PathOf(name)
			for b.Loop() {
				mustImport(b, New(token.NewFileSet(), nil), path)
			}
		})
	}
}
