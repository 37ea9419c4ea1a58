package erase

import (
	"crypto/sha256"
	"fmt"
	"go/types"
	"reflect"
	"slices"
	"sync"
	"unsafe"
)

// recursive holds the erasure of each struct that refers to itself, by its fingerprint. Package
// reflect never frees a type, so a cell that is rerun must find the ones that it made before.
var recursive sync.Map

// structure erases a struct. Package reflect cannot build one that refers to itself, so each field
// that does starts with a stand-in of the same layout, and gets its true type afterwards.
func (e *Eraser) structure(s *types.Struct) reflect.Type {
	fields := make([]reflect.StructField, s.NumFields())
	var knots []int
	for i := range fields {
		if e.contains(s.Field(i).Type(), s) {
			knots = append(knots, i)
			fields[i] = field(s, i, e.standIn(s.Field(i).Type()))
		} else {
			fields[i] = field(s, i, e.Type(s.Field(i).Type()))
		}
	}
	if knots == nil {
		return reflect.StructOf(fields)
	}
	key := e.fingerprint(s)
	fields[knots[0]].Tag += reflect.StructTag(` self:"` + key + `"`) // or unlike structs would share one type
	known, ok := recursive.Load(key)
	if !ok {
		known, _ = recursive.LoadOrStore(key, reflect.StructOf(fields))
	}
	erased := known.(reflect.Type)
	for _, i := range knots {
		e.pending = append(e.pending, func() { setFieldType(erased, i, e.Type(s.Field(i).Type())) })
	}
	return erased
}

// field exports every field, since reflect can set no other, and hides from encoders those that were not.
func field(s *types.Struct, i int, t reflect.Type) reflect.StructField {
	v := s.Field(i)
	f := reflect.StructField{Name: v.Name(), Type: t, Tag: reflect.StructTag(s.Tag(i))}
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	embedsStruct := v.Embedded() && t.Kind() == reflect.Struct
	f.Anonymous = embedsStruct && isPlain(t)
	if !v.Exported() {
		f.Name = fmt.Sprintf("X%d_%s", i, v.Name())
	}
	if !f.Anonymous && (!v.Exported() || embedsStruct && f.Tag == "") {
		f.Tag = `json:"-" xml:"-"`
	}
	return f
}

// isPlain reports whether a compiled struct has no methods at all, which StructOf needs to embed it.
func isPlain(t reflect.Type) bool {
	return reflect.PointerTo(t).NumMethod() == 0 && !slices.ContainsFunc(reflect.VisibleFields(t), func(f reflect.StructField) bool { return !f.IsExported() })
}

func (e *Eraser) contains(t types.Type, s *types.Struct) (found bool) {
	if _, basic := t.(*types.Basic); basic {
		return false
	}
	e.walk(t, func(part types.Type) bool {
		found = found || types.Identical(part, s)
		return !found
	})
	return found
}

func (e *Eraser) standIn(t types.Type) reflect.Type {
	switch u := t.Underlying().(type) {
	case *types.Struct:
		return e.Type(t)
	case *types.Array:
		return reflect.ArrayOf(int(u.Len()), e.standIn(u.Elem()))
	case *types.Slice:
		return reflect.TypeFor[[]struct{}]()
	case *types.Map, *types.Signature:
		return reflect.TypeFor[func()]()
	}
	return reflect.TypeFor[*struct{}]()
}

// fingerprint spells out the shape of a type, so that equal fingerprints mean equal erasures.
func (e *Eraser) fingerprint(t types.Type) string {
	hash := sha256.New()
	var seen []types.Type
	var spell func(types.Type)
	spell = func(t types.Type) {
		t = types.Unalias(t)
		if i := slices.IndexFunc(seen, func(u types.Type) bool { return types.Identical(t, u) }); i >= 0 {
			fmt.Fprint(hash, "#", i, ";")
			return
		}
		seen = append(seen, t)
		parts := e.parts(t)
		fmt.Fprintf(hash, "%T %q(", t, types.TypeString(t, nil))
		if parts == nil {
			fmt.Fprintf(hash, "%p", e.Type(t))
		}
		for _, part := range parts {
			spell(part)
		}
		fmt.Fprint(hash, ")")
	}
	spell(t)
	return fmt.Sprintf("%x", hash.Sum(nil)[:12])
}

// structType is the layout of the run time's description of a struct. TestRecursiveStruct fails if Go changes it.
type structType struct {
	_      [6]uintptr // what all types have
	_      *byte      // the path of the package
	fields []struct {
		_   *byte // the name
		typ unsafe.Pointer
		_   uintptr // the offset
	}
}

func setFieldType(s reflect.Type, i int, t reflect.Type) {
	if s.Field(i).Type != t {
		(*structType)(reflect.ValueOf(s).UnsafePointer()).fields[i].typ = reflect.ValueOf(t).UnsafePointer()
	}
}
