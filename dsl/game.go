package dsl

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// String gives the game's name and settings.
func (g Game) String() string {
	if g.game == nil {
		return "no game yet"
	}
	origin := g.game.Origin()
	lines := []string{"The " + origin.Game + " game"}
	for _, name := range slices.Sorted(maps.Keys(origin.Settings)) {
		lines = append(lines, fmt.Sprintf("  %s: %s", name, strings.ReplaceAll(origin.Settings[name], "; ", "\n    ")))
	}
	return strings.Join(append(lines, origin.Notes...), "\n")
}
