package lab

import (
	"strings"
	"testing"
)

type questions struct {
	Session
	n int
}

func (q questions) Progress() (int, int) { return 0, q.n }

type oneAnswer struct {
	questions
	rows int
}

func (a oneAnswer) MostRows() int { return a.rows }

func TestRunsTooLargeAreRefused(t *testing.T) {
	for _, first := range []Session{questions{n: 25}, oneAnswer{questions{n: 1}, 25}} {
		if err := checkSize(100_000, first, 3<<30); err != nil {
			t.Error(err)
		}
		if err := checkSize(1_000_000, first, 3<<30); err == nil || !strings.Contains(err.Error(), "at most 171341 subjects") {
			t.Errorf("got %v", err)
		}
	}
	if err := checkSize(1000, oneAnswer{questions{n: 1}, 100_000}, 1<<50); err == nil || !strings.Contains(err.Error(), "pass the limit") {
		t.Errorf("got %v", err)
	}
}
