package reply

import (
	"slices"
	"strings"
)

// flattenTables writes each row of a table as a sentence that repeats the headings, less returns and payoffs.
func flattenTables(text string) string {
	lines := strings.Split(text, "\n")
	if len(lines) == 1 {
		return text
	}
	var labels []string
	var separator string
	for i, line := range lines {
		if cells := cellsOf(line, separator); len(labels) > 0 && len(cells) <= len(labels) && strings.Contains(line, separator) {
			if strings.Trim(line, "|-:=+ \t\r") == "" {
				lines[i] = "-"
				continue
			}
			if row := split(line); row.count(number) > 0 {
				lines[i] = sentenceOf(labels, cells)
				continue
			}
		}
		if labels, separator = headings(line); labels != nil {
			lines[i] = ""
		}
	}
	return strings.Join(lines, "\n")
}

func cellsOf(line, separator string) []string {
	if separator == "" {
		return nil
	}
	cells := strings.Split(strings.Trim(line, "| \t\r"), separator)
	if separator == "  " {
		cells = slices.DeleteFunc(cells, func(cell string) bool { return strings.TrimSpace(cell) == "" })
	}
	return cells
}

// ignored labels a column that holds no points.
const ignored = "-"

// headings returns what to put ahead of each column's cells, if the line can head a table.
func headings(line string) (labels []string, separator string) {
	for _, separator = range []string{"|", "\t", ",", ";", "  "} {
		cells := cellsOf(line, separator)
		if len(cells) < 2 {
			continue
		}
		for _, cell := range cells {
			ts := split(cell)
			if ts.count(stop) > 0 && separator != "|" || ts.count(number) > 0 && !ts.has("a", "b") || ts.has(":", "=", "{") && separator != "|" ||
				len(ts) > 4 && separator != "|" || slices.ContainsFunc(ts, func(t token) bool { return t.kind == number && (t.value > 1 || t.value == 0) }) {
				return nil, ""
			}
			labels = append(labels, labelOf(ts))
		}
		if separator == "|" || slices.Contains(labels, "round ") || slices.Contains(labels, "A: ") && slices.Contains(labels, "B: ") {
			return labels, separator
		}
		break
	}
	return nil, ""
}

func labelOf(heading tokens) string {
	var assets []string
	for _, t := range heading {
		if t.is("a", "b") {
			assets = append(assets, strings.ToUpper(t.text))
		}
	}
	switch {
	case heading.has(payoffWords...) || heading.has("per", "probability", "chance", "total", "ratio", "reason", "reasoning", "rationale", "notes"):
		return ignored
	case len(assets) > 0:
		return strings.Join(assets, "/") + ": "
	case heading.has("round", "rounds"):
		return "round "
	}
	return ""
}

func sentenceOf(labels, cells []string) string {
	var sentence strings.Builder
	for i, label := range labels[:len(cells)] {
		if label == "round " && strings.Contains(strings.ToLower(cells[i]), "r") {
			label = ""
		}
		if label != ignored {
			sentence.WriteString(label + strings.TrimSpace(cells[i]) + " | ")
		}
	}
	return sentence.String()
}
