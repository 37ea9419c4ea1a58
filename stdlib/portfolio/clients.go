package portfolio

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/silicus-lab/silicus/stdlib/table"
)

// Clients are subjects whose first choices an adviser gets to see.
type Clients struct {
	ids     []string
	lineage []string
	past    [][]Choice
	shown   int
	digest  string
}

// Given makes each subject of past a client, known by its first n choices.
func Given(past *table.Table, n int) (*Clients, error) {
	p, err := panelOf(past, 2)
	if err != nil {
		return nil, err
	}
	c := &Clients{shown: n}
	if c.ids, c.lineage, err = principals(p.subjects.Keys); err != nil {
		return nil, err
	}
	var values []float64
	for subject, rows := range p.subjects.Rows {
		if n < 0 || n > len(rows) {
			return nil, fmt.Errorf("subject %s made %d choices, so the first %d cannot be shown; show fewer, or leave that subject out with Where", c.ids[subject], len(rows), n)
		}
		choices := make([]Choice, n)
		for i, row := range rows[:n] {
			choices[i] = p.choice(row)
			values = append(values, p.prices[0][row], p.prices[1][row], p.quantities[0][row], p.quantities[1][row])
		}
		c.past = append(c.past, choices)
	}
	c.digest = digest(c.ids, values)
	return c, nil
}

func (c *Clients) String() string {
	return table.Counted(len(c.ids), "client") + ", each known by " + table.Counted(c.shown, "choice")
}

// principals returns the ids of a table with one row a subject, and the lineage of whoever stands in for them.
// A stand-in keeps only the id, so the subjects must be of one source.
func principals(t *table.Table) (ids, sources []string, err error) {
	if ids, err = t.Strings(table.Subject); err != nil {
		return nil, nil, err
	}
	of, seen := sourcesOf(t), make(map[string]bool, len(ids))
	for row, id := range ids {
		switch {
		case id == "":
			return nil, nil, missing(row, table.Subject)
		case of[row] != of[0]:
			return nil, nil, fmt.Errorf("the table mixes subjects of %q and %q, whose ids could be confused; play each source alone and stack the results", of[0], of[row])
		case seen[id]:
			return nil, nil, fmt.Errorf("subject %s appears twice; keep one arm, or one row for each subject", id)
		}
		seen[id] = true
	}
	return ids, lineage(t, of[0]), nil
}

// sourcesOf returns each row's source, which is "" in a table that a user made.
func sourcesOf(t *table.Table) []string {
	if sources, err := t.Strings(table.Source); err == nil {
		return sources
	}
	var only string
	if origins := t.Origins(); len(origins) == 1 {
		only = origins[0].Source
	}
	return slices.Repeat([]string{only}, t.Len())
}

// lineage returns a source and then those that it stands for, the nearest first.
func lineage(t *table.Table, source string) []string {
	if source == "" {
		return nil
	}
	origin, _ := t.Origin(source)
	return append([]string{source}, origin.StandsFor...)
}

// digest tells apart runs that differ only in the data behind them.
func digest[T float32 | float64](ids []string, values []T) string {
	text, _ := binary.Append(fmt.Appendf(nil, "%q", ids), binary.LittleEndian, values)
	sum := sha256.Sum256(text)
	return fmt.Sprintf("%x", sum[:8])
}
