// Package lab runs any game on any subjects.
//
// A [Game] starts a [Session] for each [Seat]. An [Agent] plays a session to its end: a [Rule]
// looks at the session's view, and a language model reads its [Question], worded by a [Prompt].
// [Play] seats [Subjects], runs them and gathers the table.
package lab

import "github.com/silicus-lab/silicus/stdlib/table"

// A Game is a task that subjects play one by one. It is immutable.
type Game interface {
	// Origin gives the game's name, every setting that changes what a subject meets,
	// and the tables that its rows refer to.
	Origin() table.Origin
	// Prompt gives the wording that a language model gets unless the user brings another.
	Prompt() Prompt
	// Start begins one subject's play. The same seat and answers always give the same session.
	Start(seat Seat) (Session, error)
	// Columns gives the rows of these sessions of its own, in order, without source and subject.
	// A session may be unfinished.
	Columns(played []Session) []table.Column
}

// A Session is one subject's way through a game. One goroutine uses it at a time.
type Session interface {
	// Done reports whether nothing is left to ask.
	Done() bool
	// Progress gives the number of questions passed and the most that there can be in all.
	Progress() (passed, most int)
	// Rows gives the number of rows recorded so far.
	Rows() int
	// View gives what the subject may see now, and nothing more, as a pointer to a type of the
	// game's that encodes as JSON. It holds the last outcome, also when Done, and is valid until the next answer.
	View() any
	// Question words the view.
	Question(p Prompt) Question
	// Read finds the answer in a reply, or says why it holds none, in words fit to send back. It never guesses.
	Read(reply string) (Answer, error)
	// Answer records an answer and moves on. If the rules forbid it, nothing changes,
	// and the error says why in words fit to send back.
	Answer(a Answer) error
	// Skip gives up on the current question, records nothing, and moves on to the next that still makes sense.
	Skip()
}

// A Question is what a language model, or a person at a keyboard, is asked next.
type Question struct {
	// Episode counts, from 0, the parts of a session that can be played as separate conversations.
	Episode int
	// System and Rules open a conversation. The persona goes ahead of them.
	System, Rules string
	// Outcome tells what came of the previous answer, if anything did. It belongs to that answer's episode.
	Outcome string
	// Text asks the question.
	Text string
}

// An Answer is a subject's choice.
type Answer struct {
	Values []float64 `json:"values"`           // the game defines their meaning
	Millis float64   `json:"millis,omitempty"` // a person's reaction time, or 0
}

// A Seat is one subject's place in a run.
type Seat struct {
	Index   int    // from 0
	ID      string // the value of the subject column
	Persona Persona
	Seed    uint64 // derived from the run's seed and the ID alone, so that arms meet the same luck
}

// A Persona is a sentence that a language model reads ahead of the rules.
type Persona struct {
	Name, Text string
}

// A ClientGame is played on behalf of existing subjects, whose ids its players take.
type ClientGame interface {
	Game
	// Clients gives the ids in seat order, or nil when anyone can play.
	Clients() []string
}
