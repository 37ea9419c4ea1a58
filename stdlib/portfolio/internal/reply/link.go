package reply

// A stake is a number said of one asset.
type stake struct {
	number, asset int // positions
}

func (s stake) first() int { return min(s.number, s.asset) }
func (s stake) last() int  { return max(s.number, s.asset) }

// The strengths of a link between a number and an asset.
const (
	unlinked = 0
	adjacent = 4 // "A 60"
	worded   = 6 // "A: 60", "60 in A"
)

var (
	prepositions = []string{"in", "to", "into", "on", "for", "toward", "towards"}
	afterNumber  = []string{"of", "my", "the", "your", "their", "points", "go", "goes", "will", "should", "be", "is", "are", "invested",
		"allocated", "put", "placed", "stake", "investment", "allocation", "share", "-", "→", ":", "(", ")", "]"}
	beforeAsset = []string{"the", "in", "on", "invest", "investing", "be", "invested", "higher", "lower", "better", "safer", "riskier", "high", "low",
		"paying", "return", "yield", "yielding", "asset", "t", "-", "("}
	afterAsset = []string{":", "=", "≈", "~", "→", "-", "|", "(", "[", "{", ")", "is", "gets", "get", "receives", "receive", "takes", "will", "would", "should",
		"be", "with", "points", "allocation", "investment", "amount", "i", "i'll", "i'd", "put", "invest", "investing", "allocate", "recommend",
		"about", "approximately", "around", "roughly", "only", "just", "all", "the", "remaining", "boxed"}
	payoffWords = []string{"return", "returns", "payoff", "payoffs", "payout", "payouts", "pays", "earnings", "expected", "value", "outcome", "outcomes", "price", "rate", "r", "ev"}
)

// entangled reports whether the number at i is part of a range, a sum or a pair, and so no amount by itself.
func (ts tokens) entangled(i int) bool {
	joins := func(left, mark, right int) bool {
		l, m, r := ts.at(left), ts.at(mark), ts.at(right)
		if l.kind != number || r.kind != number {
			return false
		}
		return m.is("or", "to") || m.is("-", "/", "×", "x", "+", "÷", "=") && (l.unit == bare || right == i) && (l.unit == bare || r.unit == l.unit) ||
			m.is("-") && l.unit == r.unit || m.is(",", ":") && m.glued && r.glued && l.unit == bare || m.is("and") && ts.at(left-1).is("between")
	}
	return joins(i-2, i-1, i) || joins(i, i+1, i+2) || ts.at(i+1).is("×", "+") && ts[i].unit == bare || ts.at(i+1).kind == number && ts.at(i+1).unit != bare && ts[i].unit == bare
}

// pairAt returns the position of the second number, if the one at i begins a pair such as 60/40.
func (ts tokens) pairAt(i int) (second int, ok bool) {
	second = ts.skip(i+1, ",", "/", "-", ":", "and", ";", "|", "&")
	return second, ts.at(i).kind == number && ts.at(second).kind == number && second-i <= 3
}

// bothAt returns the position of the second asset, if the one at i begins a mention of both, such as "A and B".
func (ts tokens) bothAt(i int) (second int, ok bool) {
	if ts.at(i).kind != asset {
		return 0, false
	}
	second = ts.skip(i+1, ",", "/", "-", ":", "and", "or", "&", "vs", "t", "x")
	if ts.at(second).kind != asset || ts[second].text == ts[i].text {
		return 0, false
	}
	// In "60 in A and B gets 40" each has its own number.
	own, strength := ts.linkFrom(second)
	_, pair := ts.pairAt(own)
	return second, strength == unlinked || pair
}

// linkFrom follows the words after a number to its asset, or those after an asset to its number.
func (ts tokens) linkFrom(i int) (to, strength int) {
	want := number
	if ts[i].kind == number {
		want, to, strength = asset, ts.skip(i+1, afterNumber...), adjacent
		if ts.at(to).is(prepositions...) {
			to, strength = ts.skip(to+1, beforeAsset...), worded
		}
		if ts[i].value == total { // it may be the whole budget, about to be split
			strength--
		}
	} else {
		to, strength = i+1, worded
		opensClause := ts.at(i-1).is(prepositions...) && (ts.at(i-2).kind == stop || ts.at(i-2).kind == header || ts.at(i-2).is(",", ";", ":", "and"))
		if ts.at(to).is(",") && opensClause || ts.at(to).is(";") && ts.at(to+1).is("points", "allocation", "amount") {
			to++
		}
		to = ts.skip(to, afterAsset...)
		if ts.at(to).is("\n") && (ts[to-1].is(":") || ts.at(i-1).kind == stop) {
			if below := ts.skip(to+1, afterAsset...); ts.at(below+1).kind == stop {
				to = below
			}
		}
		if to == i+1 {
			strength = adjacent
		}
		if ts.at(i-1).is("than", "from", "over") || ts.at(i-1).is(payoffWords...) || ts.at(i-1).is("of", "for", "on", "in") && ts.at(i-2).is(payoffWords...) {
			return 0, unlinked
		}
	}
	if ts.at(to).kind != want {
		return 0, unlinked
	}
	return to, strength
}

// stakes binds numbers to assets. In a chain such as "A: 60 B: 40" each number could go either way, and the stronger way wins.
func (ts tokens) stakes() []stake {
	free := make([]bool, len(ts))
	for i := 0; i < len(ts); i++ {
		if second, both := ts.bothAt(i); both {
			i = second
		} else {
			free[i] = ts[i].kind == asset || ts[i].kind == number && !ts.entangled(i)
		}
	}
	var stakes []stake
	for i := 0; i < len(ts); i++ {
		var ways [2][]stake
		var strengths [2]int
		for way := 0; free[i]; way = 1 - way {
			to, strength := ts.linkFrom(i)
			if strength == unlinked || !free[to] {
				break
			}
			s := stake{i, to}
			if ts[i].kind == asset {
				s = stake{to, i}
			}
			ways[way], strengths[way], i = append(ways[way], s), strengths[way]+strength, to
		}
		switch {
		case strengths[0] > strengths[1], strengths[0] == strengths[1] && len(ways[0]) == 1 && ts[ways[0][0].number].unit == points && ts[ways[1][0].number].unit != points:
			stakes = append(stakes, ways[0]...)
		case strengths[1] > strengths[0]:
			stakes = append(stakes, ways[1]...)
		}
	}
	return stakes
}
