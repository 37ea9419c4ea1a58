package lab

import "strings"

// A Prompt is a game's wording: named parts, whose text holds placeholders such as {round}.
type Prompt struct {
	Parts []Part
}

// A Part is one template of a prompt.
type Part struct {
	Name         string
	Text         string
	Placeholders []string // those that the game fills in this part
	Required     []string // those of them without which the subject cannot answer
}

// Fill returns the named part with its placeholders replaced. The pairs are name, value, name, value.
// Values are inserted as they are and never read as templates.
func (p Prompt) Fill(part string, pairs ...string) string {
	braced := make([]string, len(pairs))
	for i := 0; i < len(pairs); i += 2 {
		braced[i], braced[i+1] = "{"+pairs[i]+"}", pairs[i+1]
	}
	for _, candidate := range p.Parts {
		if candidate.Name == part {
			return strings.NewReplacer(braced...).Replace(candidate.Text)
		}
	}
	return ""
}
