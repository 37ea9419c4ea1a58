package lab

import "strings"

// The tags that models put around their reasoning.
var reasoningTags = [][2]string{{"<think>", "</think>"}, {"<thinking>", "</thinking>"}, {"<reasoning>", "</reasoning>"}, {"[THINK]", "[/THINK]"}}

// WithoutReasoning returns the part of a reply that is meant as the answer: what follows the last
// closing tag, whose opening tag a chat template may have swallowed, or if nothing does, what came before
// the first opening tag. A reply whose reasoning never closes has no answer.
func WithoutReasoning(reply string) string {
	for _, tags := range reasoningTags {
		opening, closing := tags[0], tags[1]
		after := reply
		if i := strings.LastIndex(reply, closing); i >= 0 {
			after = reply[i+len(closing):]
		}
		if strings.Contains(after, opening) {
			return ""
		}
		if before, _, opened := strings.Cut(reply, opening); opened && strings.TrimSpace(after) == "" && !strings.Contains(before, closing) {
			after = before
		}
		reply = after
	}
	return strings.TrimSpace(reply)
}

// Excerpt returns text on one line, cut to at most so many characters and an ellipsis.
func Excerpt(text string, most int) string {
	text = strings.Join(strings.Fields(text), " ")
	for i := range text {
		if most--; most < 0 {
			return text[:i] + "…"
		}
	}
	return text
}
