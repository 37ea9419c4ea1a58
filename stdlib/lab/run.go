package lab

import (
	"context"
	"fmt"
	"slices"

	"github.com/silicus-lab/silicus/internal/suggest"
	"github.com/silicus-lab/silicus/stdlib/store"
)

// A Run holds the settings of one call of [Play] or [Asker.Ask]. Simulated subjects need only the seed.
type Run struct {
	Seed   uint64
	Talk   Talk
	Store  func() (*store.Store, error) // called only if a language model takes part
	Budget *Budget                      // nil lets nothing be spent
	Ledger *Ledger                      // Play starts one if it is nil
	Seats  []Seat                       // set for a [Preparer]

	// Dry makes an [Asker] try only a pilot, and return an [ErrDry] that carries its estimate of the whole.
	Dry bool
}

// A Talk says how a game is put to a language model. Zero values mean the first of [Layouts] and of [Memories].
type Talk struct {
	Edits   []Part // take the place of the game's parts of the same names
	Layout  string
	Memory  string
	Closing string // a last question, whose reply is kept as text
}

// The layouts say which role speaks the two parts that open a conversation.
const (
	Portable = "portable" // the system part is a system message, and the rules lead the first user message
	Paper    = "paper"    // the system part is a system message, and the rules an assistant message
	InSystem = "system"   // both are in the system message
	InUser   = "user"     // both lead the first user message
)

// The memories say how long a conversation lasts.
const (
	OneGame  = "game"
	AllGames = "all"
	OneRound = "round"
)

// Retry names the part that asks again after a reply that will not do.
const Retry = "retry"

// WithRetry returns a prompt with the default [Retry] part added.
func WithRetry(p Prompt) Prompt {
	retry := Part{Name: Retry, Text: "Your last reply cannot be used: {reason}. Please answer again.\n\n{question}", Placeholders: []string{"reason", "question"}}
	return Prompt{append(slices.Clip(p.Parts), retry)}
}

// Layouts lists the layouts.
func Layouts() []string { return []string{Portable, Paper, InSystem, InUser} }

// Memories lists the memories.
func Memories() []string { return []string{OneGame, AllGames, OneRound} }

// Resolve checks the talk, fills in its defaults, and returns it with the game's wording as edited.
func (t Talk) Resolve(game Game) (Talk, Prompt, error) {
	var err error
	if t.Layout, err = oneOf("layout", t.Layout, Layouts()); err != nil {
		return t, Prompt{}, err
	}
	if t.Memory, err = oneOf("memory", t.Memory, Memories()); err != nil {
		return t, Prompt{}, err
	}
	if stray := placeholder().FindString(t.Closing); stray != "" {
		return t, Prompt{}, fmt.Errorf("the closing question has no placeholders, so nothing can fill %s", stray)
	}
	prompt, err := WithRetry(game.Prompt()).Edit(t.Edits...)
	return t, prompt, err
}

func (t Talk) isDefault() bool { return len(t.Edits) == 0 && t.Layout+t.Memory+t.Closing == "" }

func oneOf(what, name string, names []string) (string, error) {
	switch {
	case name == "":
		return names[0], nil
	case !slices.Contains(names, name):
		return "", suggest.Unknown(what, name, names)
	}
	return name, nil
}

// A Preparer is an agent with work to do before its first subject plays.
type Preparer interface {
	Agent
	// Prepare returns the agent that plays this run in its place, and whose origin the table gets.
	Prepare(ctx context.Context, run *Run, game Game) (Agent, error)
}

// A Talker is an agent that reads the run's [Talk], and spends its time waiting for replies.
type Talker interface {
	Agent
	// Parallel gives the number of sessions to play at once.
	Parallel() int
}

// A StandIner is a session that can be walked through with no subject, to preview or quote it.
type StandIner interface {
	// StandIn gives some valid reply to the current question.
	StandIn() string
}

// A Placer is a session whose questions are not simply rounds 1, 2, 3 and so on.
type Placer interface {
	// Place gives the current question's value of the round column and, if that is not enough
	// to find it, words such as "game 3".
	Place() (round int, where string)
}

// Place says where a session's current question stands. See [Placer].
func Place(s Session) (round int, where string) {
	if p, ok := s.(Placer); ok {
		return p.Place()
	}
	passed, _ := s.Progress()
	return passed + 1, ""
}
