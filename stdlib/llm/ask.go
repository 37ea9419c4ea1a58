package llm

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/silicus-lab/silicus/stdlib/lab"
	"github.com/silicus-lab/silicus/stdlib/llm/provider"
	"github.com/silicus-lab/silicus/stdlib/store"
	"github.com/silicus-lab/silicus/stdlib/work"
)

// MaxSamples is the most replies that one query may ask for.
const MaxSamples = 10_000

// A draw is one sample of one query.
type draw struct{ query, sample int }

// Ask implements [lab.Asker].
func (m *Model) Ask(ctx context.Context, run *lab.Run, queries []lab.Query) ([][]lab.Reply, error) {
	var draws []draw
	replies := make([][]lab.Reply, len(queries))
	for i, q := range queries {
		switch {
		case q.Samples < 0 || q.Samples > MaxSamples:
			return nil, fmt.Errorf("a question takes 1 to %d samples, not %d", MaxSamples, q.Samples)
		case q.Probabilities && !m.client.MayGiveProbabilities():
			return nil, lab.ErrNoProbabilities
		}
		replies[i] = make([]lab.Reply, max(q.Samples, 1))
		for sample := range replies[i] {
			draws = append(draws, draw{i, sample})
		}
	}
	if len(draws) == 0 {
		return replies, nil
	}
	c, err := m.caller(ctx, run)
	if err != nil {
		return nil, err
	}
	if run.Dry {
		return nil, c.quoteDraws(ctx, queries, draws)
	}
	ask := func(ctx context.Context, i int) (err error) {
		d := draws[i]
		replies[d.query][d.sample], _, err = c.draw(ctx, queries[d.query], i, d.sample)
		return err
	}
	work.Report(ctx, 0, len(draws))
	// The first goes alone: if it shows that there are no probabilities, the others need not be paid for.
	if err := ask(ctx, 0); err != nil {
		return nil, err
	}
	rest := work.WithProgress(ctx, func(done, _ int) { work.Report(ctx, done+1, len(draws)) })
	return replies, work.EachOn(rest, m.gate.most, len(draws)-1, func(ctx context.Context, i int) error { return ask(ctx, i+1) })
}

// converse puts a query in a new conversation.
func converse(ctx context.Context, q lab.Query, answer answerer) (store.Reply, *rejection, error) {
	c := &conversation{probabilities: q.Probabilities}
	c.add(provider.System, q.System)
	return c.ask(ctx, answer, lab.WithRetry(lab.Prompt{}), "", q.Text, turn{round: 1}, func(text string) (string, error) {
		if q.Check == nil {
			return "", nil
		}
		return Unreadable, q.Check(text)
	})
}

func (c *caller) draw(ctx context.Context, q lab.Query, index, sample int) (lab.Reply, lab.Usage, error) {
	a := &account{caller: c, Entry: lab.Entry{Index: index}, name: "sample " + strconv.Itoa(sample)}
	defer a.release()
	stored, rejected, err := converse(ctx, q, a.answer)
	if err == nil {
		err = a.record(rejected.failure("", 0, "the question "+strconv.Quote(lab.Excerpt(q.Text, 60))))
	}
	c.run.Ledger.Enter(a.Entry)
	switch {
	case err != nil:
		return lab.Reply{}, a.Usage, err
	case rejected != nil:
		return lab.Reply{Failure: rejected.cause}, a.Usage, nil
	}
	reply := lab.Reply{Text: lab.WithoutReasoning(stored.Text)}
	if q.Probabilities {
		err = json.Unmarshal([]byte(stored.Probabilities), &reply.Tokens)
	}
	return reply, a.Usage, err
}
