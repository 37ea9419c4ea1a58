package portfolio

import (
	"fmt"
	"math"

	"github.com/silicus-lab/silicus/stdlib/lab"
	"github.com/silicus-lab/silicus/stdlib/random"
)

// slack is how far from Points a split may add up, so that 33.3 and 66.6 pass. It is recorded as stated.
const slack = 0.1 + 1e-9

// A View is what a subject sees, under the labels and in the order that it meets them.
// The answer holds two values for each of Budgets: the points on A, then the points on B.
// No asset is drawn during play, so there is no outcome to show.
type View struct {
	Round   int      `json:"round"` // of the first of Budgets, from 1
	Rounds  int      `json:"rounds"`
	Points  float64  `json:"points"`
	Budgets []Budget `json:"budgets"`          // one to decide, all to recommend, none at the end
	Advice  bool     `json:"advice,omitempty"` // the subject chooses for a client
	Past    []Choice `json:"past,omitempty"`   // that client's own choices
}

type session struct {
	game    *Game
	order   []int // the canonical round at each position; nil when they are the same
	answers []recorded
	passed  int // rounds answered or skipped
	rows    int
	view    View
}

// recorded is the answer in one canonical round.
type recorded struct {
	pointsA, pointsB float64
	position         int // from 1, or 0 for no answer
}

// Start begins one subject's play.
func (g *Game) Start(seat lab.Seat) (lab.Session, error) {
	n := len(g.budgets)
	s := &session{game: g, answers: make([]recorded, n), view: View{Rounds: n, Points: Points, Advice: g.advice}}
	if g.settings.Shuffled {
		s.order = random.Stream(seat.Seed, "order").Perm(n)
	}
	if g.clients != nil {
		if seat.Index >= len(g.clients.ids) {
			return nil, fmt.Errorf("there are only %d clients; each subject takes one", len(g.clients.ids))
		}
		s.view.Past = g.clients.past[seat.Index]
		if g.settings.Swapped {
			s.view.Past = nil
			for _, c := range g.clients.past[seat.Index] {
				s.view.Past = append(s.view.Past, Choice{Budget{c.ReturnB, c.ReturnA}, c.PointsB, c.PointsA})
			}
		}
	}
	s.look()
	return s, nil
}

func (s *session) roundAt(position int) int {
	if s.order == nil {
		return position
	}
	return s.order[position]
}

// step is the number of rounds in one question.
func (s *session) step() int {
	if s.game.advice {
		return len(s.answers)
	}
	return 1
}

func (s *session) look() {
	s.view.Round = min(s.passed+1, len(s.answers))
	s.view.Budgets = s.view.Budgets[:0]
	for position := s.passed; position < min(s.passed+s.step(), len(s.answers)); position++ {
		b := s.game.budgets[s.roundAt(position)]
		if s.game.settings.Swapped {
			b = Budget{b.ReturnB, b.ReturnA}
		}
		s.view.Budgets = append(s.view.Budgets, b)
	}
}

func (s *session) Done() bool { return s.passed >= len(s.answers) }

func (s *session) Progress() (passed, most int) {
	return s.passed / s.step(), len(s.answers) / s.step()
}

func (s *session) Rows() int { return s.rows }

// MostRows counts every round, also where one question covers them all.
func (s *session) MostRows() int { return len(s.answers) }

func (s *session) View() any { return &s.view }

func (s *session) Skip() {
	s.passed += len(s.view.Budgets)
	s.look()
}

func (s *session) Answer(a lab.Answer) error {
	if err := s.check(a.Values); err != nil {
		return err
	}
	for i := range s.view.Budgets {
		pointsA, pointsB := a.Values[2*i], a.Values[2*i+1]
		if s.game.settings.Swapped {
			pointsA, pointsB = pointsB, pointsA
		}
		s.answers[s.roundAt(s.passed+i)] = recorded{pointsA, pointsB, s.passed + i + 1}
		s.rows++
	}
	s.Skip()
	return nil
}

func (s *session) check(points []float64) error {
	if s.Done() {
		return fmt.Errorf("all %d rounds are over", len(s.answers))
	}
	if want := 2 * len(s.view.Budgets); len(points) != want {
		return fmt.Errorf("the answer needs %d numbers, the points on A and on B in each round, and has %d", want, len(points))
	}
	for i := range s.view.Budgets {
		switch a, b := points[2*i], points[2*i+1]; {
		case !(a >= 0 && b >= 0):
			return fmt.Errorf("in round %d the points are %v and %v; each must be 0 or more", s.passed+i+1, a, b)
		case math.Abs(a+b-Points) > slack:
			return fmt.Errorf("in round %d the points add up to %.10g; they must add up to %d", s.passed+i+1, a+b, Points)
		}
	}
	return nil
}

// Place gives the canonical round of the question, or the first for a recommendation.
func (s *session) Place() (round int, where string) {
	if s.game.advice {
		return 1, "all rounds"
	}
	return s.roundAt(s.view.Round-1) + 1, ""
}
