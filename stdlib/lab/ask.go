package lab

import (
	"context"
	"errors"
)

// An Asker is a language model that also takes questions outside a game.
type Asker interface {
	Agent
	// Ask puts each query in conversations of its own, many at a time, and gives its replies, one for each sample.
	// The run's store answers what it can, and its budget and ledger cover the rest. A reply depends on the model,
	// the run's seed, the query and the sample's number, and not on the other queries.
	Ask(ctx context.Context, run *Run, queries []Query) ([][]Reply, error)
}

// A Query is a question that stands alone.
type Query struct {
	System, Text  string
	Samples       int  // independent replies, at the model's temperature; 0 means 1
	Probabilities bool // asks for Reply.Tokens
	// Check, if set, says why a reply will not do, in words fit to send back; the query is then asked again.
	// It is called from many goroutines.
	Check func(reply string) error
}

// A Reply is a model's answer to a [Query].
type Reply struct {
	Text    string  // without reasoning
	Tokens  []Token // all that the provider gave, which may begin with reasoning
	Failure string  // if no attempt would do, the cause; the reply then has no text
}

// A Token is one step of a reply, with the likeliest alternatives. These usually include it.
type Token struct {
	Text string   `json:"text"`
	Top  []Chance `json:"top"`
}

// A Chance is the probability of a token.
type Chance struct {
	Text string  `json:"text"`
	P    float64 `json:"p"`
}

var (
	// ErrNoProbabilities is the error of a model that gives no token probabilities. Sample it instead.
	ErrNoProbabilities = errors.New("the model gives no token probabilities")
	// ErrDry ends a dry run. See [Run].
	ErrDry = errors.New("a dry run has no replies")
)
