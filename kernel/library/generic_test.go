package library

import (
	"cmp"
	"errors"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io/fs"
	"iter"
	"maps"
	"math"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"pgregory.net/rapid"

	ourcmp "github.com/silicus-lab/silicus/kernel/library/generic/cmp"
	ourerrors "github.com/silicus-lab/silicus/kernel/library/generic/errors"
	ouriter "github.com/silicus-lab/silicus/kernel/library/generic/iter"
	ourmaps "github.com/silicus-lab/silicus/kernel/library/generic/maps"
	ourslices "github.com/silicus-lab/silicus/kernel/library/generic/slices"
	oursync "github.com/silicus-lab/silicus/kernel/library/generic/sync"
	ouratomic "github.com/silicus-lab/silicus/kernel/library/generic/sync/atomic"
)

func TestInterpretedPackagesAreComplete(t *testing.T) {
	l := New(token.NewFileSet(), nil)
	for _, path := range interpreted {
		standard, err := importer.Default().Import(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range standard.Scope().Names() {
			want, got := standard.Scope().Lookup(name), mustImport(t, l, path).Scope().Lookup(name)
			if want.Exported() && (got == nil || arity(got) != arity(want)) {
				t.Errorf("got %v, want %v", got, want)
			}
		}
	}
}

func arity(object types.Object) [3]int {
	if s, ok := object.Type().(*types.Signature); ok {
		return [3]int{s.TypeParams().Len(), s.Params().Len(), s.Results().Len()}
	}
	return [3]int{}
}

type (
	list  = []float64
	index = map[int]float64
)

// counterparts pairs each of our functions with the standard one.
var counterparts = [][2]any{
	{ourcmp.Compare[float64], cmp.Compare[float64]}, {ourcmp.Less[float64], cmp.Less[float64]}, {ourcmp.Or[float64], cmp.Or[float64]},

	{ourslices.All[list], slices.All[list]}, {ourslices.Backward[list], slices.Backward[list]},
	{ourslices.Values[list], slices.Values[list]}, {ourslices.Chunk[list], slices.Chunk[list]},
	{ourslices.AppendSeq[list], slices.AppendSeq[list]}, {ourslices.Collect[float64], slices.Collect[float64]},
	{ourslices.BinarySearch[list], slices.BinarySearch[list]}, {ourslices.BinarySearchFunc[list, float64, float64], slices.BinarySearchFunc[list, float64, float64]},
	{ourslices.Clip[list], slices.Clip[list]}, {ourslices.Clone[list], slices.Clone[list]}, {ourslices.Grow[list], slices.Grow[list]},
	{ourslices.Compact[list], slices.Compact[list]}, {ourslices.CompactFunc[list], slices.CompactFunc[list]},
	{ourslices.Compare[list], slices.Compare[list]}, {ourslices.CompareFunc[list, list], slices.CompareFunc[list, list]},
	{ourslices.Concat[list], slices.Concat[list]}, {ourslices.Repeat[list], slices.Repeat[list]}, {ourslices.Reverse[list], slices.Reverse[list]},
	{ourslices.Contains[list], slices.Contains[list]}, {ourslices.ContainsFunc[list], slices.ContainsFunc[list]},
	{ourslices.Delete[list], slices.Delete[list]}, {ourslices.DeleteFunc[list], slices.DeleteFunc[list]},
	{ourslices.Equal[list], slices.Equal[list]}, {ourslices.EqualFunc[list, list], slices.EqualFunc[list, list]},
	{ourslices.Index[list], slices.Index[list]}, {ourslices.IndexFunc[list], slices.IndexFunc[list]},
	{ourslices.Insert[list], slices.Insert[list]}, {ourslices.Replace[list], slices.Replace[list]},
	{ourslices.IsSorted[list], slices.IsSorted[list]}, {ourslices.IsSortedFunc[list], slices.IsSortedFunc[list]},
	{ourslices.Max[list], slices.Max[list]}, {ourslices.MaxFunc[list], slices.MaxFunc[list]},
	{ourslices.Min[list], slices.Min[list]}, {ourslices.MinFunc[list], slices.MinFunc[list]},
	{ourslices.Sort[list], slices.Sort[list]}, {ourslices.SortFunc[list], slices.SortFunc[list]}, {ourslices.SortStableFunc[list], slices.SortStableFunc[list]},
	{ourslices.Sorted[float64], slices.Sorted[float64]}, {ourslices.SortedFunc[float64], slices.SortedFunc[float64]},
	{ourslices.SortedStableFunc[float64], slices.SortedStableFunc[float64]},

	{ourmaps.Clone[index], maps.Clone[index]}, {ourmaps.Copy[index, index], maps.Copy[index, index]},
	{ourmaps.Collect[int, float64], maps.Collect[int, float64]}, {ourmaps.Insert[index], maps.Insert[index]},
	{ourmaps.DeleteFunc[index], maps.DeleteFunc[index]},
	{ourmaps.Equal[index, index], maps.Equal[index, index]}, {ourmaps.EqualFunc[index, index], maps.EqualFunc[index, index]},
	{func(m index) []int { return slices.Sorted(ourmaps.Keys(m)) }, func(m index) []int { return slices.Sorted(maps.Keys(m)) }},
	{func(m index) list { return slices.Sorted(ourmaps.Values(m)) }, func(m index) list { return slices.Sorted(maps.Values(m)) }},
}

// argument draws a value of a type, as a function that makes equal copies of it.
func argument(t *rapid.T, typ reflect.Type) func() any {
	number := rapid.SampledFrom(list{0, 1, 1.25, 1.5, 2, 2.5, 3, 7, math.NaN()})
	one, n := number.Draw(t, "one"), rapid.IntRange(-1, 6).Draw(t, "n")
	many := rapid.OneOf(rapid.SliceOfN(number, 0, 5), rapid.SliceOfN(number, 20, 40), rapid.Just(list(nil))).Draw(t, "many")
	fresh := func() list {
		if many == nil {
			return nil
		}
		return append(make(list, 0, len(many)+n+1), many...)
	}
	return func() any {
		for _, candidate := range []any{
			one, n, fresh(), []list{fresh(), nil, fresh()}, maps.Collect(slices.All(many)), slices.Values(many), slices.All(many),
			func(x float64) bool { return x > one },
			func(k int, x float64) bool { return float64(k) > x },
			func(x, y float64) bool { return math.Abs(x-y) < 0.6 },
			func(x, y float64) int { return cmp.Compare(math.Floor(x), math.Floor(y)) },
		} {
			if reflect.TypeOf(candidate) == typ {
				return candidate
			}
		}
		panic(typ)
	}
}

// outcome describes what a call gives, and what it leaves in its arguments.
func outcome(f reflect.Value, arguments []func() any) (text string) {
	defer func() {
		if recover() != nil {
			text = "panic"
		}
	}()
	var values []reflect.Value
	for _, argument := range arguments {
		values = append(values, reflect.ValueOf(argument()))
	}
	call := f.Call
	if f.Type().IsVariadic() {
		call = f.CallSlice
	}
	for _, v := range append(call(values), values...) {
		switch {
		case v.Kind() != reflect.Func:
			text += fmt.Sprintf("%#v ", v)
		case v.Type().CanSeq():
			for x := range v.Seq() {
				text += fmt.Sprint(x, " ")
			}
		case v.Type().CanSeq2():
			for k, x := range v.Seq2() {
				text += fmt.Sprint(k, ":", x, " ")
			}
		}
	}
	return text
}

func TestGenericsAgreeWithTheStandardOnes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for i, pair := range counterparts {
			ours, standard := reflect.ValueOf(pair[0]), reflect.ValueOf(pair[1])
			var arguments []func() any
			for param := range standard.Type().Ins() {
				arguments = append(arguments, argument(t, param))
			}
			if got, want := outcome(ours, arguments), outcome(standard, arguments); got != want {
				t.Fatalf("pair %d, %s:\ngot  %s\nwant %s", i, standard.Type(), got, want)
			}
		}
	})
}

func TestPullAgreesWithTheStandardOne(t *testing.T) {
	type source = func(func(int) bool)
	trace := func(pull func(source) (func() (int, bool), func()), length int, fails bool, steps []bool) (events []any) {
		next, stop := pull(func(yield func(int) bool) {
			for i := 1; i <= length && yield(i); i++ {
				events = append(events, "resumed")
			}
			events = append(events, "over")
			if fails {
				panic("failed")
			}
		})
		for _, more := range append(steps, false) {
			func() {
				defer func() { events = append(events, recover()) }()
				if !more {
					stop()
					return
				}
				v, ok := next()
				events = append(events, v, ok)
			}()
		}
		return events
	}
	rapid.Check(t, func(t *rapid.T) {
		length, fails, steps := rapid.IntRange(0, 3).Draw(t, "length"), rapid.Bool().Draw(t, "fails"), rapid.SliceOf(rapid.Bool()).Draw(t, "steps")
		got := trace(func(s source) (func() (int, bool), func()) { return ouriter.Pull(s) }, length, fails, steps)
		want := trace(func(s source) (func() (int, bool), func()) { return iter.Pull(s) }, length, fails, steps)
		if !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestAsTypeAgreesWithTheStandardOne(t *testing.T) {
	first, second := &fs.PathError{Op: "first", Err: fs.ErrExist}, &fs.PathError{Op: "second", Err: fs.ErrExist}
	for _, err := range []error{nil, fs.ErrExist, first, errors.Join(fs.ErrExist, fmt.Errorf("%w", first), second), errors.Join(fs.ErrExist)} {
		got, gotOK := ourerrors.AsType[*fs.PathError](err)
		if want, wantOK := errors.AsType[*fs.PathError](err); got != want || gotOK != wantOK {
			t.Errorf("in %v: got %v, want %v", err, got, want)
		}
	}
}

func TestSharedValues(t *testing.T) {
	var calls atomic.Int32
	var swaps atomic.Int32
	var pointer ouratomic.Pointer[int32]
	once := oursync.OnceValue(func() int32 { return calls.Add(7) })
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			if pointer.CompareAndSwap(nil, new(once())) {
				swaps.Add(1)
			}
		})
	}
	group.Wait()
	if calls.Load() != 7 || swaps.Load() != 1 || *pointer.Load() != 7 {
		t.Errorf("the sum is %d after %d swaps to %d", calls.Load(), swaps.Load(), *pointer.Load())
	}
}
