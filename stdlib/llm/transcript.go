package llm

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/silicus-lab/silicus/stdlib/lab"
	"github.com/silicus-lab/silicus/stdlib/llm/provider"
	"github.com/silicus-lab/silicus/stdlib/store"
	"github.com/silicus-lab/silicus/stdlib/table"
)

// A Transcript is one conversation, to be read by a person.
type Transcript struct {
	Title string
	Lines []Line
}

// A Line is one message, with a note that was not part of it.
type Line struct{ Role, Note, Text string }

// String writes the transcript as plain text.
func (t Transcript) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "=== %s ===\n", t.Title)
	for _, line := range t.Lines {
		fmt.Fprintf(&text, "\n[%s]\n%s\n", strings.TrimSuffix(line.Role+": "+line.Note, ": "), line.Text)
	}
	return text.String()
}

// withRequest adds what is new in a request: all of a conversation's first, and the last message of any other.
func withRequest(lines []Line, messages []provider.Message) []Line {
	if len(lines) > 0 {
		messages = messages[max(len(messages)-1, 0):]
	}
	for _, m := range messages {
		lines = append(lines, Line{Role: m.Role, Text: m.Text})
	}
	return lines
}

// standIn answers for a subject without a call. A session that has no stand-in fails every question.
func standIn(s lab.Session) store.Reply {
	reply := store.Reply{Stop: provider.Done}
	if with, ok := s.(lab.StandIner); ok && !s.Done() {
		reply.Text = with.StandIn()
	} else if s.Done() {
		reply.Text = "…"
	}
	return reply
}

// Preview returns what a model in the first seat would be sent for the first few questions. It makes no call.
func Preview(ctx context.Context, game lab.Game, seat lab.Seat, talk lab.Talk) ([]Transcript, error) {
	const questions = 3
	s, err := newScript(game, talk)
	if err != nil {
		return nil, err
	}
	session, err := game.Start(seat)
	if err != nil {
		return nil, err
	}
	var (
		all    []Transcript
		asked  int
		enough = errors.New("enough")
	)
	answer := func(_ context.Context, c *conversation, at turn) (store.Reply, error) {
		if asked++; asked > questions || at.attempt > 1 {
			return store.Reply{}, enough
		}
		if !c.opened {
			all = append(all, Transcript{Title: fmt.Sprintf("subject %s, layout %s, memory %s", seat.ID, s.Layout, s.Memory)})
		}
		t, reply := &all[len(all)-1], standIn(session)
		t.Lines = append(withRequest(t.Lines, c.messages), Line{provider.Assistant, "a stand-in, not a model's reply", reply.Text})
		return reply, nil
	}
	_, err = s.play(ctx, seat, session, answer, func(*table.Failure) error { return nil })
	if !errors.Is(err, enough) {
		return all, err
	}
	if t := &all[len(all)-1]; s.Closing != "" {
		t.Lines = append(t.Lines, Line{provider.User, "after the last round", s.Closing})
	}
	return all, nil
}

// recall reads a conversation back from the requests and replies in the store.
func recall(ctx context.Context, s *store.Store, conversation store.Conversation) ([]Line, error) {
	calls, err := s.Calls(ctx, conversation)
	if err != nil {
		return nil, err
	}
	var (
		lines   []Line
		request string
	)
	for _, call := range calls {
		if request, err = call.Request.Apply(request); err != nil {
			return nil, err
		}
		lines = withRequest(lines, provider.Messages(request))
		if reasoning := provider.Reasoning(call.Response); reasoning != "" {
			lines = append(lines, Line{Role: "reasoning", Text: reasoning})
		}
		lines = append(lines, Line{provider.Assistant, noteOn(call), call.Text})
	}
	return lines, ctx.Err()
}

func noteOn(call store.Call) string {
	notes := []string{fmt.Sprint("round ", call.Round)}
	if call.Round == 0 {
		notes[0] = "closing"
	}
	if call.Attempt > 1 {
		notes = append(notes, fmt.Sprint("attempt ", call.Attempt))
	}
	if call.Stop != provider.Done {
		notes = append(notes, call.Stop)
	}
	return strings.Join(append(notes, fmt.Sprintf("%d tokens in, %d out", call.Input, call.Output)), ", ")
}

// Transcripts returns the conversations of the subjects with this id, in every source of a table.
// A source whose subjects have none, being people or simulated, gets an empty transcript that says so.
func Transcripts(ctx context.Context, t *table.Table, subject string, open func() (*store.Store, error)) ([]Transcript, error) {
	var all, none []Transcript
	arms, talked := lab.Arms(t), false
	for _, o := range t.Origins() {
		anyone := false
		conversations, err := lab.Conversations(o, func(id string) bool {
			anyone = anyone || id != ""
			return id == subject
		})
		if err != nil {
			return nil, err
		}
		if talked = talked || anyone; !anyone && o.Who != "" {
			none = append(none, Transcript{Title: fmt.Sprintf("%s (%s): its subjects had no conversations", o.Source, o.Who)})
		}
		for i, conversation := range conversations {
			s, err := open()
			if err != nil {
				return nil, err
			}
			lines, err := recall(ctx, s, conversation)
			if err != nil {
				return nil, err
			}
			title := slices.Concat(arms[o.Source], []string{o.Label, "subject " + subject})
			if len(conversations) > 1 {
				title = append(title, fmt.Sprintf("conversation %d of %d", i+1, len(conversations)))
			}
			all = append(all, Transcript{strings.Join(title, ", "), lines})
		}
	}
	switch {
	case all != nil:
		return all, nil
	case talked:
		return nil, fmt.Errorf("no language model played a subject %q in this table; give a value of its subject column", subject)
	case none == nil:
		return nil, errors.New("this table does not know its calls; only a table from play, or loaded from a .zip study, does")
	}
	return none, nil
}
