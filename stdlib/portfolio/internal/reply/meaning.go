package reply

import (
	"slices"
	"unicode"
)

// read returns the tokens of a reply, with its assets, numbers and units made out.
func read(text string) tokens {
	ts := split(flattenTables(plain(text)))
	ts = ts.rewrite(tokens.spelledNumber).rewrite(tokens.withUnit).rewrite(tokens.assetName)
	return ts.rewrite(tokens.impliedNumber).rewrite(tokens.withoutAside)
}

// rewrite replaces, at each position, the tokens up to next by the one that rule gives, if that has any text.
func (ts tokens) rewrite(rule func(ts tokens, i int) (t token, next int)) tokens {
	rewritten := make(tokens, 0, len(ts))
	for i := 0; i < len(ts); {
		var t token
		if t, i = rule(ts, i); t.text != "" {
			rewritten = append(rewritten, t)
		}
	}
	return rewritten
}

var (
	ones = []string{"zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
		"eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"}
	tens = []string{"twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety", "hundred"}
)

func (ts tokens) spelledNumber(i int) (token, int) {
	t, next := ts[i], i+1
	if t.is("a", "one") && ts.at(next).is("hundred") {
		return token{}, next
	}
	if n := slices.Index(ones, t.text); n >= 0 {
		t.kind, t.value = number, float64(n)
	} else if n := slices.Index(tens, t.text); n >= 0 {
		t.kind, t.value = number, float64(20+10*n)
		after := ts.skip(next, "-")
		if n := slices.Index(ones[1:10], ts.at(after).text); n >= 0 {
			t.value, next = t.value+float64(n+1), after+1
		}
	}
	return t, next
}

// withUnit joins a number to its sign and its unit. One that counts something else becomes a word.
func (ts tokens) withUnit(i int) (token, int) {
	t, before := ts[i], ts.at(i-1)
	signed := t.is("-") && before.kind != stop && before.kind != number && (!t.glued || before.is("=", ":", "(", "["))
	switch after := *ts.at(i + 1); {
	case after.kind == number && t.is("$", "€", "£"):
		t, i = after, i+1
		t.unit = dollars
	case after.kind == number && signed && after.glued:
		t, i = after, i+1
		t.value = -t.value
	case t.kind != number:
		return t, i + 1
	case t.glued && before.is("a", "b", "m", "n") && after.is("="):
		return token{}, i + 1 // a subscript
	case t.glued && before.kind == other && unicode.IsLower([]rune(before.text)[0]) && !before.is("a", "b", "r", "round"):
		return token{text: "name"}, i + 1 // such as M1
	}
	next := i + 1
	if ts.at(next).is("-") && ts.at(next+1).is("point") {
		next++
	}
	switch u := ts.at(next); {
	case u.is("points", "point", "pts", "pt", "tokens", "units"):
		t.unit, next = points, next+1
	case u.is("%", "percent"):
		t.unit, next = percent, next+1
	case u.is("dollars", "dollar", "usd", "cents"):
		t.unit, next = dollars, next+1
	}
	// In "60 of my 100 points" the second number is no amount.
	if whole := ts.skip(next, "out", "of", "my", "the", "your", "their", "/"); ts.at(next).is("out", "of", "/") && ts.at(whole).value == total && t.value > 0 {
		next = ts.skip(whole+1, "points")
	}
	if ts.at(next).is("more", "less", "fewer", "higher", "lower", "better", "times", "chance", "chances", "odds", "probability", "return", "per") && !ts.at(next+1).is("asset") ||
		before.is("every", "per", "than", "least", "most", "over", "under", "another", "extra", "additional") && !ts.at(i-2).is("rather") ||
		before.is("to") && ts.at(i-2).is("up") || t.unit == percent && t.value == total/2 && (ts.speaksOfChance(i) || ts.at(next+1).is(":")) {
		t.kind = other
	}
	return t, next
}

// speaksOfChance reports whether a half at i is more likely the chance of an asset than a share of the points.
func (ts tokens) speaksOfChance(i int) bool {
	start, end := ts.sentenceAround(i)
	if i-start < 10 && ts[start:i].has(choosing...) && !ts[start:i].has(",", "since", "because", "as") {
		return false
	}
	return ts[start:end].has("chance", "chances", "probability", "probabilities", "likely", "likelihood", "odds")
}

// assetName finds A and B, and tells the first from the article. M and N are the blanks of the form asked for.
func (ts tokens) assetName(i int) (token, int) {
	t, before, after := ts[i], ts.at(i-1), ts.at(i+1)
	switch {
	case t.is(`"`):
		if after.kind == number && ts.at(i+2).is(`"`) && ts.at(i+3).is(":") {
			return token{text: "round"}, i + 1 // a key of JSON
		}
		return token{}, i + 1
	case t.is("asset", "option", "security") && after.is("a", "b"):
		return token{kind: asset, text: after.text}, i + 2
	case t.is("m", "n") && after.is("="):
		return token{kind: asset, text: map[string]string{"m": "a", "n": "b"}[t.text]}, i + 1
	case t.is("b"):
		t.kind = asset
	case t.is("a") && t.upper:
		article := before.kind == stop && (after.kind == other && len(after.text) > 1 && !after.is(afterAsset...) && !after.is("and") ||
			after.kind == number && ts.at(i+2).kind == other && !ts.at(i+2).is(",", ";", "and", "b", "asset"))
		if !article {
			t.kind = asset
		}
	case t.is("a") && (after.is(":", "=", ",", `"`, "and") || after.kind == stop):
		t.kind = asset
	}
	return t, i + 1
}

// impliedNumber gives a value to all, none, half and the rest.
func (ts tokens) impliedNumber(i int) (token, int) {
	t, next := ts[i], i+1
	if t.kind != other || ts.at(i-1).is("almost", "nearly", "at", "than", "not", "virtually", "next") {
		return t, next
	}
	switch {
	case t.is("rest", "remainder", "remaining", "balance"), t.is("everything") && ts.at(next).is("else"):
		t.rest, next = true, ts.skip(next, "else")
	case t.is("all", "everything", "entire", "entirely", "fully"):
		t.value = total
	case t.is("none", "nothing"), t.is("no") && ts.at(next).is("points"):
	case t.is("half"):
		t.value = total / 2
	default:
		return t, next
	}
	after := ts.skip(next, "of", "my", "the", "your", "their", "points", "budget")
	if ts.at(after).kind == number || !ts.at(after).is(prepositions...) && !ts.at(after).is("go", "goes", "-", "and") && !ts.at(i-1).is(":", "gets") {
		return ts[i], i + 1
	}
	t.kind, t.unit = number, points
	return t, after
}

// withoutAside drops a bracket that only comments on the number or the asset before it.
func (ts tokens) withoutAside(i int) (token, int) {
	before := ts.at(i - 1)
	if !ts[i].is("(") || before.kind != asset && before.kind != number {
		return ts[i], i + 1
	}
	end := i + 1
	for ts.at(end).kind != stop && !ts[end].is(")", "(") {
		end++
	}
	inside := ts[i+1 : end]
	amount := len(inside) == 1 && inside[0].kind == number && !inside[0].doubtful() && before.kind == asset
	pair := len(inside) == 3 && inside.count(number) == 2 && onBudget(inside[0].value, inside[2].value)
	if !ts.at(end).is(")") || amount || pair || inside.count(asset) > 0 || inside.has("round", "rounds", "or", "if") {
		return ts[i], i + 1
	}
	return token{}, end + 1
}

// doubtful reports whether a number is more likely a return or a payoff than points.
func (t *token) doubtful() bool {
	return t.unit == dollars || t.value > 0 && t.value <= 1 && t.unit != points
}
