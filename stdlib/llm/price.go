package llm

import (
	_ "embed" // for the list of prices
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/silicus-lab/silicus/stdlib/llm/provider"
)

//go:embed prices.txt
var priceList string

// PricesDated is the day on which the listed prices held.
const PricesDated = "2027-01-02"

// A Price is in dollars a million tokens.
type Price struct{ Input, Output float64 }

type rates struct{ input, output, cached, written float64 }

// A tariff is a model's rates, and those for a request of more than longAbove input tokens.
type tariff struct {
	usual, long rates
	longAbove   int
	source      string
}

// cacheSurcharge is the most that any listed model charges for input that it writes to its cache.
const cacheSurcharge = 1.25

func tariffOf(client *provider.Client, given *Price) (*tariff, error) {
	switch {
	case given != nil:
		if !(given.Input >= 0 && given.Output >= 0) || math.IsInf(given.Input+given.Output, 0) {
			return nil, fmt.Errorf("a price is two amounts of 0 or more, not %v and %v", given.Input, given.Output)
		}
		usual := rates{input: given.Input, output: given.Output, cached: given.Input, written: given.Input * cacheSurcharge}
		return &tariff{usual: usual, longAbove: math.MaxInt, source: "as given"}, nil
	case client.Local():
		return &tariff{}, nil
	case client.AtHome() && client.Parameters["service_tier"] == nil && client.Parameters["speed"] == nil:
		return listed(client.Model), nil
	}
	return nil, nil
}

// listed matches whole names only, since a model's snapshots and relatives can cost many times as much.
func listed(model string) *tariff {
	_, rest, found := strings.Cut(priceList, "\n"+model+" ")
	if !found {
		return nil
	}
	line, _, _ := strings.Cut(rest, "\n")
	var v []float64
	for field := range strings.FieldsSeq(line) {
		number, _ := strconv.ParseFloat(field, 64) // a test reads every line
		v = append(v, number)
	}
	t := &tariff{usual: rates{v[0], v[1], v[2], v[3]}, longAbove: math.MaxInt, source: "as listed on " + PricesDated}
	if len(v) > 4 {
		t.longAbove, t.long = int(v[4]), rates{v[5], v[6], v[7], v[8]}
	}
	return t
}

func (t *tariff) free() bool { return t.usual == rates{} }

func (t *tariff) cost(n provider.Tokens) float64 {
	r := t.usual
	if n.Input > t.longAbove {
		r = t.long
	}
	plain := max(n.Input-n.Cached-n.Written, 0)
	return (float64(plain)*r.input + float64(n.Cached)*r.cached + float64(n.Written)*r.written + float64(n.Output)*r.output) / 1e6
}

func (t *tariff) String() string {
	switch {
	case t == nil:
		return "not known; give price(input, output)"
	case t.free():
		return "free"
	}
	return fmt.Sprintf("$%v in and $%v out a million tokens, %s", t.usual.input, t.usual.output, t.source)
}

// mostTokens bounds the input tokens of a request: no token is shorter than a byte, and a chat template adds a few.
func mostTokens(messages []provider.Message) int {
	const forRequest, forMessage = 64, 8
	total := forRequest
	for _, m := range messages {
		total += len(m.Text) + forMessage
	}
	return total
}

// Listed names the models whose prices are known.
func Listed() []string {
	var names []string
	for line := range strings.Lines(priceList) {
		if name, _, _ := strings.Cut(line, " "); name != "#" {
			names = append(names, name)
		}
	}
	return names
}
