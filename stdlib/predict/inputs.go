package predict

import (
	"context"
	"fmt"
	"math"
	"math/bits"

	"github.com/silicus-lab/silicus/internal/memory"
	"github.com/silicus-lab/silicus/stdlib/nn"
	"github.com/silicus-lab/silicus/stdlib/persuasion"
	"github.com/silicus-lab/silicus/stdlib/work"
)

// Where the paper's inputs lie in a row.
const (
	atRound       = 0 // then the player's points and the expert's
	atLastRound   = 3 // went, stayed, won, lost
	atRoundBefore = 7
	atLead        = 11 // the player has at least the expert's points, or fewer
	atTime        = 13
	atFeatures    = atTime + len(timeCuts)

	paperInputs = atFeatures + persuasion.NumFeatures
)

// timeCuts are the lower ends of the bins of the previous reaction time, in milliseconds.
var timeCuts = [...]float64{0, 400, 800, 1200, 1600, 2500, 4000, 6000, 12000, 20000}

// checkRoom refuses inputs that would take over a quarter of the memory. The tables and the fits need the rest.
func checkRoom(decisions, inputs int, total int64) error {
	if need := int64(decisions) * int64(inputs) * 4; need > total/4 {
		return fmt.Errorf("the inputs of %d decisions take %d MB, and this machine can spare %d MB; sample fewer players", decisions, need>>20, total/4>>20)
	}
	return nil
}

// data turns every decision into a row of inputs: the paper's, and after them the rich ones if there is room.
// Unless timed, those that come from reaction times are zero.
func (l *log) data(ctx context.Context, inputs int, timed bool) (nn.Data, error) {
	if err := checkRoom(len(l.rows), inputs, memory.Total()); err != nil {
		return nn.Data{}, err
	}
	d := nn.Data{Inputs: inputs, X: make([]float32, len(l.rows)*inputs), Y: make([]uint8, len(l.rows)), Players: make([][]nn.Game, len(l.players))}
	return d, work.Each(work.WithProgress(ctx, nil), len(l.players), func(_ context.Context, p int) error {
		d.Players[p] = l.players[p].games
		var past habits
		for _, g := range d.Players[p] {
			var game standing
			for i := g.Start; i < g.Start+g.Len; i++ {
				x, now := d.X[i*inputs:][:inputs], l.decision(l.rows[i], timed)
				game.write(x)
				for f := uint64(l.shown.Features[l.rows[i]]); f != 0; f &= f - 1 {
					x[atFeatures+bits.TrailingZeros64(f)] = 1
				}
				if inputs > paperInputs {
					if game.round == 0 {
						past.meet(l.expert.Text(l.rows[i]))
					}
					past.write(x[paperInputs:], &game, now.chance)
					if !l.quits(l.rows[i]) {
						past.learn(now)
					}
				}
				d.Y[i] = uint8(now.went)
				game.learn(now)
			}
		}
		return nil
	})
}

// A decision is a round as it is known afterwards. Only chance is known before.
type decision struct {
	chance    float64 // that a player who only reads the review goes
	went, won float64
	ms        float64 // NaN if unknown
}

func (l *log) decision(row int, timed bool) decision {
	d := decision{l.shown.Chance[row], l.went[row], l.won[row], math.NaN()}
	if timed && l.ms != nil {
		d.ms = l.ms[row]
	}
	return d
}

// A standing is what has happened in the present game.
type standing struct {
	round                int
	points, expertPoints float64
	last, before         decision
}

func (s *standing) learn(d decision) {
	s.round++
	s.points += d.won
	s.expertPoints += d.went
	s.last, s.before = d, s.last
}

func (s *standing) write(x []float32) {
	x[atRound], x[atRound+1], x[atRound+2] = float32(s.round), float32(s.points/10), float32(s.expertPoints/10)
	either := func(at int, yes float64) { x[at], x[at+1] = float32(yes), float32(1-yes) }
	either(atLead, indicator(s.points >= s.expertPoints))
	if s.round >= 1 {
		either(atLastRound, s.last.went)
		either(atLastRound+2, s.last.won)
		for bin := len(timeCuts) - 1; bin >= 0; bin-- {
			if s.last.ms >= timeCuts[bin] {
				x[atTime+bin] = 1
				break
			}
		}
	}
	if s.round >= 2 {
		either(atRoundBefore, s.before.went)
		either(atRoundBefore+2, s.before.won)
	}
}

func indicator(b bool) float64 {
	if b {
		return 1
	}
	return 0
}
