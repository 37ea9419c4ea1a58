package reply

// A mood is how firmly the words so far in a sentence mean what follows.
type mood uint8

const (
	conditional mood = 1 << iota // if, for example
	past                         // last round
	possible                     // could, might
	negated                      // not, rather than
	paying                       // the payoff is
	committed                    // I put, my allocation
	final                        // final answer, actually

	unmeant = conditional | past | possible | negated
)

var (
	conditions = []string{"if", "when", "whenever", "where", "unless", "except", "whichever", "otherwise", "depending"}
	speakers   = []string{"i", "we", "i'll", "i'd", "i'm", "we'll", "let's", "my"}
	choosing   = []string{"put", "invest", "allocate", "place", "split", "divide", "spread", "distribute", "choose", "recommend", "suggest", "go", "assign"}
)

// markMoods numbers the sentences and gives each token its mood.
// A line that ends in a colon, or a heading, passes its mood to the paragraph below.
func (ts tokens) markMoods() {
	var m, lead mood
	sentence, start, led := int32(0), 0, false
	for i := range ts {
		t := &ts[i]
		t.sentence = sentence
		if t.kind != stop {
			if t.kind == header && i == start {
				m, lead = m&^unmeant, 0
			}
			m = ts.moodAt(i, m)
			t.mood = m
			continue
		}
		switch line := ts[start:i]; {
		case len(line) > 0 && t.is("\n") && (ts[i-1].is(":") || line.count(number) == 0 && len(line) < 6):
			lead, led = m&^negated, false
		case len(line) > 0 && line.count(number) > 0:
			led = true
		case len(line) > 1 || led && t.is("\n") && ts.at(i-1).is("\n"):
			lead = 0
		}
		m, sentence, start = lead, sentence+1, i+1
	}
}

func (ts tokens) moodAt(i int, m mood) mood {
	t, before, after := &ts[i], ts.at(i-1), ts.at(i+1)
	if t.kind != other {
		return m
	}
	switch t.text {
	case "if":
		if before.is("even") || after.is("i") && ts.at(i+2).is("had", "must", "have") && !ts.at(i+3).is("put", "invested") {
			return m
		}
	case "option", "scenario", "case":
		if after.kind == number {
			return m | conditional
		}
	case "suppose", "example", "instance", "alternatively", "alternative", "neutral", "format", "form":
		return m | conditional
	case "where", "when":
		if before.is("round") || before.is(",", "(") && ts.at(i-2).is("round") || ts.at(i-2).kind == header && before.is("in", "for") ||
			ts.at(i-3).kind == header && before.is(",", "(") {
			return m // it describes this round
		}
	case "last", "previous":
		if after.is("round", "time", "allocation", "answer") {
			return m | past
		}
	case "previously", "earlier", "initially", "originally":
		return m | past
	case "chose", "invested", "allocated", "placed":
		if before.is("client", "customer", "he", "she", "they") && m&committed == 0 {
			return m | past
		}
	case "payoff", "payoffs", "payout", "payouts", "earnings", "value", "values":
		return m | paying
	case "could", "might", "people", "others", "someone", "friend", "investors", "may", "can", "tempting", "tempted", "considered", "consider", "maybe", "perhaps", "need", "needs", "require", "requires":
		return m | possible
	case "said", "told", "asked":
		if !before.is("that", "as", "being") && !ts.at(i-2).is("as") {
			return m | possible
		}
	case "would":
		if !before.is(speakers...) && m&committed == 0 && !after.is("be") {
			return m | possible
		}
	case "not", "never", "won't", "don't", "wouldn't", "can't", "cannot", "shouldn't", "avoid", "sell", "without", "against", "although", "while":
		return m | negated
	case "rather", "instead":
		if after.is("than", "of") {
			return m | negated
		}
		return m &^ unmeant
	case ",":
		return m &^ (negated | paying)
	case ":":
		return m &^ negated
	case ";", "but", "however", "now":
		return m & final
	case "so", "therefore", "thus", "hence":
		if ts.at(ts.skip(i+1, ",")).is(speakers...) {
			return m &^ unmeant
		}
		return m &^ (past | possible | negated)
	case "this":
		if after.is("time", "round") {
			return m &^ past
		}
	case "final", "boxed":
		return m&^(possible|negated) | final
	case "will", "i'll":
		if t.is("i'll") || before.is(speakers...) {
			return m&^(past|possible|negated) | committed
		}
	case "answer", "decision", "allocation", "recommendation", "choice":
		if before.is("my") || after.is(":") {
			return m&^(possible|negated) | committed
		}
	}
	switch {
	case t.is(conditions...):
		return m | conditional
	case ts.corrects(i):
		return m | final
	case t.is(choosing...) && (before.is(speakers...) || before.is("would") && ts.at(i-2).is(speakers...)):
		return m&^(possible|negated) | committed
	case t.is(choosing...) && (before.kind == stop || before.kind == header || before.is(",", ":", "so")):
		return m | committed
	}
	return m
}

// corrects reports whether the word at i takes back what was said.
func (ts tokens) corrects(i int) bool {
	before := ts.at(i - 1)
	return ts[i].is("wait", "correction", "scratch", "oops", "revised", "corrected", "swap", "reverse") ||
		ts[i].is("actually") && (before.kind == stop || before.kind == header || before.is(",", "-", "no", "but") || before.is(speakers...)) ||
		ts[i].is("thought", "thoughts") && before.is("second")
}

// takesBack reports whether any word from i on withdraws what was said, even if nothing is put in its place.
func (ts tokens) takesBack(i int) bool {
	for ; i < len(ts); i++ {
		if ts.corrects(i) || ts.regrets(i) || ts.findsFault(i) {
			return true
		}
	}
	return false
}

// regrets reports whether the word at i tells of a change of mind.
func (ts tokens) regrets(i int) bool {
	before, after := ts.at(i-1), ts.at(i+1)
	switch ts[i].text {
	case "reconsider", "rethink", "reflection", "kidding", "typo", "retract", "hmm":
		return true
	case "sorry", "apologies", "apologize", "apologise":
		return !before.is("be", "than") && !after.is("for")
	case "meant":
		return before.is(speakers...)
	case "flip", "switch", "invert", "ignore", "disregard", "forget", "cancel", "change":
		return after.is("that", "those", "them", "these", "it") && !before.is("can", "could", "may", "to")
	case "back":
		return ts.at(i - 2).is("take")
	case "mind":
		return before.is("never") || ts.at(i-2).is("change", "changed")
	case "move", "shift", "transfer":
		return after.kind == number && ts[i].mood&unmeant == 0
	}
	return false
}

// findsFault reports whether the word at i calls the split wrong, unlike "the returns are reversed" or "if I am wrong".
func (ts tokens) findsFault(i int) bool {
	t, before, after := &ts[i], ts.at(i-1), ts.at(i+1)
	if t.is("reversed", "swapped", "switched", "flipped", "inverted", "backwards") && !after.is(prepositions...) ||
		t.is("mistake", "wrong", "incorrect") && !before.is("go") || t.is("versa") && !ts.at(i-2).is("and", "or") ||
		t.is("way") && before.is("other", "opposite") || t.is("mixed") && after.is("up", "them", "those") {
		start, _ := ts.sentenceAround(i)
		return !ts[start:i].has(payoffWords...) && !ts[start:i].has(conditions...)
	}
	return false
}

// clauseAfter returns the words from i to the end of the clause.
func (ts tokens) clauseAfter(i int) tokens {
	end := i
	for end < i+20 && ts.at(end).kind != stop && !ts[end].is(",", ";", ":", "|", "(", ")", "-", "because", "since", "as", "which", "so", "to", "for", "and", "given") {
		end++
	}
	return ts[min(i, end):end]
}

// moodOf returns the mood of what is said from first to last, which the words after it can still take back.
func (ts tokens) moodOf(first, last int) mood {
	m, after := ts[first].mood|ts[last].mood, ts.clauseAfter(last+1)
	_, end := ts.sentenceAround(last)
	switch {
	case after.has(conditions...) || ts.at(end).is("?") || ts.at(last+1).is(",") && ts.at(last+2).is(conditions...):
		m |= conditional
	case after.has("last", "previous", "previously", "earlier"):
		m |= past
	case ts[first].mood&paying != 0 && m&committed == 0 && !ts.inPoints(first, last),
		m&committed == 0 && after.has("would", "could", "might", "gives", "yields", "too", "not", "isn't", "risky"):
		m |= possible
	}
	return m
}
