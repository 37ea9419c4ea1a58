package predict

import (
	"fmt"
	"slices"

	"github.com/silicus-lab/silicus/stdlib/table"
)

// FirstGames keeps each player's first n games against each expert.
func FirstGames(t *table.Table, n int) (*table.Table, error) {
	if n < 1 {
		return nil, fmt.Errorf("keep at least one game, not %d", n)
	}
	meetings, err := t.GroupBy(append(t.Present(table.Arm, table.Source), table.Subject, "expert")...)
	if err != nil {
		return nil, notChoices(err)
	}
	game, err := numbers(t, "game")
	if err != nil {
		return nil, err
	}
	keep := make([]bool, t.Len())
	var played []float64
	for _, rows := range meetings.Rows {
		played = played[:0]
		for _, row := range rows {
			played = append(played, game[row])
		}
		slices.Sort(played)
		played = slices.Compact(played)
		for _, row := range rows {
			keep[row] = game[row] <= played[min(n, len(played))-1]
		}
	}
	return t.Where(func(row int) bool { return keep[row] }), nil
}

// HoldOut splits a table by player: the last n of each arm, in the table's order, are the test data.
func HoldOut(t *table.Table, n int) (rest, test *table.Table, err error) {
	players, err := t.Subjects()
	if err != nil {
		return nil, nil, err
	}
	if t.Len() == 0 {
		return nil, nil, errNoDecisions
	}
	arms, err := players.Keys.GroupBy(t.Present(table.Arm)...)
	if err != nil {
		return nil, nil, err
	}
	held := make([]bool, t.Len())
	for _, arm := range arms.Rows {
		if n < 1 || n >= len(arm) {
			return nil, nil, fmt.Errorf("cannot hold out %d of %d players; each side needs at least one", n, len(arm))
		}
		for _, player := range arm[len(arm)-n:] {
			for _, row := range players.Rows[player] {
				held[row] = true
			}
		}
	}
	return t.Where(func(row int) bool { return !held[row] }), t.Where(func(row int) bool { return held[row] }), nil
}
