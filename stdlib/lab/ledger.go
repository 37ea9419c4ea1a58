package lab

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/silicus-lab/silicus/stdlib/store"
	"github.com/silicus-lab/silicus/stdlib/table"
)

// Usage counts calls and what they took.
type Usage struct {
	Calls, Replayed int     // the second are those of the first that the store answered
	Input, Output   int     // tokens; output includes reasoning
	Dollars         float64 // paid now
	Worth           float64 // what all the calls cost when they were made
}

// Add adds other to u.
func (u *Usage) Add(other Usage) {
	u.Calls += other.Calls
	u.Replayed += other.Replayed
	u.Input += other.Input
	u.Output += other.Output
	u.Dollars += other.Dollars
	u.Worth += other.Worth
}

// An Entry is the record of one subject's play, or of one [Query].
type Entry struct {
	Index         int // orders the entries
	Subject       string
	Usage         Usage
	Conversations []store.Conversation
	Failures      []table.Failure
	Versions      []string // of the model, as the provider named them
	Closing       string   // the reply to the closing question
}

// A Ledger keeps account of a run's calls. Its zero value is ready, and many goroutines may use it.
type Ledger struct {
	mu      sync.Mutex
	total   Usage
	waiting string
	entries []Entry
}

// Count adds calls to the total as they happen.
func (l *Ledger) Count(u Usage) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.total.Add(u)
	l.waiting = ""
}

// Wait says why the run is held up, until the next count.
func (l *Ledger) Wait(reason string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.waiting = reason
}

// Total returns all that was counted.
func (l *Ledger) Total() Usage {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.total
}

// Status words the total for a progress bar. It is empty until there is something to say.
func (l *Ledger) Status() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	var parts []string
	if made := l.total.Calls - l.total.Replayed; made > 0 {
		parts = append(parts, fmt.Sprintf("%d calls, %s", made, Dollars(l.total.Dollars)))
	}
	if l.total.Replayed > 0 {
		parts = append(parts, fmt.Sprintf("%d from the store", l.total.Replayed))
	}
	if l.waiting != "" {
		parts = append(parts, l.waiting)
	}
	return strings.Join(parts, ", ")
}

// Enter files an entry, whose usage has been counted.
func (l *Ledger) Enter(e Entry) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.entries = append(l.entries, e)
}

// Entries returns the entries in order.
func (l *Ledger) Entries() []Entry {
	l.mu.Lock()
	defer l.mu.Unlock()
	slices.SortStableFunc(l.entries, func(a, b Entry) int { return cmp.Compare(a.Index, b.Index) })
	return slices.Clone(l.entries)
}

const conversationsTable = "conversations"

// Sign adds the ledger's calls, cost, failures and model versions to an origin, and
// attaches the list of its conversations, by which transcripts and studies find the calls.
func (l *Ledger) Sign(o *table.Origin) {
	total := l.Total()
	if total.Calls == 0 {
		return
	}
	o.Calls, o.Replayed, o.Dollars = o.Calls+total.Calls, o.Replayed+total.Replayed, o.Dollars+total.Dollars
	o.Failures = slices.Clip(o.Failures)
	var subjects, places []string
	versions := map[string]bool{}
	for _, e := range l.Entries() {
		o.Failures = append(o.Failures, e.Failures...)
		for _, c := range e.Conversations {
			subjects, places = append(subjects, e.Subject), append(places, fmt.Sprintf("%d/%d", c.Thread, c.Last))
		}
		for _, v := range e.Versions {
			versions[v] = true
		}
	}
	listed := strings.Join(slices.Sorted(maps.Keys(versions)), ", ")
	o.Settings = with(o.Settings, "model version", listed)
	if len(versions) > 1 {
		o.Notes = append(slices.Clip(o.Notes), "More than one version of the model answered: "+listed+".")
	}
	list, _ := table.New(table.Texts(table.Subject, subjects), table.Texts("conversation", places)) // of one length
	if earlier := o.Attached[conversationsTable]; earlier != nil {
		list = table.Stack(earlier, list)
	}
	o.Attached = with(o.Attached, conversationsTable, list)
}

func with[V any](m map[string]V, key string, value V) map[string]V {
	copied := map[string]V{}
	maps.Copy(copied, m)
	copied[key] = value
	return copied
}

// Conversations reads back what [Ledger.Sign] attached to an origin: the conversations
// whose subject keep accepts, in order. That of a [Query] has the subject "".
func Conversations(o table.Origin, keep func(subject string) bool) ([]store.Conversation, error) {
	list := o.Attached[conversationsTable]
	if list == nil {
		return nil, nil
	}
	subjects, err := list.Column(table.Subject)
	if err != nil {
		return nil, err
	}
	places, err := list.Column("conversation")
	if err != nil {
		return nil, err
	}
	var found []store.Conversation
	for row := range list.Len() {
		if !keep(subjects.Text(row)) {
			continue
		}
		thread, last, _ := strings.Cut(places.Text(row), "/")
		var c store.Conversation
		if c.Thread, err = strconv.ParseInt(thread, 10, 64); err == nil {
			c.Last, err = strconv.ParseInt(last, 10, 64)
		}
		if err != nil {
			return nil, fmt.Errorf("the list of conversations of %s is damaged: %w", o.Source, err)
		}
		found = append(found, c)
	}
	return found, nil
}
