package llm

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/silicus-lab/silicus/stdlib/lab"
	"github.com/silicus-lab/silicus/stdlib/llm/provider"
	"github.com/silicus-lab/silicus/stdlib/store"
	"github.com/silicus-lab/silicus/stdlib/table"
)

// PilotSize is the number of subjects, or of queries, that a quote tries.
const PilotSize = 3

// An Estimate says what a whole run will use, whether or not some of its calls are stored already.
type Estimate struct {
	Calls, Input, Output int
	Low, High            float64 // dollars
	Basis                string
}

// Quote estimates a run from a pilot of its first subjects, which is paid from the run's budget and stored,
// so that the run itself does not pay for it again. With no key, no server or too small a budget, it guesses from the prompt.
func Quote(ctx context.Context, game lab.Game, who lab.Subjects, run lab.Run) (Estimate, error) {
	seats, err := lab.Check(game, who, run)
	if err != nil {
		return Estimate{}, err
	}
	switch agent := who.Agent.(type) {
	case *Model:
		return agent.quote(ctx, game, who, seats, run)
	case lab.Preparer:
		run.Dry, run.Seats = true, seats
		_, err := agent.Prepare(ctx, &run, game)
		if dry, ok := errors.AsType[quoted](err); ok {
			return dry.Estimate, nil
		} else if err != nil {
			return Estimate{}, err
		}
	}
	return Estimate{Basis: "no language model takes part"}, nil
}

func (m *Model) quote(ctx context.Context, game lab.Game, who lab.Subjects, seats []lab.Seat, run lab.Run) (Estimate, error) {
	who.N = min(who.N, PilotSize)
	_, err := lab.Play(ctx, game, who, run)
	var pilot []lab.Usage
	for _, e := range run.Ledger.Entries() {
		pilot = append(pilot, e.Usage)
	}
	return m.estimate(len(seats), pilot, err, func(g *guess) error {
		s, err := newScript(game, run.Talk)
		if err != nil {
			return err
		}
		session, err := game.Start(seats[0])
		if err != nil {
			return err
		}
		_, err = s.play(ctx, seats[0], session, g.answerer(func() store.Reply { return standIn(session) }), func(*table.Failure) error { return ctx.Err() })
		return err
	})
}

// A quoted is the error by which an estimate leaves a dry run.
type quoted struct{ Estimate }

func (quoted) Error() string { return lab.ErrDry.Error() }

func (quoted) Unwrap() error { return lab.ErrDry }

func (c *caller) quoteDraws(ctx context.Context, queries []lab.Query, draws []draw) (err error) {
	pilot := make([]lab.Usage, min(len(draws), PilotSize))
	for i := 0; i < len(pilot) && err == nil; i++ {
		d := draws[i*len(draws)/len(pilot)]
		_, pilot[i], err = c.draw(ctx, queries[d.query], i, d.sample)
	}
	estimate, err := c.estimate(len(draws), pilot, err, func(g *guess) error {
		_, _, err := converse(ctx, lab.Query{System: queries[0].System, Text: queries[0].Text},
			g.answerer(func() store.Reply { return store.Reply{Stop: provider.Done, Text: "…"} }))
		return err
	})
	if err != nil {
		return err
	}
	return quoted{estimate}
}

// estimate scales a pilot up to n subjects or, if the pilot could not run, the guess that walk makes for one.
func (m *Model) estimate(n int, pilot []lab.Usage, pilotErr error, walk func(*guess) error) (Estimate, error) {
	var lack string
	switch failure, _ := errors.AsType[*provider.Error](pilotErr); {
	case pilotErr == nil:
		return scale(pilot, n), nil
	case errors.Is(pilotErr, provider.ErrNoKey):
		lack = "key"
	case errors.Is(pilotErr, lab.ErrBudget):
		lack = "budget"
	case failure != nil && failure.Kind == provider.Unreachable:
		lack = "connection"
	default:
		return Estimate{}, pilotErr
	}
	g := guess{Model: m}
	err := walk(&g)
	return Estimate{
		Calls: n * g.Calls, Input: n * g.Input, Output: n * g.Output, Low: float64(n) * g.Low, High: float64(n) * g.High,
		Basis: "a guess from the prompt's length: no " + lack + " for a pilot",
	}, err
}

// scale gives a range for the subjects beyond the pilot: the wider of a 95% interval for
// the pilot's mean, and its cheapest and dearest subjects with a margin.
func scale(pilot []lab.Usage, n int) Estimate {
	const (
		margin   = 0.25
		studentT = 4.303 // for the 2 degrees of freedom of a whole pilot; a smaller one has no subjects beyond it
	)
	var total lab.Usage
	k, low, high, squares := float64(len(pilot)), math.Inf(1), 0.0, 0.0
	for _, u := range pilot {
		total.Add(u)
	}
	mean := total.Worth / k
	for _, u := range pilot {
		low, high, squares = min(low, u.Worth), max(high, u.Worth), squares+(u.Worth-mean)*(u.Worth-mean)
	}
	reach := studentT * math.Sqrt(squares/max(k-1, 1)/k)
	rest := float64(n) - k
	return Estimate{
		Calls: total.Calls * n / len(pilot), Input: total.Input * n / len(pilot), Output: total.Output * n / len(pilot),
		Low:   total.Worth + rest*max(min(low*(1-margin), mean-reach), low/2),
		High:  total.Worth + rest*max(high*(1+margin), mean+reach),
		Basis: fmt.Sprintf("a pilot of %d, which cost %s and is stored", len(pilot), lab.Dollars(total.Worth)),
	}
}

// A guess adds up one subject's calls with no model: from bare answers and a
// warm cache, to answers with a long explanation, reasoning and no cache.
type guess struct {
	*Model
	Estimate
}

func (g *guess) answerer(standIn func() store.Reply) answerer {
	const (
		bytesPerToken = 4
		denseBytes    = 2.5 // a token of a table of numbers
		explanation   = 200 // tokens
		reasoning     = 2000
	)
	return func(_ context.Context, c *conversation, _ turn) (store.Reply, error) {
		reply, size, earlier := standIn(), mostTokens(c.messages), (len(c.messages)-1)/2
		terse := provider.Tokens{Input: size / bytesPerToken, Output: len(reply.Text)/bytesPerToken + 1}
		g.Calls, g.Input, g.Output = g.Calls+1, g.Input+terse.Input, g.Output+terse.Output
		wordy := provider.Tokens{Input: int(float64(size)/denseBytes) + earlier*explanation, Output: 2*terse.Output + explanation}
		if g.client.MaxTokens > DefaultMaxTokens {
			wordy.Output += reasoning
		}
		terse.Cached, wordy.Output = terse.Input*earlier/(earlier+1), min(wordy.Output, g.client.MaxTokens)
		g.Low, g.High = g.Low+g.tariff.cost(terse)*0.75, g.High+g.tariff.cost(wordy)
		return reply, nil
	}
}

// QuoteTable is [Quote] as a table of one row. The dollars are rounded outwards.
func QuoteTable(ctx context.Context, game lab.Game, who lab.Subjects, run lab.Run) (*table.Table, error) {
	e, err := Quote(ctx, game, who, run)
	if err != nil {
		return nil, err
	}
	unit := 100.0
	if e.High < 1 {
		unit = 10_000
	}
	return table.New(
		table.Repeat("model", who.Agent.Origin().Label, 1), table.Ints("subjects", []int{who.N}), table.Ints("calls", []int{e.Calls}),
		table.Ints("tokensIn", []int{e.Input}), table.Ints("tokensOut", []int{e.Output}),
		table.Floats("dollarsLow", []float64{math.Floor(e.Low*unit) / unit}), table.Floats("dollarsHigh", []float64{math.Ceil(e.High*unit) / unit}),
		table.Repeat("basis", e.Basis, 1))
}
