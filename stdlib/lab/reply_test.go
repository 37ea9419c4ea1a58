package lab

import (
	"strings"
	"testing"
)

func TestWithoutReasoning(t *testing.T) {
	for reply, want := range map[string]string{
		" Go\n":                    "Go",
		"<think>Stay?</think>\nGo": "Go",
		"Stay?</think>Go":          "Go",
		"<think>a</think>Stay<think>b</think> Go": "Go",
		"Go <think>It looks clean.</think>":       "Go",
		"[THINK]Stay?[/THINK]Go":                  "Go",
		"<think>I lean to Go":                     "",
		"I lean to Go</think>":                    "",
		"Go<think>Wait, no":                       "",
		"<think>a</think>Go<think>Wait, no":       "",
	} {
		if got := WithoutReasoning(reply); got != want {
			t.Errorf("%q: got %q, want %q", reply, got, want)
		}
	}
}

func FuzzWithoutReasoning(f *testing.F) {
	f.Add("a<think>b</think>c<thinking>")
	f.Fuzz(func(t *testing.T, reply string) {
		got := WithoutReasoning(reply)
		if !strings.Contains(reply, got) || strings.Contains(got, "<think>") || strings.Contains(got, "</think>") {
			t.Errorf("%q gave %q", reply, got)
		}
	})
}
