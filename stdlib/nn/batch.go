package nn

import (
	"slices"

	"github.com/silicus-lab/silicus/stdlib/nn/vec"
)

// A turn is a game, with what its player remembers of the earlier ones.
type turn struct {
	Game
	memory []float32
}

// A queue deals games. Each seat holds a player until their games run out, and then takes the next.
type queue struct {
	waiting [][]Game
	seats   []seat
	turns   []turn
}

type seat struct {
	games  []Game
	memory []float32
}

func newQueue(seats, memory int) *queue {
	q := &queue{seats: make([]seat, seats), turns: make([]turn, 0, seats)}
	for i := range q.seats {
		q.seats[i].memory = make([]float32, memory)
	}
	return q
}

// next returns a game from each seat, the longest first, or none when all are played.
func (q *queue) next() []turn {
	turns := q.turns[:0]
	for i := range q.seats {
		s := &q.seats[i]
		for len(s.games) > 0 || len(q.waiting) > 0 {
			if len(s.games) == 0 {
				s.games, q.waiting = q.waiting[0], q.waiting[1:]
				clear(s.memory)
				continue
			}
			game := s.games[0]
			s.games = s.games[1:]
			if game.Len > 0 {
				turns = append(turns, turn{game, s.memory})
				break
			}
		}
	}
	slices.SortStableFunc(turns, func(a, b turn) int { return b.Len - a.Len })
	return turns
}

// A room is the most that a model takes at once.
type room struct{ rows, games, rounds int }

// A batch is kept small, so that a layer's work stays within a core's own cache,
// but has enough games that one round of them fills the tiles of a product.
const usualGames, usualRows, mostRows = 12, 120, MaxRounds

func roomFor(games int, e extent) room {
	rows := min(games*e.longest, max(usualGames*e.longest, usualRows), mostRows)
	return room{rows, min(games, rows), e.longest}
}

// A batch is the games that pass through the layers together. A matrix of it holds
// the first round of every game, then the second, and so on. A short game is filled
// up with rounds that come after its own and carry no loss, and so change nothing.
type batch struct {
	games  []turn
	rounds int
	one    vec.Matrix
	stop   <-chan struct{}

	// A step of training takes several batches if its games do not fit in one.
	first, last bool
	adam        vec.AdamStep
}

// take fills the batch from turns, which are sorted, and returns those that are left.
func (b *batch) take(turns []turn, r room) []turn {
	b.rounds = turns[0].Len
	n := min(len(turns), r.rows/b.rounds)
	for 2*turns[n-1].Len < b.rounds { // so that filling never doubles the work
		n--
	}
	b.games = turns[:n]
	return turns[n:]
}

// stopped says that the context has ended. Layers then skip their work, for its result will be dropped.
func (b *batch) stopped() bool {
	select {
	case <-b.stop:
		return true
	default:
		return false
	}
}

func (b *batch) rows() int { return b.rounds * len(b.games) }

func (b *batch) row(game, round int) int { return round*len(b.games) + game }

// of returns the part of a buffer that the batch uses.
func (b *batch) of(m vec.Matrix) vec.Matrix { return m.Slice(0, b.rows()) }

// round returns the rows of one round.
func (b *batch) round(m vec.Matrix, t int) vec.Matrix { return m.Slice(b.row(0, t), len(b.games)) }

// ones returns the input of a bias: a column of ones.
func (b *batch) ones() vec.Matrix { return b.one.Every(0, 0, b.rows()) }
