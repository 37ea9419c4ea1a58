package main

import (
	"fmt"
	"go/token"
	"go/types"
	"strings"
	"testing"

	"github.com/silicus-lab/silicus/dsl"
	"github.com/silicus-lab/silicus/kernel/library"
)

func TestNoWordHidesAnotherName(t *testing.T) {
	for _, w := range dsl.New(nil).Words() {
		if _, isPackage := library.PathOf(w.Name); isPackage || token.IsKeyword(w.Name) || types.Universe.Lookup(w.Name) != nil {
			t.Errorf("%s is already a name in Go", w.Name)
		}
	}
}

func TestEveryWordsExampleRuns(t *testing.T) {
	for _, w := range dsl.New(nil).Words() {
		t.Run(w.Name, func(t *testing.T) {
			t.Parallel()
			_, example, _ := strings.Cut(w.Help(), "\nExample:\n")
			if !strings.Contains(example, w.Name) {
				t.Errorf("the example does not use the word:\n%s", example)
			}
			checkCells(t, strings.ReplaceAll("\n"+example, "\n    ", "\n"), fmt.Sprintf("help(%s)\n// want: Example:", w.Name))
		})
	}
}
