package engine_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/silicus-lab/silicus/internal/testenv"
	"github.com/silicus-lab/silicus/kernel/engine"
)

// capture returns what f writes to os.Stdout.
func capture(t testing.TB, f func()) string {
	t.Helper()
	file, err := os.CreateTemp(t.TempDir(), "stdout")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	stdout := os.Stdout
	os.Stdout = file
	f()
	os.Stdout = stdout
	text, err := os.ReadFile(file.Name())
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// run runs a cell, and interrupts it if it starts with //interrupt.
func run(e *engine.Engine, number int, src string) (engine.Result, error) {
	limit := time.Minute
	if strings.HasPrefix(src, "//interrupt") {
		limit = 50 * time.Millisecond
	}
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	return e.Run(ctx, fmt.Sprint("cell ", number), src)
}

func TestSharedCases(t *testing.T) {
	text, err := os.ReadFile(testenv.Path("testdata", "cells.json"))
	if err != nil {
		t.Fatal(err)
	}
	var cases []struct {
		ID, Oracle string
		Cells      []string
		Want       string `json:"expect_stdout"`
	}
	if err := json.Unmarshal(text, &cases); err != nil {
		t.Fatal(err)
	}
	for _, c := range cases {
		t.Run(c.ID, func(t *testing.T) {
			e := engine.New(engine.Options{})
			var failures []error
			got := capture(t, func() {
				for i, src := range c.Cells {
					if _, err := run(e, i+1, src); err != nil {
						failures = append(failures, err)
					}
				}
			})
			if got != c.Want {
				t.Errorf("printed %q, want %q; errors: %v", got, c.Want, failures)
			}
		})
	}
}
