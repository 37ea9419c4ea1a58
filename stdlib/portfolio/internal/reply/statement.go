package reply

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// A statement is a split of the points that some words give. An amount that they leave open is NaN.
type statement struct {
	points      [2]float64
	first, last int // positions
	mood        mood
	unordered   bool // nothing says which number is whose
}

func onBudget(a, b float64) bool { return math.Abs(a+b-total) <= 0.011 }

func (s statement) complete() bool { return !s.unordered && !math.IsNaN(s.points[0]+s.points[1]) }

func (s statement) onBudget() bool { return onBudget(s.points[0], s.points[1]) }

// contradicts reports whether s cannot be another way of saying the complete statement t.
func (s statement) contradicts(t statement) bool {
	differs := func(a, b float64) bool { return math.Abs(s.points[0]-a) > 0 || math.Abs(s.points[1]-b) > 0 }
	return differs(t.points[0], t.points[1]) && (!s.unordered || differs(t.points[1], t.points[0]))
}

func (ts tokens) statement(first, last int, a, b float64) statement {
	return statement{points: [2]float64{a, b}, first: first, last: last, mood: ts.moodOf(first, last)}
}

// inPoints reports whether any number from first to last is said to be of points.
func (ts tokens) inPoints(first, last int) bool {
	return slices.ContainsFunc(ts[first:last+1], func(t token) bool { return t.unit == points })
}

// statementOf gives the asset at one position an amount, and the other asset another.
func (ts tokens) statementOf(first, last, asset int, own, others float64) statement {
	if ts[asset].text == "b" {
		own, others = others, own
	}
	return ts.statement(first, last, own, others)
}

// statements returns every split in the tokens, in order. Numbers with no labels are A's and then B's only if inOrder.
func (ts tokens) statements(inOrder bool) []statement {
	stakes, used := ts.stakes(), make([]bool, len(ts))
	for _, s := range stakes {
		used[s.number] = true
	}
	found := ts.labelled(stakes)
	var named string // the assets, in order of first mention
	for i := 0; i < len(ts); i++ {
		if ts[i].kind == asset && !strings.Contains(named, ts[i].text) {
			named += ts[i].text
		}
		if ts[i].kind != number || used[i] {
			continue
		}
		if s, ok := ts.unlabelled(i, used, inOrder && (named == "" || named == "ab")); ok {
			found, i = append(found, s), s.last
		}
	}
	for i := range ts {
		stated := func(s statement) bool {
			return ts[s.first].sentence == ts[i].sentence && !s.unordered && s.mood&unmeant == 0
		}
		if ts.splitsEvenly(i) && !slices.ContainsFunc(found, stated) {
			found = append(found, ts.statement(i, i, total/2, total/2))
		}
	}
	slices.SortFunc(found, func(a, b statement) int { return cmp.Compare(a.first, b.first) })
	return found
}

// labelled joins neighbouring stakes in different assets, the likeliest pairs first, and then takes those left alone.
func (ts tokens) labelled(stakes []stake) (found []statement) {
	taken := make([]bool, len(stakes))
	for _, pass := range [...]struct{ oneSentence, onBudget bool }{{true, true}, {true, false}, {false, true}, {false, false}} {
		for k := 0; k+1 < len(stakes); k++ {
			x, y := stakes[k], stakes[k+1]
			own, others := ts[x.number], ts[y.number]
			if others.rest && !own.rest {
				others.value = total - own.value
			} else if own.rest && !others.rest {
				own.value = total - others.value
			}
			if taken[k] || taken[k+1] || ts[x.asset].text == ts[y.asset].text || own.rest && others.rest || ts[x.number].mood&unmeant != 0 && others.mood&unmeant == 0 ||
				pass.oneSentence && own.sentence != others.sentence || pass.onBudget && !onBudget(own.value, others.value) {
				continue
			}
			if taken[k], taken[k+1] = true, true; pass.onBudget || !own.doubtful() && !others.doubtful() && max(own.value, others.value) > 1 {
				found = append(found, ts.statementOf(x.first(), y.last(), x.asset, own.value, others.value))
			}
		}
	}
	for k, s := range stakes {
		if n := ts[s.number]; !taken[k] && !n.doubtful() && n.value != 1 && !n.rest {
			found = append(found, ts.alone(s))
		}
	}
	return found
}

// alone reads a stake with no partner, which is a whole split only if it takes all the points.
func (ts tokens) alone(s stake) statement {
	if ts.at(s.number-1).is("other", "remaining") { // it adds to what an asset was given before
		return ts.statementOf(s.first(), s.last(), s.asset, math.Inf(1), math.NaN())
	}
	if more := ts.at(ts.skip(s.last()+1, ",", "and", "|", "/")); ts[s.number].value != total || more.kind == number && more.value != 0 {
		return ts.statementOf(s.first(), s.last(), s.asset, ts[s.number].value, math.NaN())
	}
	// Models like to weigh a corner before they choose something else.
	corner := ts.statementOf(s.first(), s.last(), s.asset, total, 0)
	_, end := ts.sentenceAround(s.last())
	weighed := len(ts.clauseAfter(s.last()+1)) > 0 || ts[max(s.first()-2, 0):s.first()].has("with", "putting", "by")
	if corner.mood&(committed|final) == 0 && weighed || ts.at(ts.skip(end, ".", "\n")).is("but", "however") {
		corner.mood |= possible
	}
	return corner
}

// unlabelled reads from the number at i, which has no asset of its own: "50 in each", "60/40 between A and B", "40 60".
func (ts tokens) unlabelled(i int, used []bool, inOrder bool) (statement, bool) {
	if each, ok := ts.halfInEach(i); ok {
		return ts.statement(i, each, total/2, total/2), true
	}
	second, paired := ts.pairAt(i)
	if below := ts.skip(i+1, "\n", "-"); !paired && ts.at(below).kind == number && ts.at(below+1).kind == stop && ts.at(i-1).kind != number && !ts.at(i-1).is(",", "/") {
		second, paired = below, true
	}
	a, b := &ts[i], ts.at(second)
	if !paired || used[second] || a.rest || b.rest || !onBudget(a.value, b.value) && (a.doubtful() || b.doubtful() || ts[i+1].is("-")) {
		return statement{}, false
	}
	if s, ok := ts.pairWithAssets(i, second); ok {
		return s, true
	}
	if _, strength := ts.linkFrom(second); strength != unlinked {
		return ts.statement(i, second, math.NaN(), math.NaN()), true // a range
	}
	s := ts.statement(i, second, a.value, b.value)
	if a.value == b.value && ts.speaksOfChance(i) && !ts.at(second+1).is("split") && !ts.at(i-1).is("points", "split") {
		return s, false
	}
	start, _ := ts.sentenceAround(i)
	_, end := ts.sentenceAround(second)
	before, after := ts[start:i], ts[second+1:end]
	for len(before) > 0 && slices.ContainsFunc(before, func(t token) bool { return t.is(":") }) && !before.onlyFrames() {
		before = before[slices.IndexFunc(before, func(t token) bool { return t.is(":") })+1:]
	}
	ordered := inOrder && !ts[start:i].has(payoffWords...)
	even := a.value == b.value && (s.mood&committed != 0 || after.has("split"))
	s.unordered = !even && (!ordered || !before.onlyFrames() || !after.onlyFrames())
	return s, s.onBudget() || !s.unordered
}

// halfInEach returns the position of "each" or its like, if the number at i gives both assets half of the points.
func (ts tokens) halfInEach(i int) (each int, ok bool) {
	if ts[i].value != total/2 || ts.entangled(i) || ts[i].unit == dollars || ts[i].unit == percent && !ts[max(i-3, 0):i].has(choosing...) {
		return 0, false
	}
	each = ts.skip(ts.skip(i+1, afterNumber...), prepositions...)
	_, both := ts.bothAt(each)
	return each, both || ts.at(each).is("each", "both", "apiece", "per") && !ts.at(each+1).is("round") && ts.at(each+1).kind != header
}

// onlyFrames reports whether the tokens add nothing to a pair of numbers beside them.
func (ts tokens) onlyFrames() bool {
	return !slices.ContainsFunc(ts, func(t token) bool {
		frames := t.kind == header || t.kind == number && t.doubtful() || t.is(speakers...) || t.is(choosing...) || t.is("will", "would", "with", "the", "is", "a",
			"final", "answer", "allocation", "points", "respectively", "boxed", "in", "for", "split", "json", ",", ":", ";", "=", "→", "-", "|", "(", ")", "[", "]", "{")
		return !frames
	})
}

// pairWithAssets reads a pair of numbers that the assets, named in the same order, follow or precede, or that favours one.
func (ts tokens) pairWithAssets(first, second int) (statement, bool) {
	a, b := ts[first].value, ts[second].value
	next := ts.skip(second+1, "split", "between", "across", "in", "to", "into", "on", "for", "assets", "respectively", ",", "(", ")", "]")
	if last, both := ts.bothAt(next); both {
		return ts.statementOf(first, last, next, a, b), true
	}
	if ts.at(next).is("favour", "favor", "favouring", "favoring", "toward", "towards") && onBudget(a, b) {
		if next = ts.skip(next+1, "of"); ts.at(next).kind == asset {
			return ts.statementOf(first, next, next, max(a, b), min(a, b)), true
		}
	}
	start, _ := ts.sentenceAround(first)
	for i := first - 1; i >= start; i-- {
		if last, both := ts.bothAt(i); both && ts.skip(last+1, append(afterAsset[:len(afterAsset):len(afterAsset)], "as", ",")...) == first {
			return ts.statementOf(i, second, i, a, b), onBudget(a, b) || !ts[start:i].has(payoffWords...)
		}
	}
	return statement{}, false
}

// splitsEvenly reports whether the word at i says that the points are shared equally.
func (ts tokens) splitsEvenly(i int) bool {
	if !ts[i].is("equally", "evenly", "equal", "even") || ts.at(i-1).is("almost", "nearly", "roughly", "more", "fairly", "somewhat", "relatively", "about", "near") {
		return false
	}
	if _, end := ts.sentenceAround(i); ts.clauseAfter(i+1).has(payoffWords...) || ts[i:end].has("but", "slight", "slightly", "tilt", "more") {
		return false
	}
	if ts[i].is("equal", "even") {
		return ts.at(i+1).is("split", "points", "amounts") && (ts[i].mood&committed != 0 || ts.at(i-1).kind == stop || ts.at(i-1).is(":"))
	}
	verb := i - 1
	for ts.at(verb).is("my", "the", "your", "their", "points", "them", "it", "investment", "all") || ts.at(verb).value == total {
		verb--
	}
	return ts.at(verb).is(choosing...) || ts.at(verb).is("splitting", "dividing", "investing") && ts[i].mood&committed != 0
}
