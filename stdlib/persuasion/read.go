package persuasion

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/silicus-lab/silicus/stdlib/lab"
)

// Read finds the decision in a reply.
func (s *session) Read(reply string) (lab.Answer, error) {
	goes, err := ReadReply(reply)
	if err != nil {
		return lab.Answer{}, err
	}
	return Choose(goes), nil
}

// StandIn gives a valid reply.
func (s *session) StandIn() string { return "Go" }

var (
	errNoDecision = errors.New("the reply does not state a decision; reply with just Go or Don't Go")
	errUndecided  = errors.New("the reply does not settle on one decision; reply with just Go or Don't Go")
)

// How firmly a sentence states a decision.
type firmness int

const (
	wishes   firmness = iota // I would like to go.
	leans                    // I would go.
	says                     // I will go.
	names                    // Go.
	labels                   // Decision: Go.
	finalise                 // Final answer: Go.
)

// A statement is a decision that one clause gives.
type statement struct {
	goes     bool
	firmness firmness
	doubted  bool // what follows takes it back
}

// Limits far above any reply that is meant as an answer.
const (
	maxReply      = 1 << 16 // bytes
	maxSentence   = 4000    // bytes
	maxStatements = 20
	maxClauses    = 40 // in a sentence
)

// ReadReply reports whether an English reply says to go. It accepts only known ways to state a decision, and
// leaves out the menu, quotations, conditions, earlier rounds and any further rounds that a model makes up.
// Where statements disagree, the last counts only if it is firmer than all that oppose it.
func ReadReply(reply string) (goes bool, err error) {
	reply = lab.WithoutReasoning(reply)
	if len(reply) > maxReply {
		return false, errNoDecision
	}
	reply = strings.ToLower(reply)
	if at := slices.Index([]string{"go", "don't go", "don’t go"}, strings.Trim(reply, " .!*[]")); at >= 0 {
		return at == 0, nil
	}
	found := loadPhrasebook().statements(reply)
	if len(found) == 0 {
		return false, errNoDecision
	}
	last := found[len(found)-1]
	for _, s := range found {
		if s.goes != last.goes && !s.doubted && (s.firmness >= last.firmness || last.firmness < says) {
			return false, errUndecided
		}
	}
	firmer := func(s statement) bool { return s.goes == last.goes && s.firmness >= names && !s.doubted }
	if last.doubted && (last.firmness >= names || !slices.ContainsFunc(found, firmer)) {
		return false, errUndecided
	}
	return last.goes, nil
}

// statements finds the decisions in a reply in lower case.
func (p *phrasebook) statements(reply string) (found []statement) {
	if p.ballot.MatchString(reply) {
		return nil // ticks, strokes or stops carry the meaning, and cleaning would lose them
	}
	if reply = p.clean(reply); p.frame.MatchString(reply) {
		return nil // whatever it states may be supposed, recalled or someone else's
	}
	var lead string // the sentence before, if it ends in a colon or is a heading
	for _, sentence := range p.sentence.FindAllString(reply, -1) {
		sentence = strings.TrimSpace(sentence)
		if !strings.ContainsFunc(sentence, isLetter) {
			continue
		}
		if len(sentence) > maxSentence {
			return nil
		}
		if len(found) > 0 && p.madeUp.MatchString(sentence) {
			break
		}
		if p.unreal.MatchString(lead) && p.forms[0].pattern.MatchString(strings.TrimRight(sentence, ".! ")) {
			continue // the lead holds for a whole list of bare actions
		}
		for i, s := range found {
			found[i].doubted = s.doubted || p.takesBack(sentence, p.objection, s)
		}
		if found = append(found, p.inSentence(lead, sentence)...); len(found) > maxStatements {
			return nil
		}
		if lead = ""; strings.HasSuffix(sentence, ":") || p.label.MatchString(sentence) {
			lead = strings.TrimSpace(strings.TrimSuffix(sentence, ":"))
		}
	}
	return found
}

// takesBack reports whether the text that follows a statement casts doubt on it. The weaker it is, the less that takes.
func (p *phrasebook) takesBack(text string, objection *regexp.Regexp, s statement) bool {
	return p.retraction.MatchString(text) || p.hearsay.MatchString(text) || s.goes && p.denial.MatchString(text) ||
		s.firmness == leans && objection.MatchString(text) || s.firmness == wishes && strings.ContainsFunc(text, isLetter)
}

func isLetter(r rune) bool { return r >= 'a' && r <= 'z' }

// clean removes markup, and what is not the model's own word.
func (p *phrasebook) clean(reply string) string {
	reply = p.spelling.Replace(reply)
	reply = p.flag.ReplaceAllStringFunc(reply, func(field string) string {
		return either(strings.HasSuffix(field, "true"), "\ndecision: go\n", "\ndecision: don't go\n")
	})
	reply = p.wrapped.ReplaceAllString(reply, "\nanswer: $1$2\n")
	reply = p.echoed.ReplaceAllString(reply, "")
	if inner := strings.Trim(reply, `"`); strings.Contains(inner, `"`) {
		reply = p.quoted.ReplaceAllStringFunc(reply, func(quote string) string {
			return either(len(strings.Fields(quote)) > 3, " quotation ", quote)
		})
	}
	reply = p.markup.ReplaceAllString(reply, " ")
	reply = p.spaces.ReplaceAllString(reply, " ")
	reply = p.fronted.ReplaceAllString(p.shortened.Replace(reply), "$1, $2")
	reply = p.ready.ReplaceAllString(reply, "")
	if rounds := p.round.FindAllStringIndex(reply, 2); len(rounds) == 1 && strings.TrimSpace(reply[:rounds[0][0]]) == "" {
		reply = reply[rounds[0][1]:] // a heading; with more, the model is going over earlier rounds
	}
	return p.menu.ReplaceAllString(reply, " menu ")
}

// inSentence finds the decisions in one sentence, clause by clause.
func (p *phrasebook) inSentence(lead, sentence string) (found []statement) {
	if strings.HasSuffix(sentence, "?") || !p.mentions.MatchString(sentence) || p.unreal.MatchString(lead) || p.errand.MatchString(sentence) {
		return nil
	}
	heading := strings.HasSuffix(sentence, ":")
	sentence = strings.TrimRight(sentence, ".!: ")
	premise, start := 0, 0        // where the present line of thought and the present clause begin
	opening, before := true, lead // opening: a bare action would be an answer here
	for _, cut := range append(p.joint.FindAllStringIndex(sentence, maxClauses), []int{len(sentence), len(sentence)}) {
		clause := strings.TrimSpace(sentence[start:cut[0]])
		s, ok := p.inClause(clause, before, opening)
		rest := sentence[cut[0]:]
		// A bare action may be a heading, an entry in a list of scores or instructions, or a purpose.
		if ok && s.firmness == names && (heading || p.entry.MatchString(rest) || strings.HasPrefix(clause, "to ") && strings.HasPrefix(rest, ",")) {
			ok = false
		}
		if ok {
			if reason := p.reason.FindStringIndex(rest); reason != nil {
				rest = rest[:reason[0]]
			}
			if !p.unreal.MatchString(sentence[premise:start]) && !p.condition.MatchString(rest) {
				s.doubted = p.takesBack(rest, p.contrast, s)
				found = append(found, s)
			}
		}
		if !p.filler.MatchString(clause) {
			opening, before = ok || p.label.MatchString(clause), clause
		}
		if start = cut[1]; p.conclusion.MatchString(sentence[cut[0]:cut[1]]) && !p.unreal.MatchString(clause) {
			premise, opening = start, true
		}
	}
	return found
}

func (p *phrasebook) inClause(clause, before string, opening bool) (statement, bool) {
	for _, form := range p.forms {
		match := form.pattern.FindStringSubmatch(clause)
		if match == nil || form.firmness == names && !opening {
			continue
		}
		has := func(group string) bool {
			at := form.pattern.SubexpIndex(group)
			return at >= 0 && match[at] != ""
		}
		negated := has("not") != has("doubt") != has("inner")
		// Not to "stay" may be about the hotel or about home.
		if negated && has("stay") {
			return statement{}, false
		}
		s := statement{goes: has("go") != negated, firmness: form.firmness}
		if has("would") && s.firmness == says {
			s.firmness = leans
		}
		if opening && p.label.MatchString(before) {
			s.firmness = labels
		}
		if s.firmness == labels && strings.Contains(before+clause, "final") {
			s.firmness = finalise
		}
		return s, true
	}
	return statement{}, false
}
