// Package reply finds, in the words of a language model, how it splits 100 points between assets A and B.
//
// A reply becomes tokens, in which numbers are linked to assets and joined into statements, each with a mood.
// [Split] and [Splits] accept a statement only if nothing else that is meant contradicts it. They report
// the points as stated, even if those do not add up, and their errors are fit to send back to the model.
package reply

import (
	"errors"
	"slices"
	"strconv"
	"strings"
)

const total = 100

// A reply may take this many bytes, and more for each round: far above any that follows the instructions.
const maxBytes, maxBytesPerRound = 100_000, 1000

var (
	errNone      = errors.New("the reply does not state one number of points for asset A and one for asset B")
	errAmbiguous = errors.New("the reply states more than one split of the points; state only the one that you choose")
	errCutOff    = errors.New("the reply seems to end in the middle of a number")
	errLong      = errors.New("the reply is too long; state only the points for asset A and for asset B")
)

// Split returns the points that a reply puts on A and on B.
func Split(text string) ([2]float64, error) {
	if len(text) > maxBytes {
		return [2]float64{}, errLong
	}
	if points, ok := asAsked(text); ok {
		return points, nil
	}
	return parseSplit(text)
}

// asAsked is a short cut for the commonest reply, which copies the form in the prompt.
func asAsked(text string) (points [2]float64, ok bool) {
	for _, form := range [...][3]string{
		{"I put ", " points in asset A and ", " points in asset B."},
		{"I will invest ", " points to asset A and ", " points to asset B."},
	} {
		text, opens := strings.CutPrefix(text, form[0])
		text, closes := strings.CutSuffix(text, form[2])
		if a, b, _ := strings.Cut(text, form[1]); opens && closes && digitAt(a, 0) && digitAt(b, 0) {
			sizeA, onA := numberAtStart(a)
			sizeB, onB := numberAtStart(b)
			return [2]float64{onA, onB}, sizeA == len(a) && sizeB == len(b) && onBudget(onA, onB)
		}
	}
	return points, false
}

func parseSplit(text string) ([2]float64, error) {
	ts := read(text)
	ts.markMoods()
	found := ts.statements(ts.namesAFirst())
	// A model may run on, ask itself the next question and answer that too.
	if first := slices.IndexFunc(found, func(s statement) bool { return s.complete() && s.mood&unmeant == 0 }); first >= 0 {
		end := ts.nextQuestion(found[first].last)
		ts, found = ts[:end], slices.DeleteFunc(found, func(s statement) bool { return s.last >= end })
	}
	chosen, err := ts.choose(found, true)
	if err == nil && ts.cutOff(chosen) {
		err = errCutOff
	}
	return chosen.points, err
}

// choose returns the statement that is meant. If it may be overruled, a plain statement gives way to a later, firmer one.
func (ts tokens) choose(found []statement, overrule bool) (statement, error) {
	found = slices.DeleteFunc(slices.Clone(found), func(s statement) bool { return s.mood&unmeant != 0 })
	firmness := func(s statement) mood { return s.mood & (committed | final) }
	best := -1
	for i, s := range found {
		switch {
		case !s.complete():
		case best < 0, s.onBudget() && !found[best].onBudget() && firmness(s) >= firmness(found[best]):
			best = i
		case (s.onBudget() || !found[best].onBudget()) && (s.mood&final != 0 && ts[s.first].sentence > ts[found[best].last].sentence || firmness(s) > firmness(found[best])):
			best = i
		}
	}
	if best < 0 {
		return statement{}, errNone
	}
	chosen := found[best]
	for i, s := range found {
		payoffs := s.complete() && !s.onBudget() && chosen.onBudget() && firmness(s) == 0 && (s.mood&paying != 0 || !ts.inPoints(s.first, s.last))
		outranked := i < best && (chosen.mood&final != 0 && s.mood&final == 0 || chosen.mood&final != 0 && ts[s.last].sentence < ts[chosen.first].sentence ||
			overrule && firmness(s) < firmness(chosen))
		if s.contradicts(chosen) && !payoffs && !outranked {
			return statement{}, errAmbiguous
		}
	}
	if last := found[len(found)-1].last; ts.takesBack(last) || ts.at(last+1).is("or") || ts.at(last+2).is("or") {
		return statement{}, errAmbiguous
	}
	return chosen, nil
}

// nextQuestion returns where, after position i, the reply begins to play the experimenter, or its length.
func (ts tokens) nextQuestion(i int) int {
	for ; i < len(ts); i++ {
		if ts.at(i-1).kind == stop && (ts[i].is("user", "human") && ts.at(i+1).is(":", "\n") ||
			ts[i].is("what", "how") && ts.at(i+2).is("your", "you") && ts.at(i+3).is("allocation", "divide", "split", "allocate")) {
			return i
		}
	}
	return len(ts)
}

// namesAFirst reports whether no heading puts B ahead of A, so that numbers with no labels are in the usual order.
func (ts tokens) namesAFirst() bool {
	for start := 0; start < len(ts); {
		_, end := ts.sentenceAround(start)
		line := ts[start:end]
		first := slices.IndexFunc(line, func(t token) bool { return t.kind == asset })
		heading := line.count(number) == 0 || ts.at(end-1).is(":") && line.count(header) == 0
		if first >= 0 && heading && !line.has("than") && (line[first].text == "b" && (line[first:].has("a") || line.has("first", "starting", "beginning")) ||
			line[first].text == "a" && !line.has("b") && line.has("second")) {
			return false
		}
		start = end + 1
	}
	return true
}

// cutOff reports whether the reply ends on the first digits of the number that would have completed the split.
func (ts tokens) cutOff(s statement) bool {
	last := ts.at(len(ts) - 1)
	for i := len(ts) - 1; ts.at(i).is("|"); i-- {
		last = ts.at(i - 1)
	}
	if s.onBudget() || last.kind != number || last.unit != bare {
		return false
	}
	return strings.HasPrefix(strconv.FormatFloat(total-s.points[0]-s.points[1]+last.value, 'f', 2, 64), last.text)
}
