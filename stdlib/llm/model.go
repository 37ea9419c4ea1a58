// Package llm makes subjects of language models.
//
// A [Model] plays any [lab.Game] and answers lone queries. Each call is looked up in the run's store, and
// otherwise passes the model's gate and the run's budget, is retried by one policy, and is stored before it is used.
// [Preview] and [Quote] show what a run would send and cost, and [Transcripts] what it did send.
package llm

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/silicus-lab/silicus/stdlib/llm/provider"
	"github.com/silicus-lab/silicus/stdlib/table"
)

// The defaults of [Settings].
const (
	DefaultParallel  = 64
	ollamaParallel   = 4 // it queues what it cannot serve, and every other conversation evicts its cache
	DefaultMaxTokens = 4096
	roomToReason     = 16384
)

// Settings describe a model. Only the name is needed.
type Settings struct {
	provider.Config
	Price    *Price // by default the listed one, or nothing for a local model
	Parallel int    // the most calls in flight
}

// A Model is a language model with its settings. It is a [lab.Asker].
type Model struct {
	client   *provider.Client
	tariff   *tariff // nil if unknown
	gate     *gate
	settings map[string]string // all that changes a request
	identity [sha256.Size]byte // of the settings
}

// New checks the settings. It does not connect, and needs neither key nor price until a call is made.
func New(s Settings) (*Model, error) {
	family, name, _ := strings.Cut(strings.ToLower(strings.TrimSpace(s.Model)), "/")
	limit, parallel := DefaultMaxTokens, DefaultParallel
	if provider.Reasons(name[strings.LastIndex(name, "/")+1:]) || family == "gemini" {
		limit = roomToReason
	}
	if family == "ollama" {
		parallel = ollamaParallel
	}
	s.MaxTokens, s.Parallel = cmp.Or(s.MaxTokens, limit), cmp.Or(s.Parallel, parallel)
	if s.Parallel < 1 || s.Parallel > provider.MaxParallel {
		return nil, fmt.Errorf("parallel is 1 to %d calls, not %d", provider.MaxParallel, s.Parallel)
	}
	client, err := provider.New(s.Config)
	if err != nil {
		return nil, err
	}
	m := &Model{client: client, gate: newGate(s.Parallel), settings: map[string]string{
		"model": client.Model, "endpoint": client.Endpoint, "max tokens": strconv.Itoa(s.MaxTokens), "temperature": "not sent",
	}}
	if s.Temperature != nil {
		m.settings["temperature"] = fmt.Sprint(*s.Temperature)
	}
	for path, value := range s.Parameters {
		encoded, err := json.Marshal(value)
		if err != nil {
			return nil, fmt.Errorf("the parameter %q cannot be sent: %w", path, err)
		}
		m.settings["parameter "+path] = string(encoded)
	}
	m.identity = sha256.Sum256(fmt.Appendf(nil, "%q", m.settings))
	m.tariff, err = tariffOf(client, s.Price)
	return m, err
}

// Origin describes the model.
func (m *Model) Origin() table.Origin {
	return table.Origin{Who: table.LLM, Label: m.client.Model, Settings: maps.Clone(m.settings)}
}

// Describe lists the model's settings and price, a line each.
func (m *Model) Describe() string {
	lines := []string{m.client.Model}
	for _, name := range slices.Sorted(maps.Keys(m.settings)) {
		if name != "model" {
			lines = append(lines, name+": "+m.settings[name])
		}
	}
	return strings.Join(append(lines, "price: "+m.tariff.String()), "\n  ")
}

// ready says why the model cannot be called, if that is known beforehand.
func (m *Model) ready() error {
	if m.tariff == nil {
		return fmt.Errorf("the price of %s at %s is not known, so no budget could hold; give llm the option price(input, output), in dollars a million tokens",
			m.client.Model, m.client.Endpoint)
	}
	return m.client.Ready()
}
