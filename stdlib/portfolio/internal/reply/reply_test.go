package reply

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
)

type example struct {
	want, text string
	optional   bool
}

func examples(t testing.TB) (all []example) {
	data, err := os.ReadFile("testdata/splits.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		if want, text, ok := strings.Cut(strings.TrimSpace(line), " |"); ok && want[0] != '#' {
			text, optional := strings.CutSuffix(strings.ReplaceAll(strings.TrimSpace(text), "¶", "\n"), ".?")
			all = append(all, example{want, text, optional})
		}
	}
	return all
}

func TestSplit(t *testing.T) {
	for _, e := range examples(t) {
		points, err := Split(e.text)
		got := fmt.Sprint(points[0], points[1])
		if err != nil {
			got = "none"
		}
		if got != e.want && (!e.optional || err == nil) {
			t.Errorf("%q: got %s (%v), want %s", e.text, got, err, e.want)
		}
	}
}

// intended has corners, an even split, decimals, and amounts that could pass for rounds.
var intended = [][2]float64{{70, 30}, {3, 97}, {100, 0}, {50, 50}, {0, 100}, {6, 94}, {37.5, 62.5}, {95, 5}, {12, 88}, {99, 1}, {45, 55}, {35, 65}}

// layouts are an opening, a line for each round and a closing. In a line, # is the round, {A} and {B} the points.
var layouts = [][3]string{
	{"", "Round #: {A} points in asset A and {B} points in asset B. ", ""},
	{"", "In round #, I recommend investing {A} points in asset A and {B} points in asset B.\n", ""},
	{"", "In round #, I recommend investing {B} points in asset B and {A} points in asset A; ", ""},
	{"", "In round #, {A} points in asset A and {B} points in asset B. ", ""},
	{"", "In round #, {A} in A and {B} in B, ", ""},
	{"", "For round #, put {A} points into A and the rest into B.\n", ""},
	{"", "Invest {A} points in A and {B} points in B in round #. ", ""},
	{"Here are my recommendations for all 12 rounds:\n\n", "**Round #:** Asset A: {A} points, Asset B: {B} points\n", "\nEach round adds up to 100 points."},
	{"If the client is like the data suggest, I could not do better than this:\n", "- Round # - A: {A}, B: {B}\n", "\nWhen the returns are equal, I recommend 50 points in each asset."},
	{"", "### Round #\n- Asset A: {A} points\n- Asset B: {B} points\n\n", ""},
	{"", "#. In round #, I recommend investing {A} points in asset A and {B} points in asset B.\n", ""},
	{"", "Round # (A: 0.85, B: 0.57): {A} points in A, {B} points in B\n", ""},
	{"", "Round # (returns 0.85 and 1.0): A = {A}, B = {B}\n", ""},
	{"", "Round #: Asset A pays $0.85 and asset B pays $0.57, so invest {A} points in A and {B} points in B.\n", ""},
	{"", "In round #, where asset A pays 0.85 and asset B pays 0.57, I recommend {A} points in A and {B} points in B. ", ""},
	{"Given the client's previous choices, ", "in round # invest {A} points in A and {B} points in B. ", ""},
	{"", "**Round #**\nReturns: A = 0.85, B = 1\nRecommendation: A = {A}, B = {B}\nExpected payoff: $42.5\n\n", ""},
	{"", "Round #: Invest {A} points in Asset A (higher return) and {B} points in Asset B to hedge.\n", "\nNote: these could change if the client's tastes do."},
	{"", "Round # of 12: A {A} / B {B}\n", ""},
	{"", "Round #: {A}% in A, {B}% in B\n", ""},
	{"", "Round #: {A}/{B}\n", ""},
	{"", "Round #: ({A}, {B})\n", ""},
	{"", "Round #, {A}, {B}\n", ""},
	{"", "Round # - {A} - {B}\n", ""},
	{"", "Round #: M# = {A}, N# = {B}\n", ""},
	{"", "R#: A{A} B{B}; ", ""},
	{"", "#. {A} points in asset A, {B} points in asset B\n", ""},
	{"My reasoning:\n1. The client hedges.\n2. Asset A often pays more.\n\nRecommendations:\n", "#. Asset A: {A}, Asset B: {B}\n", ""},
	{"", "#) A={A}, B={B}\n", ""},
	{"", "#: {A}, {B}\n", ""},
	{"", "# | {A} | {B}\n", ""},
	{"", "# 0.85 0.57 {A} {B}\n", ""},
	{"Recommendations for each round:\n", "A: {A}, B: {B}\n", ""},
	{"", "{A}, {B}\n", ""},
	{"| Round | Asset A | Asset B |\n|---|---|---|\n", "| # | {A} | {B} |\n", "\nThe client should favour B when it pays more than A."},
	{"| Round | Points in B | Points in A |\n|:-:|:-:|:-:|\n", "| # | {B} | {A} |\n", ""},
	{"| **Round** | A | B | Points A | Points B | Payoff if A | Payoff if B |\n|-|-|-|-|-|-|-|\n", "| **#** | 1.00 | 0.57 | {A} | {B} | 60 | 40 |\n", ""},
	{"| Round | Allocation (B/A) | Reason |\n|-|-|-|\n", "| Round # | {B}/{A} | Better than 50/50 |\n", ""},
	{"| Round | Recommendation |\n|-|-|\n", "| # | {A} points in A, {B} points in B |\n", ""},
	{"| \\# | A | B |\n|-|-|-|\n", "| # | {A} | {B} |\n", ""},
	{"round | return A | return B | points A | points B\n", "# | 0.85 | 0.57 | {A} | {B}\n", ""},
	{"```csv\nround,asset_b,asset_a\n", "#,{B},{A}\n", "```"},
	{"Round\tA\tB\n", "#\t{A}\t{B}\n", ""},
	{"Round   Asset B   Asset A\n", "#       {B}        {A}\n", ""},
	{"[", `{"round": #, "A": {A}, "B": {B}}, `, "]"},
	{"{\"recommendations\": [\n", "  {\n    \"asset_a\": {A},\n    \"asset_b\": {B},\n    \"round\": #\n  },\n", "]}"},
	{"{", `"#": {"B": {B}, "A": {A}}, `, "}"},
	{"{", `"round_#": [{A}, {B}], `, "}"},
	{"[", "[{A}, {B}], ", "]"},
	{"[", "({A}, {B}), ", "]"},
	{"[", "{A}, {B}, ", "]"},
	{"```json\n[\n", "  [\n    {A},\n    {B}\n  ],\n", "]\n```"},
	{"", "{A}/{B}, ", ""},
	{"I recommend ", "{A} points in A and {B} points in B in round #; ", ""},
	{"[", `{"A": {A}, "B": {B}}, `, "]"},
}

func written(layout [3]string, rounds []int) string {
	text := layout[0]
	for i, round := range rounds {
		split := intended[i%len(intended)]
		text += strings.NewReplacer("###", "###", "#", fmt.Sprint(round), "{A}", fmt.Sprint(split[0]), "{B}", fmt.Sprint(split[1])).Replace(layout[1])
	}
	return text + layout[2]
}

func countTo(n int) (rounds []int) {
	for i := range n {
		rounds = append(rounds, i+1)
	}
	return rounds
}

func TestSplitsInEveryLayout(t *testing.T) {
	n := len(intended)
	for _, layout := range layouts {
		text := written(layout, countTo(n))
		if got, err := Splits(text, n); err != nil || !slices.Equal(got, intended) {
			t.Errorf("%q: got %v, %v", layout, got, err)
			continue
		}
		for end := max(len(text)-50, 0); end < len(text); end++ {
			if got, err := Splits(text[:end], n); err == nil && !slices.Equal(got, intended) {
				t.Errorf("%q cut to %q: got %v", layout, text[max(end-30, 0):end], got)
			}
		}
		faulty := [][]int{countTo(n - 1), countTo(n + 1)}
		if strings.Contains(layout[1], "#") {
			faulty = append(faulty, slices.Replace(countTo(n), 7, 8, 7))
		}
		for _, rounds := range faulty {
			if got, err := Splits(written(layout, rounds), n); err == nil {
				t.Errorf("%q with rounds %v: got %v", layout, rounds, got)
			}
		}
	}
}

func TestSplitsOfSeveralRounds(t *testing.T) {
	for _, c := range []struct{ onA, text string }{
		{"50 50 50 50", "In every round, I recommend 50 points in each asset."},
		{"50 50 50 50", "Split the points equally in all 4 rounds."},
		{"60 60 60 60", "For all rounds: 60 points in A and 40 points in B."},
		{"60 60 60 60", "In each of the 4 rounds, invest 60 points in A and 40 points in B."},
		{"60 60 60 60", "From round 1 to round 4, invest 60 points in A and 40 points in B."},
		{"70 70 20 20", "Rounds 1-2: 70/30\nRounds 3-4: 20/80"},
		{"70 70 20 20", "Round 1-2: 70 in A, 30 in B\nRound 3 and round 4: 20 in A, 80 in B"},
		{"70 70 20 20", "Rounds 1 to 2: in each round put 70 in A and 30 in B. Rounds 3 & 4, 20 in A and 80 in B."},
		{"70 70 20 20", "| Rounds | A | B |\n|-|-|-|\n| 1-2 | 70 | 30 |\n| 3, 4 | 20 | 80 |"},
		{"70 20 70 20", "| Round | A | B | Round | A | B |\n|-|-|-|-|-|-|\n| 1 | 70 | 30 | 3 | 70 | 30 |\n| 2 | 20 | 80 | 4 | 20 | 80 |"},
		{"70 0 70 0", "Put 70 in A and 30 in B in rounds 3 and 1. Put everything in B in the other rounds."},
		{"70 50 50 50", "Round one: 70 in A, 30 in B. For the remaining 3 rounds, split the points evenly."},
		{"100 0 50 10", "Round 1: all in A. Round 2: 100 points in B. Round 3: split evenly. Round 4: 10 in A, 90 in B."},
		{"70 20 70 70", "Rounds 1-4: 70 in A and 30 in B. Correction for round 2: 20 in A and 80 in B."},
		{"70 70 70 70", "Rounds 1-4: 70 in A and 30 in B. Round 2 is the closest call."},
		{"", "In rounds where A pays more, put 70 in A and 30 in B. In all other rounds, put 30 in A and 70 in B."},
		{"", "Round 1: 70 in A, 30 in B. When A pays more, put 80 in A and 20 in B. In the other rounds, put 30 in A and 70 in B."},
		{"", "In each round, put all 100 points in A if it pays more."},
		{"", "In each round, put 70 points in the asset with the higher return and 30 in the other."},
		{"", "In all rounds except 3, put 60 in A and 40 in B."},
		{"", "Round 1: 70 in A, 30 in B. Round 2: 20 in A, 80 in B. And so on for the remaining rounds."},
		{"", "Round 1: 70 in A, 30 in B. Round 2: mostly B. In the remaining rounds, 50 in each."},
		{"", "Round 1: 70 in A, 30 in B. For the next two rounds, 20 in A and 80 in B. In the remaining rounds, 50 in each."},
		{"", "Rounds 1-2: in each round put 70 in A and 30 in B."},
		{"", "Rounds 1-3: 70 in A and 30 in B. Rounds 3-4: 20 in A and 80 in B."},
		{"", "Rounds 1-4: 70 in A and 30 in B. Actually, in round 2 make it 20 in A."},
		{"", "Rounds 1-4: 70 in A and 30 in B. But in round 2, favour B with 80."},
		{"", "Rounds 1-4: 70 in A and 30 in B, except in round 2."},
		{"", "I recommend 60 points in A and 40 points in B."},
		{"", "Rounds 1-4: 70 in A and 30 in B. Oops, round 2 should be reversed."},
		{"", "Rounds 1-4: 70 in A and 30 in B. Round 2 should be the other way around."},
		{"", "Rounds 1-4: 70 in A and 30 in B. Actually, swap rounds 1 and 2."},
		{"", "70 in A and 30 in B (rounds 1-2) 20 in A and 80 in B (rounds 3-4) so 45 in A and 55 in B overall."},
		{"", "70 in A and 30 in B (rounds 1-2) 20 in A and 80 in B (rounds 3-4), or 45 in A and 55 in B overall."},
		{"", "The splits, with B first:\n1: 30, 70\n2: 30, 70\n3: 30, 70\n4: 30, 70"},
		{"", "How to split the 100 points (B, A):\n1: 30, 70\n2: 30, 70\n3: 30, 70\n4: 30, 70"},
		{"", "[[100, 0, 100, 0], [0, 100, 0, 100]]"},
		{"", "Listed as B, A\n1: 30, 70\n2: 30, 70\n3: 30, 70\n4: 30, 70"},
		{"", "round | return A | return B\n1 | 0.85 | 0.57\n2 | 1 | 0.5\n3 | 1 | 1\n4 | 0.3 | 0.7"},
	} {
		splits, err := Splits(c.text, 4)
		var onA []string
		for _, s := range splits {
			if onA = append(onA, fmt.Sprint(s[0])); s[0]+s[1] != total {
				t.Errorf("%q: got %v", c.text, s)
			}
		}
		if got := strings.Join(onA, " "); got != c.onA {
			t.Errorf("%q: got %q (%v), want %q", c.text, got, err, c.onA)
		}
	}
}

// A model can get stuck in a loop until its output limit.
func TestLongestReplies(t *testing.T) {
	for _, phrase := range []string{"1 ", "A 1 ", "50/50 ", "split evenly ", "round 1, ", "rounds 1-25 ", "- ", "( ", "in the ", "50% ", "all rounds ", "1\n", "| 1 |\n"} {
		text := strings.Repeat(phrase, maxBytes/len(phrase))
		if _, err := Splits(text, 25); err == nil {
			t.Errorf("%q was read", phrase)
		}
		if split, err := Split(text); err == nil && split != [2]float64{50, 50} {
			t.Errorf("%q was read as %v", phrase, split)
		}
	}
	if _, err := Split("A: 60, B: 40" + strings.Repeat(".", maxBytes)); !errors.Is(err, errLong) {
		t.Error(err)
	}
}

func FuzzReaders(f *testing.F) {
	for _, e := range examples(f) {
		f.Add(e.text)
	}
	for _, layout := range layouts {
		f.Add(written(layout, countTo(3)))
	}
	f.Fuzz(readsSafely)
}

// Spliced replies reach combinations of words that mutating bytes seldom does.
func TestSplicedReplies(t *testing.T) {
	var sources [][]string
	for _, e := range examples(t) {
		sources = append(sources, strings.Split(e.text, " "))
	}
	for _, layout := range layouts {
		sources = append(sources, strings.Split(written(layout, countTo(3)), " "))
	}
	rng := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		var words []string
		for range 1 + rng.IntN(5) {
			source := sources[rng.IntN(len(sources))]
			source = source[rng.IntN(len(source)):]
			words = append(words, source[:1+rng.IntN(len(source))]...)
		}
		readsSafely(t, strings.Join(words, " "))
	}
}

func readsSafely(t *testing.T, text string) {
	splits, err := Splits(text, 3)
	if (err == nil) != (len(splits) == 3) {
		t.Fatalf("got %v with the error %v", splits, err)
	}
	split, err := parseSplit(text)
	if quick, ok := asAsked(text); ok && (quick != split || err != nil) {
		t.Fatalf("the short cut gives %v, and the parser %v (%v)", quick, split, err)
	}
	if err == nil {
		splits = append(splits, split)
	}
	for _, s := range splits {
		if sum := s[0] + s[1]; math.IsNaN(sum) || math.IsInf(sum, 0) {
			t.Fatalf("got %v", s)
		}
	}
}

func BenchmarkSplit(b *testing.B) {
	for b.Loop() {
		if _, err := Split("Asset A pays more, so I put 60 points in A and 40 points in B."); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkSplits(b *testing.B) {
	text := written(layouts[0], countTo(25))
	for b.Loop() {
		if _, err := Splits(text, 25); err != nil {
			b.Fatal(err)
		}
	}
}
