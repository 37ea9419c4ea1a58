package main

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/silicus-lab/silicus/internal/testenv"
)

func TestGoPrimerPrintsWhatItShows(t *testing.T) {
	page := string(must(os.ReadFile(testenv.Path("docs", "go.md"))))
	examples := regexp.MustCompile("(?s)```go\n(.*?)```\n\n```text\n(.*?)```").FindAllStringSubmatch(page, -1)
	if len(examples) == 0 || len(examples) != strings.Count(page, "```go") {
		t.Fatal("each cell must be followed by its output")
	}
	var cells []string
	for _, example := range examples {
		cells = append(cells, example[1])
	}
	for i, got := range runCells(t, cells...) {
		if want := examples[i][2]; got.text != want || got.failure != "" {
			t.Errorf("%s\ngot:\n%s%s\nwant:\n%s", cells[i], got.text, got.failure, want)
		}
	}
}
