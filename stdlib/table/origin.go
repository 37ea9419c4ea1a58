package table

import "slices"

// Who says what kind of subject made the choices.
type Who string

// The kinds of subject. The zero value is unknown, as for a file that does not say.
const (
	Simulated Who = "simulated"
	LLM       Who = "LLM"
	People    Who = "people"
)

// An Origin says where the rows of one source came from.
type Origin struct {
	Source   string            `json:"source"` // the value of the source column in those rows
	Who      Who               `json:"who,omitempty"`
	Label    string            `json:"label,omitempty"` // such as "da(0.1, 0.6)" or "choi2014"
	Game     string            `json:"game,omitempty"`
	Settings map[string]string `json:"settings,omitempty"`

	// StandsFor lists the sources whose subjects these stand in for or advise, under the same ids.
	StandsFor []string `json:"standsFor,omitempty"`

	Calls    int       `json:"calls,omitempty"`    // LLM calls behind the rows
	Replayed int       `json:"replayed,omitempty"` // those of them that the store answered
	Dollars  float64   `json:"dollars,omitempty"`  // what the others cost
	Failures []Failure `json:"failures,omitempty"`

	Notes      []string `json:"notes,omitempty"`      // what a reader of the table must be told
	Credit     string   `json:"credit,omitempty"`     // whom to cite
	Restricted bool     `json:"restricted,omitempty"` // it holds text or data that may not be redistributed

	// Attached holds the tables that the rows refer to, such as "hotels".
	Attached map[string]*Table `json:"-"`
}

// A Failure is a question that a subject did not answer. It has no row.
type Failure struct {
	Subject string `json:"subject"`
	Round   int    `json:"round"`
	Cause   string `json:"cause"` // one of a few short phrases, to count by
	Detail  string `json:"detail,omitempty"`
}

// Origins returns where the table's rows came from. The caller must not change their maps and slices.
func (t *Table) Origins() []Origin { return slices.Clone(t.origins) }

// Origin returns the origin of one source.
func (t *Table) Origin(source string) (Origin, bool) {
	i := slices.IndexFunc(t.origins, func(o Origin) bool { return o.Source == source })
	if i < 0 {
		return Origin{}, false
	}
	return t.origins[i], true
}

// WithOrigins returns the table with these origins in place of its own.
//
// Every operation passes origins on through here, by one rule: each source is listed once, and
// a source is dropped when the table has a source column and rows, but none from that source.
func (t *Table) WithOrigins(origins ...Origin) *Table {
	result := &Table{columns: t.columns}
	var inUse map[string]bool
	if i := t.index(Source); i >= 0 && t.Len() > 0 && len(origins) > 1 {
		inUse = map[string]bool{}
		for _, row := range groupRows(t.Len(), t.columns[i]) {
			inUse[t.columns[i].Text(row[0])] = true
		}
	}
	for _, o := range origins {
		if _, listed := result.Origin(o.Source); !listed && (inUse == nil || inUse[o.Source]) {
			result.origins = append(result.origins, o)
		}
	}
	return result
}
