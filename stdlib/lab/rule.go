package lab

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"

	"github.com/silicus-lab/silicus/stdlib/random"
	"github.com/silicus-lab/silicus/stdlib/table"
)

// A Rule is a simulated subject.
type Rule struct {
	Label    string            // as a user would write it, such as "da(0.1, 0.6)"
	Game     string            // the name of the game that it can play
	Settings map[string]string // whatever changes its choices and is not in the label
	Opaque   bool              // neither tells what it does, so its first subject's choices become a setting
	// Start returns the function that makes one subject's choices from the session's views.
	Start func(seat Seat, rng *rand.Rand) func(view any) (Answer, error)
}

// Origin describes the rule.
func (r Rule) Origin() table.Origin {
	return table.Origin{Who: table.Simulated, Label: r.Label, Game: r.Game, Settings: r.Settings}
}

// shownBy returns an opaque rule with a setting that tells it from another of its label.
func (r Rule) shownBy(game Game, first Session) (Rule, error) {
	choices, err := table.New(game.Columns([]Session{first})...)
	if err != nil {
		return r, err
	}
	settings := map[string]string{"first subject": choices.Fingerprint()}
	maps.Copy(settings, r.Settings)
	r.Settings = settings
	return r, nil
}

// Play answers every question of the session.
func (r Rule) Play(ctx context.Context, _ *Run, seat Seat, s Session) error {
	choose := r.Start(seat, random.Stream(seat.Seed, "rule"))
	for !s.Done() {
		if err := ctx.Err(); err != nil {
			return err
		}
		answer, err := choose(s.View())
		if err == nil {
			err = s.Answer(answer)
		}
		if err != nil {
			return fmt.Errorf("%s, subject %s: %w", r.Label, seat.ID, err)
		}
	}
	return nil
}
