package llm

import (
	"context"
	"errors"

	"github.com/silicus-lab/silicus/stdlib/lab"
	"github.com/silicus-lab/silicus/stdlib/llm/provider"
	"github.com/silicus-lab/silicus/stdlib/table"
	"github.com/silicus-lab/silicus/stdlib/work"
)

// hopeless is the number of failed questions, with none answered, after which a run stops paying.
const hopeless = 50

// Prepare returns the agent that plays one run.
func (m *Model) Prepare(ctx context.Context, run *lab.Run, game lab.Game) (lab.Agent, error) {
	s, err := newScript(game, run.Talk)
	if err != nil {
		return nil, err
	}
	c, err := m.caller(ctx, run)
	return &player{c, s}, err
}

// Play fails, because a model needs the game's prompt. [lab.Play] goes through [Model.Prepare] instead.
func (m *Model) Play(context.Context, *lab.Run, lab.Seat, lab.Session) error {
	return errors.New("a language model plays through the agent that Prepare returns")
}

// A player is a model in one run. It is a [lab.Talker].
type player struct {
	*caller
	script script
}

func (p *player) Parallel() int { return p.gate.most }

func (p *player) Origin() table.Origin {
	origin := p.Model.Origin()
	origin.Settings["layout"], origin.Settings["memory"] = p.script.Layout, p.script.Memory
	if p.script.Closing != "" {
		origin.Settings["closing"] = p.script.Closing
	}
	for _, part := range p.script.prompt.Parts {
		origin.Settings["prompt "+part.Name] = part.Text
	}
	return origin
}

func (p *player) Play(ctx context.Context, run *lab.Run, seat lab.Seat, s lab.Session) (err error) {
	a := &account{caller: p.caller, Entry: lab.Entry{Index: seat.Index, Subject: seat.ID}, name: "subject " + seat.ID}
	defer a.release()
	_, most := s.Progress()
	work.Report(ctx, 0, most)
	a.Closing, err = p.script.play(ctx, seat, s, a.answer, func(failure *table.Failure) error {
		passed, _ := s.Progress()
		work.Report(ctx, min(passed, most), most)
		return a.record(failure)
	})
	if err == nil {
		work.Report(ctx, most, most)
		run.Ledger.Enter(a.Entry)
	}
	return err
}

// record notes how a question ended, and stops a run in which nothing but failures is being bought.
func (a *account) record(failure *table.Failure) error {
	if failure == nil {
		if !a.answered.Load() {
			a.answered.Store(true)
		}
		return nil
	}
	a.Failures = append(a.Failures, *failure)
	if a.fresh && a.failed.Add(1) >= hopeless && !a.answered.Load() {
		return a.stop(lab.NobodyAnswered(a.client.Model, hopeless, *failure))
	}
	return nil
}

// A script turns a session into conversations.
type script struct {
	lab.Talk
	prompt lab.Prompt
}

func newScript(game lab.Game, talk lab.Talk) (script, error) {
	talk, prompt, err := talk.Resolve(game)
	return script{talk, prompt}, err
}

// open starts a conversation, and returns what must lead its first user message.
func (s script) open(persona string, q lab.Question) (c *conversation, lead string) {
	c = new(conversation)
	system := paragraphs(persona, q.System)
	switch s.Layout {
	case lab.InUser:
		return c, paragraphs(system, q.Rules)
	case lab.InSystem:
		c.add(provider.System, paragraphs(system, q.Rules))
	case lab.Paper:
		c.add(provider.System, system)
		c.add(provider.Assistant, q.Rules)
	default:
		c.add(provider.System, system)
		lead = q.Rules
	}
	return c, lead
}

// play takes a session to its end, and returns the reply to the closing question.
// After each question it calls ended, with the failure if there was one.
func (s script) play(ctx context.Context, seat lab.Seat, session lab.Session, answer answerer, ended func(*table.Failure) error) (string, error) {
	accept := func(text string) (string, error) {
		read, err := session.Read(text)
		if err != nil {
			return Unreadable, err
		}
		return Forbidden, session.Answer(read)
	}
	var (
		c    *conversation
		last lab.Question
	)
	for !session.Done() {
		q := session.Question(s.prompt)
		lead := q.Outcome
		switch {
		case c == nil, s.Memory == lab.OneRound, s.Memory == lab.OneGame && q.Episode != last.Episode:
			c, lead = s.open(seat.Persona.Text, q)
		case q.Rules != last.Rules:
			lead = paragraphs(lead, q.Rules)
		}
		c.caching, last = s.Memory != lab.OneRound && c.opened, q
		round, where := lab.Place(session)
		passed, _ := session.Progress()
		_, rejected, err := c.ask(ctx, answer, s.prompt, lead, q.Text, turn{passed: passed, round: round}, accept)
		if err != nil {
			return "", err
		}
		if rejected != nil {
			session.Skip()
		}
		if err := ended(rejected.failure(seat.ID, round, where)); err != nil {
			return "", err
		}
	}
	if s.Closing == "" || c == nil {
		return "", nil
	}
	reply, rejected, err := c.ask(ctx, answer, s.prompt, session.Question(s.prompt).Outcome, s.Closing, turn{}, func(string) (string, error) { return "", nil })
	switch {
	case err != nil:
		return "", err
	case rejected != nil:
		return "", ended(rejected.failure(seat.ID, 0, "the closing question"))
	}
	return lab.WithoutReasoning(reply.Text), nil
}
