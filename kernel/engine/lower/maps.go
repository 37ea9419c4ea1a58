package lower

import (
	"reflect"
	"unicode/utf8"

	"golang.org/x/tools/go/ssa"

	"github.com/silicus-lab/silicus/kernel/engine/box"
	"github.com/silicus-lab/silicus/kernel/engine/machine"
)

// locked returns an operation on a map that no other goroutine's can overlap.
func (u *unit) locked(do box.Func) box.Func {
	m := u.machine
	return func(a []reflect.Value) (out []reflect.Value) {
		m.Locked(func() { out = do(a) })
		return out
	}
}

// unlessShared emits alone for when there is one goroutine, and shared for when there are more.
func (f *function) unlessShared(alone, shared func()) {
	f.either(f.global("shared", "B", boolType), shared, alone)
}

// isQuick reports whether a map is worth using without a helper, and its key cannot fail to hash.
func (f *function) isQuick(key ssa.Value) bool {
	return f.mayRepeat() && !holds(f.erasure(key), func(t reflect.Type) bool { return t.Kind() == reflect.Interface })
}

func (f *function) mapLength(v, m ssa.Value) {
	f.unlessShared(func() { f.define(v, "len(%s)", f.atom(m)) }, func() {
		f.helper(v, f.locked(func(a []reflect.Value) []reflect.Value { return results(a[0].Len()) }), m)
	})
}

func checkKey(key reflect.Value) {
	if key.Kind() == reflect.Interface {
		box.CheckHashable(key.Interface())
	}
}

func (f *function) lookUpKey(v *ssa.Lookup) {
	if isBasic(v.X.Type(), anyBasic) {
		at := f.index(v.X, v.Index)
		f.define(v, "%s[%s]", f.nonConstant(v.X), at)
		return
	}
	commaOk, zero := v.CommaOk, reflect.Zero(f.erasure(v.X).Elem())
	viaHelper := func() {
		f.guarded(v, f.locked(func(a []reflect.Value) []reflect.Value {
			checkKey(a[1])
			value := a[0].MapIndex(a[1])
			found := value.IsValid()
			if !found {
				value = zero
			}
			if commaOk {
				return results(value, found)
			}
			return results(value)
		}), v.X, v.Index)
	}
	if !f.isQuick(v.Index) {
		viaHelper()
		return
	}
	f.unlessShared(func() {
		parts := f.parts(v)
		if commaOk {
			f.emit("%s = %s", parts[0], f.zero(zero.Type())) // yaegi leaves the value alone if the key is missing
			f.emit("%s, %s = %s[%s]", parts[0], parts[1], f.atom(v.X), f.atom(v.Index))
		} else {
			f.emit("%s = %s[%s]", parts[0], f.atom(v.X), f.atom(v.Index))
		}
	}, viaHelper)
}

func (f *function) updateKey(instr *ssa.MapUpdate) {
	viaHelper := func() {
		f.guarded(nil, f.locked(func(a []reflect.Value) []reflect.Value {
			checkKey(a[1])
			a[0].SetMapIndex(a[1], a[2])
			return nil
		}), instr.Map, instr.Key, instr.Value)
	}
	if _, literal := instr.Map.(*ssa.MakeMap); literal && !f.inLoop[f.block] || !f.isQuick(instr.Key) {
		viaHelper()
		return
	}
	if _, made := instr.Map.(*ssa.MakeMap); !made {
		f.failIf(f.atom(instr.Map)+" == nil", func() { panic(box.RuntimeError("assignment to entry in nil map")) })
	}
	f.unlessShared(func() {
		f.emit("%s[%s] = %s", f.atom(instr.Map), f.atom(instr.Key), f.nonConstant(instr.Value))
	}, viaHelper)
}

// An iterator is the state of a loop over a map or a string.
type iterator struct {
	entries *reflect.MapIter
	text    string
	offset  int
}

func newIterator(a []reflect.Value) []reflect.Value {
	if a[0].Kind() == reflect.String {
		return results(&iterator{text: a[0].String()})
	}
	return results(&iterator{entries: a[0].MapRange()})
}

func (it *iterator) next(m *machine.Machine) (key, value reflect.Value) {
	if it.entries != nil {
		m.Locked(func() {
			if it.entries.Next() {
				key, value = it.entries.Key(), it.entries.Value()
			}
		})
	} else if it.offset < len(it.text) {
		r, size := utf8.DecodeRuneInString(it.text[it.offset:])
		key, value = reflect.ValueOf(it.offset), reflect.ValueOf(r)
		it.offset += size
	}
	return key, value
}

func (f *function) next(v *ssa.Next) {
	m, types := f.machine, f.erasures(v.Type())
	f.helper(v, func(a []reflect.Value) []reflect.Value {
		key, value := a[0].Interface().(*iterator).next(m)
		out := []reflect.Value{reflect.ValueOf(key.IsValid()), key, value}
		for i, part := range out {
			if !part.IsValid() || part.Type() != types[i] { // the loop does not use it
				out[i] = reflect.Zero(types[i])
			}
		}
		return out
	}, v.Iter)
}
