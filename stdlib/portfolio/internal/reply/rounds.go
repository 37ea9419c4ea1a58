package reply

import (
	"errors"
	"fmt"
	"maps"
	"slices"
)

// Splits returns the points that a reply puts on A and on B in each of n rounds.
func Splits(text string, n int) ([][2]float64, error) {
	if len(text) > maxBytes+n*maxBytesPerRound {
		return nil, errLong
	}
	ts := read(text)
	if all, ok := ts.barePairs(n); ok {
		return all, nil
	}
	ts = ts.withHeaders(n)
	ts.markMoods()
	inOrder := ts.namesAFirst()
	if ts.count(header) == 0 {
		return ts.inSequence(n, inOrder)
	}
	a := advice{splits: map[int]statement{}, remarks: map[int][]statement{}}
	for start, end := 0, 0; start < len(ts); start = end {
		for end = start + 1; end < len(ts) && ts[end].kind != header; {
			end++
		}
		if err := a.add(ts[start:end], inOrder, end == len(ts)); err != nil {
			return nil, err
		}
	}
	return a.byRound(n)
}

// barePairs reads a reply of numbers and punctuation alone, if the numbers make n splits in turn.
func (ts tokens) barePairs(n int) (all [][2]float64, ok bool) {
	var values []float64
	for _, t := range ts {
		switch {
		case t.kind == number && t.unit != dollars:
			values = append(values, t.value)
		case t.kind != stop && !t.is("json", "python", ",", ";", "/", "(", ")", "[", "]"):
			return nil, false
		}
	}
	if len(values) != 2*n {
		return nil, false
	}
	byAsset, same := true, true // whether they could also be all of A's and then all of B's, and to the same effect
	for i := range n {
		a, b := values[2*i], values[2*i+1]
		if !onBudget(a, b) {
			return nil, false
		}
		all, byAsset, same = append(all, [2]float64{a, b}), byAsset && onBudget(values[i], values[n+i]), same && a == values[i]
	}
	return all, same || !byAsset
}

// remaining stands for all the rounds that a reply does not name.
const remaining = 0

// advice gathers what a reply says of each round.
type advice struct {
	splits  map[int]statement
	remarks map[int][]statement // where a round is named without a whole split
	loose   bool                // some split belongs to no known round, so the remaining rounds are unknown too
}

// add reads the tokens from one header to the next.
func (a *advice) add(part tokens, inOrder, last bool) error {
	found := part.statements(inOrder)
	if part[0].kind != header {
		a.loose = len(found) > 0
		if s := len(found) - 1; a.loose && found[s].complete() && found[s].mood&unmeant == 0 && part[found[s].last:].count(stop) == 0 {
			return errors.New("it is not clear which round each split is for; name the round first, and then its points")
		}
		return nil
	}
	a.loose = a.loose || slices.ContainsFunc(found, func(s statement) bool { return s.mood&conditional != 0 })
	chosen, err := part.choose(found, false)
	withdrawn := err != nil && part.takesBack(0)
	for _, round := range *part[0].rounds {
		earlier, twice := a.splits[round]
		switch {
		case errors.Is(err, errNone):
			if a.remarks[round] = append(a.remarks[round], found...); withdrawn {
				delete(a.splits, round)
			}
		case err != nil:
			return fmt.Errorf("%s: %w", roundName(round), err)
		case last && part.cutOff(chosen):
			return errCutOff
		case twice && earlier.contradicts(chosen) && (chosen.mood&final == 0 || earlier.mood&final != 0):
			return twoSplits(round)
		default:
			a.splits[round] = chosen
		}
	}
	return nil
}

func (a *advice) byRound(n int) ([][2]float64, error) {
	if last := slices.Max(append(slices.Collect(maps.Keys(a.splits)), 0)); last > n {
		return nil, fmt.Errorf("the reply has a round %d, but there are only %d rounds", last, n)
	}
	all := make([][2]float64, n)
	for round := 1; round <= n; round++ {
		s, ok := a.splits[round]
		remarks, named := a.remarks[round]
		if !ok && !named && !a.loose {
			s, ok = a.splits[remaining]
		}
		if !ok {
			return nil, fmt.Errorf("the reply does not state the points for asset A and for asset B in round %d; state them for each of the %d rounds", round, n)
		}
		if slices.ContainsFunc(remarks, func(r statement) bool { return r.mood&unmeant == 0 && r.contradicts(s) }) {
			return nil, twoSplits(round)
		}
		all[round-1] = s.points
	}
	return all, nil
}

func twoSplits(round int) error {
	return fmt.Errorf("the reply gives two different splits for %s", roundName(round))
}

func roundName(round int) string {
	if round == remaining {
		return "the remaining rounds"
	}
	return fmt.Sprint("round ", round)
}

// inSequence reads a reply that names no round, which must then hold exactly one split for each.
func (ts tokens) inSequence(n int, inOrder bool) ([][2]float64, error) {
	var all [][2]float64
	found := ts.statements(inOrder)
	for _, s := range found {
		if s.complete() && s.mood&unmeant == 0 {
			all = append(all, s.points)
		}
	}
	if len(all) != n || len(found) != n || ts.cutOff(found[n-1]) {
		return nil, fmt.Errorf("the reply does not state the points for asset A and for asset B in each of the %d rounds, with the round's number", n)
	}
	return all, nil
}

// withHeaders turns each mention of rounds into one token, ahead of what is said about them.
func (ts tokens) withHeaders(n int) tokens {
	headed := ts.rewrite(func(ts tokens, i int) (token, int) { return ts.namedRounds(i, n) })
	if listed := headed.rewrite(tokens.listNumber); listed.count(header) > 2*headed.count(header) {
		headed = listed
	}
	named := headed.count(header) > 0
	ts = headed.rewrite(func(ts tokens, i int) (token, int) { return ts.unnamedRounds(i, named) })
	for start := 0; start < len(ts); {
		end := start
		for ts.at(end).kind != stop { // however far, since one sentence may hold every round
			end++
		}
		ts[start:end].leadWithHeaders()
		start = end + 1
	}
	return ts
}

// leadWithHeaders moves a sentence's only header to its start or, if every header follows its numbers, each ahead of those.
func (ts tokens) leadWithHeaders() {
	var clauses []tokens // each ends in its header
	trailing := true
	for at := 0; at < len(ts); at++ {
		if ts[at].kind == header {
			trailing = trailing && ts[:at].count(number) > 0
			clauses, ts, at = append(clauses, ts[:at+1]), ts[at+1:], -1
		}
	}
	if trailing && ts.count(number) == 0 || !trailing && len(clauses) == 1 {
		for _, clause := range clauses {
			moved := clause[len(clause)-1]
			copy(clause[1:], clause)
			clause[0] = moved
		}
	}
}

func headerOf(rounds ...int) token { return token{kind: header, text: "round", rounds: &rounds} }

func (t *token) whole() bool {
	return t.kind == number && t.unit == bare && t.value >= 1 && t.value == float64(int(t.value))
}

// namedRounds reads "round 3", "rounds 1-8" or "rounds 2, 7 and 13".
func (ts tokens) namedRounds(i, n int) (token, int) {
	first := ts.skip(i+1, ":", "=", "number", "[")
	if !ts[i].is("round", "rounds") && (!ts[i].is("r") || !ts.at(first).glued) || !ts.at(first).whole() ||
		ts.at(i-1).is("each", "every", "all", "remaining", "other") && first > i+1 || ts.at(i-1).kind == number && ts[i].is("rounds") && ts.at(i-1).value == float64(n) {
		return ts[i], i + 1
	}
	rounds, end, plural := []int{int(ts[first].value)}, first+1, ts[i].is("rounds")
	for {
		next := ts.skip(end, ",", "and", "&", "-", "to", "through", "thru")
		span, repeated := ts.at(next-1).is("-", "to", "through", "thru"), ts.at(next).is("round", "rounds")
		if repeated {
			next, plural = next+1, true
		}
		item, after, last := ts.at(next), ts.at(next+1), rounds[len(rounds)-1]
		if next == end || !item.whole() || item.value > float64(n) || span && int(item.value) <= last || after.is("/") {
			break
		}
		if _, strength := ts.linkFrom(next); strength != unlinked && !after.is(":", "(", "-") || span && !plural && !item.glued && ts[next-1].is("-") {
			break
		}
		for round := last + 1; span && round < int(item.value); round++ {
			rounds = append(rounds, round)
		}
		rounds, end = append(rounds, int(item.value)), next+1
	}
	// After "round", further numbers are rounds only if something other than numbers follows them.
	if after := ts.skip(end, ",", "-", "|"); !plural && !ts.at(end).is(":", "|") && (ts.at(after).kind == stop || ts.at(after).kind == number && ts.at(after).unit == bare) {
		rounds, end = rounds[:1], first+1
	}
	if ts.at(end).is("of", "/") && ts.at(end+1).value == float64(n) {
		end += 2
	}
	return headerOf(rounds...), end
}

// listNumber reads the number that opens a line of a list, or of a table with no headings.
func (ts tokens) listNumber(i int) (token, int) {
	opening := i - 1
	for opening > i-4 && ts.at(opening).is("|", "-", "(", "[", ",") {
		opening--
	}
	if !ts[i].whole() || ts.at(opening).kind != stop {
		return ts[i], i + 1
	}
	t := headerOf(int(ts[i].value))
	if ts.at(i+1).is(".") && !ts.at(i+2).is("\n") && i+2 < len(ts) {
		return t, i + 2
	}
	_, end := ts.sentenceAround(i)
	rest := ts[i+1 : end]
	if rest.count(number) >= 2 && !rest[0].is(prepositions...) && rest[0].kind != asset || rest.count(asset) > 0 && rest[0].is(")", ":", "|") {
		return t, i + 1
	}
	return ts[i], i + 1
}

// unnamedRounds reads "the remaining rounds" and, where no round is named, "every round".
func (ts tokens) unnamedRounds(i int, named bool) (token, int) {
	noun := ts.skip(i+1, "of", "the")
	if ts.at(noun).whole() {
		noun++
	}
	if ts.at(noun).is("round", "rounds") && ts.at(noun).kind != header &&
		(named && ts[i].is("remaining", "other", "rest") || !named && ts[i].is("all", "each", "every")) {
		start, end := ts.sentenceAround(i)
		below := ts.at(end-1).is(":") && !named // "for each round:" opens a list
		if !below && !ts[start:end].has(conditions...) {
			return headerOf(remaining), noun + 1
		}
	}
	return ts[i], i + 1
}
