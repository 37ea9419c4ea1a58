package persuasion

import (
	"math"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// A side is the liked or the disliked text of a review, and where its features lie.
type side struct {
	name   string
	first  int     // its first feature
	topics []topic // which come first
}

// After a side's topics come these features.
const (
	isEmpty = iota
	hasSummary
	hasWords                 // three groups
	hasLength = hasWords + 3 // short, medium, long
	perSide   = hasLength + 3
)

const firstRatio = NumFeatures - 3

var (
	likedSide    = side{"liked", 0, []topic{facilities, price, design, location, room, staff, food, transport, sanitary, view}}
	dislikedSide = side{"disliked", 10 + perSide, []topic{price, staff, sanitary, room, food, location, facilities, air}}
)

func (s side) mentions(f Features, t topic) bool {
	at := slices.Index(s.topics, t)
	return at >= 0 && f.Has(s.first+at)
}

// lengthFeatures are those that depend on the texts' lengths alone, by the published rules.
func lengthFeatures(liked, disliked string) Features {
	var f Features
	measure := func(s side, text string) float64 {
		n, at := utf8.RuneCountInString(text), s.first+len(s.topics)
		f.set(at+isEmpty, n <= 3)
		f.set(at+hasLength, n < 100)
		f.set(at+hasLength+1, n >= 100 && n < 199) // 199 sets none in the published features
		f.set(at+hasLength+2, n >= 200)
		return float64(n)
	}
	ratio := measure(likedSide, liked) / measure(dislikedSide, disliked)
	low, high := ratio <= 0.7, ratio >= 1/0.7
	f.set(firstRatio, low)
	f.set(firstRatio+1, !low && !high)
	f.set(firstRatio+2, high)
	return f
}

// A tally is what the word lists find in one text.
type tally struct {
	topics            topic
	praise, complaint [3]float64 // by group: mild, strong, extreme
	negatedPraise     float64
	summary           bool
	words             float64
	nothing           bool // it says that there is nothing to say
}

func words(text string) []string {
	text = strings.NewReplacer("’", "", "'", "").Replace(strings.ToLower(text))
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

var loadLexicon = sync.OnceValue(buildLexicon)

func count(text string) tally {
	lexicon, all := loadLexicon(), words(text)
	t := tally{words: float64(len(all))}
	negated := 0
	for i, word := range all {
		e := lexicon.find(word)
		t.topics |= e.topics
		t.summary = t.summary || e.summary
		t.nothing = t.nothing || e.nothing && i < 4
		switch {
		case e.tone > 0 && negated > 0:
			t.negatedPraise++
		case e.tone > 0:
			t.praise[e.tone-1]++
		case e.tone < 0 && negated <= 0:
			t.complaint[-e.tone-1]++
		}
		if negated--; e.negates {
			negated = 3
		}
	}
	return t
}

// Analyse computes a review's features, and the chance that a player who only reads it goes, from English word lists.
func Analyse(liked, disliked string) (Features, float64) {
	good, bad := count(liked), count(disliked)
	f := lengthFeatures(liked, disliked)
	likedSide.mark(&f, good, good.praise)
	dislikedSide.mark(&f, bad, bad.complaint)
	return f, chance(good, bad)
}

func (s side) mark(f *Features, t tally, groups [3]float64) {
	for i, topic := range s.topics {
		f.set(s.first+i, t.topics&topic != 0)
	}
	at := s.first + len(s.topics)
	f.set(at+hasSummary, t.summary)
	for i, n := range groups {
		f.set(at+hasWords+i, n > 0)
	}
}

func chance(good, bad tally) float64 {
	odds := 1 + math.Log1p(good.praise[0]+2*good.praise[1]+2*good.praise[2]) - math.Log1p(bad.complaint[0]+3*bad.complaint[1]+6*bad.complaint[2]+bad.negatedPraise)*2
	return math.Round(1e4/(1+math.Exp(-odds))) / 1e4
}
