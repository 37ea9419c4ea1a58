package cell_test

import (
	"errors"
	"go/token"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/silicus-lab/silicus/kernel/cell"
	"github.com/silicus-lab/silicus/kernel/library"
)

func newSession() *cell.Session {
	fset := token.NewFileSet()
	return cell.NewSession(fset, library.New(fset, nil))
}

func commit(t *testing.T, s *cell.Session, text string) cell.Outcome {
	t.Helper()
	c, err := s.Compile("cell", text)
	if err != nil {
		t.Fatal(err)
	}
	return c.Commit(math.MaxInt)
}

func TestCheckChangesNothing(t *testing.T) {
	s := newSession()
	commit(t, s, "type T struct{}\nx := 1")
	before := s.Names()
	text := "func (T) M() {}\nx := \"a\"\ny := x."
	checked := s.Check("cell", text)
	if len(checked.Errors) == 0 || checked.Errors[0].Line != 3 {
		t.Errorf("errors: %v", checked.Errors)
	}
	for _, offset := range []int{0, strings.Index(text, "y")} {
		_, pos := checked.Pos(offset)
		if back, ok := checked.Offset(pos); !ok || back != offset {
			t.Errorf("offset %d came back as %d", offset, back)
		}
	}
	if after := s.Names(); len(after) != len(before) || after["x"] != before["x"] {
		t.Errorf("the names became %v", after)
	}
	if _, err := s.Compile("cell", "T{}.M()"); err == nil {
		t.Error("the method stayed")
	}
}

func TestNotesSayWhoKeepsAnEarlierMeaning(t *testing.T) {
	s := newSession()
	commit(t, s, "rate := 1\nconst rho = 0.5\ntype T struct{}")
	commit(t, s, "func cost() int { return rate }\nfunc (T) M() float64 { return rho }\ng := func() int { return rate }\nsum := rate")
	for _, step := range []struct {
		text string
		want []string
	}{
		{"rate := 2\nconst rho = 0.5", nil},
		{"rate := 1.5", []string{"the earlier rate (int) is still used by cost, g; declare that again to use the new one"}},
		{"const rho = 2", []string{"the earlier rho (constant 0.5) is still used by T.M; declare that again to use the new one"}},
		{"const rho = 3\nfunc (T) M() float64 { return rho }", nil},
	} {
		if got := commit(t, s, step.text).Notes; !slices.Equal(got, step.want) {
			t.Errorf("%s\ngave %q", step.text, got)
		}
	}
}

func FuzzCompile(f *testing.F) {
	for _, text := range []string{
		"x := 1\nx := x + 1\nx",
		"import m \"math\"\nvar (a, b = 1, m.Pi; c int)\nfunc (t T) M() int { return c }",
		"package main\nvar v = f()\nfunc f() int { return 1 }\nfunc main() {}",
		"type G[E any] []E\nfunc (g G[E]) Len() int { return len(g) }\nfunc() { for range 2 { defer recover() } }()",
		"L: for { break L }; goto M; M: x++\n} func",
	} {
		f.Add(text)
	}
	s := newSession()
	c, _ := s.Compile("cell", "type T struct{ n int }\nx := 0")
	c.Commit(1)
	f.Fuzz(func(t *testing.T, text string) {
		for _, problem := range s.Check("cell", text).Errors {
			if strings.Contains(problem.Message, "could not be checked") {
				t.Fatal(problem)
			}
		}
		c, err := s.Compile("cell", text)
		if err == nil {
			c.Discard()
			return
		}
		problem, ok := errors.AsType[*cell.Error](err)
		if !ok || problem.Line < 1 || problem.Line > 1+strings.Count(text, "\n") || strings.Contains(problem.Message, "could not be checked") {
			t.Fatal(err)
		}
	})
}
