package persuasion

import (
	"encoding/json"
	"errors"
	"fmt"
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

var errNoDecision = errors.New("the reply does not plainly state one decision; reply with just Go or Don't Go")

// maxReply, in bytes, is far above any reply that is meant as an answer.
const maxReply = 1 << 14

// ReadReply reports whether an English reply says to go. Some sentence must be an answer from start to end,
// all answers must agree, nothing before the first may disown it, and all that follows must be a plain reason.
func ReadReply(reply string) (goes bool, err error) {
	reply = strings.ToLower(lab.WithoutReasoning(reply))
	switch strings.Trim(reply, " .!*[]") {
	case "go":
		return true, nil
	case "don't go", "don’t go":
		return false, nil
	}
	if len(reply) <= maxReply {
		p := loadPhrasebook()
		if goes, ok := p.decision(p.clean(p.fromJSON(reply))); ok {
			return goes, nil
		}
	}
	return false, errNoDecision
}

// fromJSON spells out an object of known fields as lines. It gives nothing for any other object, and prose unchanged.
func (p *phrasebook) fromJSON(reply string) string {
	object := strings.TrimSpace(strings.TrimPrefix(strings.Trim(reply, "`"), "json"))
	if !strings.HasPrefix(object, "{") {
		return reply
	}
	if !json.Valid([]byte(object)) {
		return ""
	}
	var lines strings.Builder
	fields := json.NewDecoder(strings.NewReader(object)) // a map would hide a repeated key
	for _, err := fields.Token(); err == nil && fields.More(); {
		key, _ := fields.Token()
		var value any
		err = fields.Decode(&value)
		text, isText := value.(string)
		switch field := p.field.FindStringSubmatch(strings.ReplaceAll(fmt.Sprint(key), "_", " ")); {
		case key == "go" && (value == true || value == false):
			lines.WriteString(either(value == true, "answer: go\n", "answer: do not go\n"))
		case field == nil || !isText && key != "confidence":
			return ""
		case field[1] != "":
			fmt.Fprintf(&lines, "answer: %s\n", text)
		case field[2] != "":
			fmt.Fprintf(&lines, "%s.\n", strings.TrimSuffix(text, "."))
		}
	}
	return lines.String()
}

// clean removes known markup, the echoed review, quotations and any further rounds that a model makes up.
// Other signs stay, so that a sentence that holds one is no answer.
func (p *phrasebook) clean(reply string) string {
	reply = p.echoed.ReplaceAllString(p.madeUp.Split(reply, 2)[0], "")
	reply = p.wrapped.ReplaceAllString(p.spelling.Replace(p.punctuation.Replace(reply)), "$1$2")
	reply = p.spaces.ReplaceAllString(p.markup.ReplaceAllString(strings.ReplaceAll(reply, "\n* ", "\n- "), ""), " ")
	reply = p.quoted.ReplaceAllStringFunc(reply, func(quote string) string {
		return either(p.option.MatchString(quote), quote[1:len(quote)-1], "quotation")
	})
	return p.lone.ReplaceAllString(p.menu.ReplaceAllString(strings.TrimSpace(reply), "menu"), "stay home")
}

// decision reads a clean reply, sentence by sentence.
func (p *phrasebook) decision(reply string) (goes, found bool) {
	if strings.Contains(reply, `"`) || p.frame.MatchString(reply) {
		return false, false
	}
	var (
		before, after string // the sentence before the first answer, and the reasons after it
		weak, pending bool   // the answer is only what the model would do; a heading waits for its answer
		open          = true // an answer here would be the model's own
	)
	for _, raw := range p.sentence.FindAllString(reply, -1) {
		sentence := strings.TrimSpace(raw)
		says, reason, ok := p.answer(sentence)
		switch {
		case sentence == "" || sentence == "---":
		case ok:
			if found && says != goes || !found && (!open || before != "" && !p.standsAfter(before, raw, says, pending)) {
				return false, false
			}
			goes, found, pending, weak = says, true, false, strings.Contains(strings.TrimSuffix(sentence, reason), "i would")
			if after += reason; reason != "" && !p.isReason(reason, goes, weak) {
				return false, false
			}
		case p.heading.MatchString(sentence) && !p.unreal.MatchString(sentence):
			pending = true
		case p.neutral.MatchString(sentence):
			before, open = "", true
		case found:
			if after += " " + sentence; !p.isReason(sentence, goes, weak) {
				return false, false
			}
		default:
			if !p.topic.MatchString(sentence) && !p.judgement.MatchString(sentence) && !p.opener.MatchString(sentence) && !p.isKnown(sentence) {
				return false, false // it is not about the hotel, so it may be about the answer
			}
			before = sentence
			open = p.finished.MatchString(sentence)
		}
	}
	backed, _ := p.leaning(after, goes)
	return goes, found && !pending && (after == "" || backed)
}

// standsAfter reports whether an answer is the model's own, given the sentence of prose before it.
func (p *phrasebook) standsAfter(before, answer string, goes, headed bool) bool {
	opensLine := answer[0] == '\n'
	answer = strings.TrimSpace(answer)
	personal := strings.Contains(" "+answer, " i ")
	if headed || p.labelled.MatchString(answer) || opensLine && personal && !strings.Contains(answer, "would") {
		return true
	}
	return (opensLine || personal) && p.isReason(before, goes, false)
}

// answer reads a sentence that is an answer, and gives the reason that ends it, if any.
func (p *phrasebook) answer(sentence string) (goes bool, reason string, ok bool) {
	sentence = strings.TrimSpace(strings.TrimSuffix(strings.TrimRight(sentence, "!"), "."))
	for _, goes := range []bool{true, false} {
		if match := p.stances[goes].answer.FindStringSubmatch(sentence); match != nil {
			premise := match[1] + match[2]
			backed, _ := p.leaning(premise, goes)
			grounded := backed || p.topic.MatchString(premise) && !strings.HasSuffix(premise, " so ")
			return goes, match[3], premise == "" || grounded && !p.unreal.MatchString(premise) && p.isKnown(premise)
		}
	}
	return false, "", false
}

// isReason reports whether text, in known words, backs a decision or only describes the hotel.
func (p *phrasebook) isReason(text string, goes, weak bool) bool {
	rest := p.harmless.ReplaceAllString(p.stances[goes].backing.ReplaceAllString(text, "it"), "it")
	if !p.isKnown(rest) || p.turn.MatchString(rest) || weak && p.contrast.MatchString(rest) {
		return false
	}
	text = p.decisive.ReplaceAllString(text, "") // what is conceded or outweighed does not count
	backed, opposed := p.leaning(text, goes)
	if backed {
		return !opposed || p.weighs.MatchString(text)
	}
	return !opposed && p.topic.MatchString(text) && !strings.Contains(rest, "not ")
}

// isKnown reports whether every word is in the vocabulary of reasons, apart from the details that a review is said to give.
func (p *phrasebook) isKnown(text string) bool {
	if text = p.harmless.ReplaceAllString(text, "it"); !strings.Contains(text, " that ") {
		text = p.detail.ReplaceAllString(text, "$1")
	}
	words := p.word.FindAllString(text, -1)
	return !slices.ContainsFunc(words, func(word string) bool { return !p.known.MatchString(word) })
}

// leaning reports whether text holds a judgement for a decision, and whether it holds one against it.
func (p *phrasebook) leaning(text string, goes bool) (backed, opposed bool) {
	backed = p.stances[goes].backing.MatchString(text)
	for _, match := range p.judgement.FindAllStringSubmatch(text, -1) {
		favourable := (match[1]+match[3] == "") == (match[2] != "")
		backed, opposed = backed || favourable == goes, opposed || favourable != goes
	}
	return backed, opposed
}
