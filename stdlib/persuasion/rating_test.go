package persuasion

import (
	"math"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/silicus-lab/silicus/stdlib/lab"
	"github.com/silicus-lab/silicus/stdlib/llm"
	"github.com/silicus-lab/silicus/stdlib/llm/llmtest"
	"github.com/silicus-lab/silicus/stdlib/llm/provider"
	"github.com/silicus-lab/silicus/stdlib/store"
	"github.com/silicus-lab/silicus/stdlib/table"
)

// token lists texts and probabilities in turn. The first is the one that was drawn.
func token(pairs ...any) lab.Token {
	t := lab.Token{Text: pairs[0].(string)}
	for i := 0; i < len(pairs); i += 2 {
		t.Top = append(t.Top, lab.Chance{Text: pairs[i].(string), P: pairs[i+1].(float64)})
	}
	return t
}

func TestWeighTokens(t *testing.T) {
	none := math.NaN()
	for name, c := range map[string]struct {
		tokens       []lab.Token
		rating, want float64
	}{
		"whole numbers":     {[]lab.Token{token("85", 0.5, " 100", 0.1, "79", 0.2, "8", 0.1, "The", 0.1)}, 85, 0.6 / 0.9},
		"digits":            {[]lab.Token{token("8", 0.5, "9", 0.1, "7", 0.4), token("5", 0.9, "0", 0.1)}, 85, 0.6},
		"digits of 100":     {[]lab.Token{token("1", 0.6, "7", 0.4), token("0", 0.9, "5", 0.1), token("0", 0.5, "\n", 0.5)}, 100, 0.27},
		"digits of 10":      {[]lab.Token{token("1", 0.9, "8", 0.1), token("0", 1.0)}, 10, 0.1},
		"a little on 1":     {[]lab.Token{token("9", 0.6, "7", 0.3, "1", 0.1), token("0", 1.0)}, 90, 2.0 / 3},
		"too much on 1":     {[]lab.Token{token("9", 0.6, "1", 0.4), token("0", 1.0)}, 90, none},
		"after reasoning":   {[]lab.Token{token("70", 1.0), token("</think>", 1.0), token("70", 0.75, "80", 0.25)}, 70, 0.25},
		"with the scale":    {[]lab.Token{token("**", 1.0), token("100", 0.75, "60", 0.25), token("/", 1.0), token("100", 1.0)}, 100, 0.75},
		"100 after thought": {[]lab.Token{token("100", 1.0), token("</think>", 1.0), token("100", 0.75, "60", 0.25)}, 100, 0.75},
		"mostly prose":      {[]lab.Token{token("85", 0.2, "I", 0.8)}, 85, none},
		"no tokens":         {nil, 85, none},
	} {
		high, all := weighTokens(c.tokens, c.rating)
		if got := high / all; math.IsNaN(got) != math.IsNaN(c.want) || math.Abs(got-c.want) > 1e-12 {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestReadRating(t *testing.T) {
	for reply, want := range map[string]float64{
		"85": 85, "**92**/100": 92, "On a scale from 1 to 100, I give it 40.": 40, "100 out of 100": 100, "79.5": 79.5,
		"8/10": -1, "70-80": -1, "850": -1, "good": -1, "-5": -1, "eighty": -1,
	} {
		if got, err := readRating(reply); (err != nil) != (want < 0) || err == nil && got != want {
			t.Errorf("%q: got %v, %v", reply, got, err)
		}
	}
}

func standIn(t *testing.T, answer func(llmtest.Request) llmtest.Reply) (lab.Asker, lab.Run, *llmtest.Server) {
	server, dir := llmtest.New(t, answer), t.TempDir()
	open := sync.OnceValues(func() (*store.Store, error) { return store.Open(dir) })
	t.Cleanup(func() { _ = must(open()).Close() })
	model := must(llm.New(llm.Settings{Config: provider.Config{Model: "openai/test", Endpoint: server.URL}}))
	return model, lab.Run{Store: open, Ledger: new(lab.Ledger)}, server
}

func twoHotels() *Catalogue {
	return must(NewCatalogue(must(table.New(
		table.Texts("hotel", []string{"A", "A", "B", "B"}), table.Texts("liked", []string{"sunny", "unseen", "cloudy", "unseen"}),
		table.Repeat("disliked", "", 4), table.Floats("score", []float64{10, 9, 5, 4})))))
}

func TestModelReader(t *testing.T) {
	game := must(New(Settings{Hotels: twoHotels(), Experts: experts("SendBest")}))
	var ratings atomic.Int64
	sunny := func(r llmtest.Request) bool { return strings.Contains(r.Body, "sunny") }
	for name, c := range map[string]struct {
		samples, calls int
		answer         func(llmtest.Request) llmtest.Reply
		sunny, cloudy  float64
	}{
		"probabilities": {0, 2, func(r llmtest.Request) llmtest.Reply {
			if sunny(r) {
				return llmtest.Reply{Text: "90", Chances: map[string]float64{"90": 0.7, "70": 0.3}}
			}
			return llmtest.Reply{Text: "20", Chances: map[string]float64{"20": 0.9, "80": 0.1}}
		}, 0.7, 0.1},
		"none given": {0, 1 + 2*DefaultSamples, func(r llmtest.Request) llmtest.Reply { return llmtest.Reply{Text: either(sunny(r), "80", "79")} }, 1, 0},
		"sampled": {200, 400, func(r llmtest.Request) llmtest.Reply {
			return llmtest.Reply{Text: either(sunny(r) && ratings.Add(1)%2 == 0, "95", "30")}
		}, 0.5, 0},
	} {
		model, run, server := standIn(t, c.answer)
		choices := must(lab.Play(t.Context(), game, lab.Subjects{N: 200, Agent: ModelReader{Model: model, Samples: c.samples}}, run))
		good := must(choices.Floats("good"))
		for quality, want := range []float64{c.cloudy, c.sunny} {
			part := choices.Where(func(row int) bool { return good[row] == float64(quality) })
			if got := sum(part, "went") / float64(part.Len()); math.Abs(got-want) > 0.08 {
				t.Errorf("%s: %v went, want %v", name, got, want)
			}
		}
		if server.Calls() != c.calls {
			t.Errorf("%s: %d calls, want %d", name, server.Calls(), c.calls)
		}
	}

	model, run, _ := standIn(t, func(r llmtest.Request) llmtest.Reply {
		return llmtest.Reply{Text: either(sunny(r), "90", "No comment.")}
	})
	choices := must(lab.Play(t.Context(), game, lab.Subjects{N: 9, Agent: ModelReader{Model: model, Samples: 1}}, run))
	unrated := func(f table.Failure) bool { return f.Cause == "no rating" }
	if sum(choices, "good") != float64(choices.Len()) || !slices.ContainsFunc(choices.Origins()[0].Failures, unrated) {
		t.Errorf("an unrated review must give a failure and no row:\n%v", choices)
	}
}

func TestTagged(t *testing.T) {
	model, run, server := standIn(t, func(r llmtest.Request) llmtest.Reply {
		switch {
		case !strings.Contains(r.Body, "sunny"):
			return llmtest.Reply{Text: "Liked: none\nDisliked: none"}
		case len(r.Texts()) == 1:
			return llmtest.Reply{Text: "Liked: weather\nDisliked: none"}
		}
		return llmtest.Reply{Text: "Here you are.\n**Liked:** View, summary\n- Disliked: air and price."}
	})
	tagged := must(twoHotels().Tagged(t.Context(), model, &run))
	var set []string
	for i, name := range FeatureNames() {
		if tagged.hotels[0].Reviews[0].Features.Has(i) {
			set = append(set, name)
		}
	}
	const want = "likedView likedSummary likedShort dislikedPrice dislikedAir dislikedEmpty dislikedShort mostlyLiked"
	if got := strings.Join(set, " "); got != want || server.Calls() != 4 || must(NewCatalogue(tagged.Table())).source != "tagged by openai/test" {
		t.Errorf("%s, after %d calls, %s", got, server.Calls(), tagged.source)
	}
	model, run, _ = standIn(t, func(llmtest.Request) llmtest.Reply { return llmtest.Reply{Text: "No."} })
	_, err := twoHotels().Tagged(t.Context(), model, &run)
	wantError(t, err, "no usable tags for 4 reviews")
}
