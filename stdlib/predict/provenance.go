package predict

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"math"
	"slices"
	"strings"
)

// A provenance is what a model must remember of its training data.
type provenance struct {
	Features string  `json:"features,omitempty"` // their source; empty before any training
	Players  []trace `json:"players,omitempty"`
}

// A trace knows a player again, also under another source. Players on one seed meet the same reviews and may
// well choose alike, so equal choices alone count only if a source has no name and reaction times cannot decide.
type trace struct {
	playerID
	Timed   []uint64 `json:"timed,omitempty"`   // a hash of each game whose reaction times nobody could repeat
	Opening uint64   `json:"opening,omitempty"` // a hash of the id and the first decisions; 0 if they are too few
}

const (
	tellingTimes     = 5 // different ones in a game
	openingDecisions = 20
)

func (t trace) unnamed() bool {
	return t.Source == "" || strings.HasPrefix(t.Source, "file #") || strings.HasPrefix(t.Source, "table #")
}

// trace describes a player whose games are among the log's rows.
func (l *log) trace(p player) trace {
	t := trace{playerID: p.playerID}
	hash := func(text string, rows []int, ms []float64) uint64 {
		record := []byte(text)
		for _, row := range rows {
			record = append(append(record, byte(l.went[row])), l.review.Text(row)...)
			if ms != nil && ms[row] >= 0 {
				record = binary.LittleEndian.AppendUint64(record, math.Float64bits(math.Round(ms[row])))
			}
		}
		h := fnv.New64a()
		h.Write(record)
		return h.Sum64()
	}
	first, last := p.games[0], p.games[len(p.games)-1]
	if rows := l.rows[first.Start : last.Start+last.Len]; len(rows) >= openingDecisions {
		t.Opening = hash(p.Subject, rows[:openingDecisions], nil)
	}
	for _, g := range p.games {
		if rows := l.rows[g.Start:][:g.Len]; l.telling(rows) {
			t.Timed = append(t.Timed, hash("", rows, l.ms))
		}
	}
	return t
}

func (l *log) telling(rows []int) bool {
	times := make([]float64, 0, tellingTimes)
	for i := 0; l.ms != nil && i < len(rows) && len(times) < tellingTimes; i++ {
		if ms := l.ms[rows[i]]; ms >= 0 && !slices.Contains(times, ms) {
			times = append(times, ms)
		}
	}
	return len(times) == tellingTimes
}

// A roster finds the players who have been added to it.
type roster struct {
	ids      map[playerID]bool
	timed    map[uint64]playerID
	openings map[uint64][]trace
}

func newRoster() roster {
	return roster{map[playerID]bool{}, map[uint64]playerID{}, map[uint64][]trace{}}
}

func (r roster) add(t trace) {
	r.ids[t.playerID] = true
	for _, game := range t.Timed {
		r.timed[game] = t.playerID
	}
	if t.Opening != 0 {
		r.openings[t.Opening] = append(r.openings[t.Opening], t)
	}
}

// find names a player who is on the roster, as the subject of a sentence, or else gives "".
func (r roster) find(t trace) string {
	alias := func(other playerID) string {
		return fmt.Sprintf("%s, who played exactly as %s did,", t.playerID, other)
	}
	if r.ids[t.playerID] {
		return t.String()
	}
	for _, game := range t.Timed {
		if other, ok := r.timed[game]; ok {
			return alias(other)
		}
	}
	for _, other := range r.openings[t.Opening] {
		if (t.unnamed() || other.unnamed()) && (t.Timed == nil || other.Timed == nil) {
			return alias(other.playerID)
		}
	}
	return ""
}

func (l *log) provenance() provenance { return provenance{l.shown.Source, l.traces} }

// with adds more training data, whose features must be of the same source.
func (p provenance) with(more provenance) (provenance, error) {
	return provenance{cmp.Or(p.Features, more.Features), slices.Concat(p.Players, more.Players)}, p.checkFeatures(more.Features)
}

func (p provenance) checkFeatures(source string) error {
	if p.Features == "" || source == "" || p.Features == source {
		return nil
	}
	return fmt.Errorf("the model learns from review features that are %q, and cannot use ones that are %q; play on the same hotels, or give both tables one source with features(t)", p.Features, source)
}

// checkTest refuses test data on which an accuracy would mean nothing.
func (p provenance) checkTest(test *log) error {
	trained := newRoster()
	for _, t := range p.Players {
		trained.add(t)
	}
	for _, t := range test.traces {
		if who := trained.find(t); who != "" {
			return fmt.Errorf("%s is in both the training and the test data; split the players with holdOut, or play the test data with another seed", who)
		}
	}
	return p.checkFeatures(test.shown.Source)
}

// checkDistinct refuses a log that cannot be dealt to folds, because it holds a player twice.
func (l *log) checkDistinct() error {
	earlier := newRoster()
	for _, t := range l.traces {
		if who := earlier.find(t); who != "" {
			return fmt.Errorf("%s is in the table twice, and would be in both the training and the test data; take one arm or source at a time", who)
		}
		earlier.add(t)
	}
	return nil
}
