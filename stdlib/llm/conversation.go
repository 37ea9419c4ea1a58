package llm

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/silicus-lab/silicus/stdlib/lab"
	"github.com/silicus-lab/silicus/stdlib/llm/provider"
	"github.com/silicus-lab/silicus/stdlib/store"
	"github.com/silicus-lab/silicus/stdlib/table"
)

// Attempts is the number of times that a question is put before it is recorded as a failure.
const Attempts = 3

// The causes of a failure, beside [provider.CutOff] and [provider.Refused].
const (
	Unreadable = "unreadable"
	Forbidden  = "against the rules"
)

// A conversation holds the questions that were answered, each with the reply that counted. Replies that
// would not do leave it once their question is over, because models copy them in later rounds.
type conversation struct {
	messages      []provider.Message
	unsaid        string // what led a question that failed, and so must lead the next
	probabilities bool
	caching       bool // it has gone past one question, so the provider's prompt cache will pay

	key    [sha256.Size]byte // of the last request, and so of all before it
	seen   int               // the messages that key covers
	opened bool
	buffer []byte

	store.Conversation
	known map[int64]store.Reply
	sent  []byte // the last request, if this run made it
}

// A turn says where a call stands in a subject's play.
type turn struct {
	passed         int // questions before this one; unlike the round, it is not the same in another game
	round, attempt int
}

// An answerer gives the reply to a conversation's last message.
type answerer func(ctx context.Context, c *conversation, at turn) (store.Reply, error)

func (c *conversation) add(role, text string) {
	if text != "" {
		c.messages = append(c.messages, provider.Message{Role: role, Text: text})
	}
}

// A rejection is why a reply will not do.
type rejection struct{ cause, reason, reply string }

// failure returns the record of a question whose last attempt was rejected, or nil if it was not.
func (r *rejection) failure(subject string, round int, where string) *table.Failure {
	if r == nil {
		return nil
	}
	detail := r.reason
	if where != "" {
		detail = where + ": " + detail
	}
	if r.cause == provider.CutOff {
		detail += ", which maxTokens(n) raises"
	}
	return &table.Failure{Subject: subject, Round: round, Cause: r.cause, Detail: lab.Detail(detail, r.reply)}
}

// ask puts a question until accept takes the reply, or the attempts run out.
func (c *conversation) ask(ctx context.Context, answer answerer, prompt lab.Prompt, lead, question string, at turn, accept acceptor) (store.Reply, *rejection, error) {
	start := len(c.messages)
	lead, c.unsaid = paragraphs(c.unsaid, lead), ""
	asked := provider.Message{Role: provider.User, Text: cmp.Or(paragraphs(lead, question), "?")}
	c.messages = append(c.messages, asked)
	for at.attempt = 1; ; at.attempt++ {
		reply, err := answer(ctx, c, at)
		if err != nil {
			return reply, nil, err
		}
		c.seen, c.opened = len(c.messages), true
		text := lab.WithoutReasoning(reply.Text)
		if reply.Stop == noProbabilities || c.probabilities && reply.Probabilities == "" && text != "" && reply.Stop != provider.Refused {
			return reply, nil, lab.ErrNoProbabilities
		}
		rejected := judge(reply.Stop, text, accept)
		switch {
		case rejected == nil:
			c.messages, c.seen = append(c.messages[:start], asked), start+1
			c.add(provider.Assistant, text)
			return reply, nil, nil
		case at.attempt == Attempts:
			c.messages, c.seen, c.unsaid = c.messages[:start], start, lead
			return reply, rejected, nil
		}
		retry := cmp.Or(prompt.Fill(lab.Retry, "reason", rejected.reason, "question", question), question, "?")
		if text == "" || rejected.cause == provider.CutOff {
			// The reply is left out: providers refuse an empty one, and a model repeats a cut-off one as if it were whole.
			if !strings.Contains(retry, question) {
				retry = paragraphs(question, retry)
			}
			c.messages, c.seen, retry = c.messages[:start], start, paragraphs(lead, retry)
		} else {
			c.add(provider.Assistant, text)
		}
		c.add(provider.User, retry)
	}
}

// An acceptor takes a reply, or gives the cause of a failure and a reason fit to send back.
type acceptor func(text string) (cause string, reason error)

func judge(stop, text string, accept acceptor) *rejection {
	switch {
	case stop == provider.Refused:
		return &rejection{provider.Refused, "it was a refusal", text}
	case stop != provider.Done:
		return &rejection{provider.CutOff, "it was too long, and was cut off at the limit", text}
	case text == "":
		return &rejection{Unreadable, "it was empty", text}
	}
	if cause, reason := accept(text); reason != nil {
		return &rejection{cause, strings.TrimSuffix(reason.Error(), "."), text}
	}
	return nil
}

func paragraphs(texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), "\n\n")
}

// An account gathers what one subject, or one query, uses.
type account struct {
	*caller
	lab.Entry
	name  string // sets its conversations apart from all others with the same words
	fresh bool   // the last reply was a new call
	claim func() // releases the present conversation, if it has had to be paid for
}

func (a *account) release() {
	if a.claim != nil {
		a.claim()
		a.claim = nil
	}
}

// advance returns the key of the request that the conversation now holds. It hashes only the new messages.
// The stored calls of every user depend on these bytes.
func (a *account) advance(c *conversation, at turn) int64 {
	b := c.buffer[:0]
	b = append(b, c.key[:]...)
	if !c.opened {
		b = fmt.Appendf(b, "%x %d %q %t", a.identity, a.run.Seed, a.name, c.probabilities)
	}
	for _, m := range c.messages[c.seen:] {
		b = append(binary.AppendUvarint(append(b, m.Role[0]), uint64(len(m.Text))), m.Text...)
	}
	c.buffer = binary.AppendUvarint(binary.AppendUvarint(append(b, 0), uint64(at.passed)), uint64(at.attempt))
	if c.key = sha256.Sum256(c.buffer); !c.opened {
		c.Thread = int64(binary.LittleEndian.Uint64(c.key[8:]))
	}
	return int64(binary.LittleEndian.Uint64(c.key[:]))
}

// answer is the [answerer] that asks the store, and else the provider.
func (a *account) answer(ctx context.Context, c *conversation, at turn) (store.Reply, error) {
	if ctx.Err() != nil {
		return store.Reply{}, context.Cause(ctx)
	}
	key := a.advance(c, at)
	reply, stored, err := a.find(ctx, c, key)
	if err != nil {
		return reply, err
	}
	used := lab.Usage{Calls: 1, Replayed: 1}
	if stored {
		c.sent = nil
	} else {
		if reply, used.Dollars, err = a.buy(c, key, at); err != nil {
			return reply, err
		}
		used.Replayed = 0
	}
	used.Input, used.Output, used.Worth = reply.Input, reply.Output, reply.Dollars
	a.run.Ledger.Count(used)
	a.Usage.Add(used)
	if reply.Version != "" && !slices.Contains(a.Versions, reply.Version) {
		a.Versions = append(a.Versions, reply.Version)
	}
	c.Last, a.fresh = reply.ID, !stored
	a.Conversations[len(a.Conversations)-1] = c.Conversation
	return reply, nil
}

// find looks a request up. If it is not stored, the account now has the claim to pay for it.
func (a *account) find(ctx context.Context, c *conversation, key int64) (reply store.Reply, stored bool, err error) {
	if !c.opened {
		a.release()
		a.Conversations = append(a.Conversations, store.Conversation{})
		c.known, err = a.store.Replies(ctx, c.Thread)
	}
	if reply, stored = c.known[key]; err == nil && !stored && a.claim == nil {
		a.claim, err = a.store.Claim(ctx, c.Thread, func() { a.run.Ledger.Wait("waiting for another notebook that is making the same calls") })
		if err == nil {
			c.known, err = a.store.Replies(ctx, c.Thread)
			reply, stored = c.known[key]
		}
	}
	if err != nil {
		return reply, false, a.stop(err)
	}
	return reply, stored, nil
}

// buy makes a call and stores it.
func (a *account) buy(c *conversation, key int64, at turn) (_ store.Reply, paid float64, _ error) {
	request := provider.Request{Messages: c.messages, Seed: int32(binary.LittleEndian.Uint32(c.key[16:]) >> 1), Probabilities: c.probabilities}
	if c.caching {
		request.CacheKey = strconv.FormatUint(uint64(c.Thread), 36)
	}
	call, sent, err := a.call(request)
	if err != nil {
		return store.Reply{}, 0, err
	}
	call.Thread, call.Key, call.ID, call.Parent = c.Thread, key, rand.Int64()|1, c.Last
	call.Subject, call.Round, call.Attempt = a.Subject, at.round, at.attempt
	call.Request, c.sent = store.Diff(c.sent, sent), sent
	reply := call.Reply
	outranked, err := a.store.AddCalls(call)
	if err == nil && outranked > 0 {
		// A study with this call was loaded meanwhile. Going on from its reply keeps the table equal to a rerun.
		c.known, err = a.store.Replies(context.Background(), c.Thread)
		reply, c.sent = c.known[key], nil
	}
	if err != nil {
		return store.Reply{}, 0, a.stop(err)
	}
	return reply, call.Dollars, nil
}
