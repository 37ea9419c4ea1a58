package suggest

import "testing"

func TestNearest(t *testing.T) {
	known := []string{"help", "Head", "xA", "fitDA", "persuasion", "n"}
	for typed, want := range map[string]string{"hlep": "help", "xa": "xA", "fitda": "fitDA", "persausoin": "", "persxasion": "persuasion", "mean": "", "k": "", "N": "n"} {
		if got := Nearest(typed, known); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", typed, got, want)
		}
	}
}
