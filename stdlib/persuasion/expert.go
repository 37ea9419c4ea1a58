package persuasion

import (
	"slices"
	"strconv"
	"strings"

	"github.com/silicus-lab/silicus/internal/suggest"
)

// A Situation is what an expert knows when she picks a review.
type Situation struct {
	Hotel             *Hotel
	Round             int  // from 1
	Good              bool // this hotel is good
	WasGood           bool // the last hotel was good; true in round 1
	Went              bool // the player went last round; false in round 1
	Points, OwnPoints int  // the player's and the expert's, before this round
}

// Ahead reports whether the player has more points than the expert.
func (s Situation) Ahead() bool { return s.Points > s.OwnPoints }

// Best returns the review with the highest score.
func (s Situation) Best() *Review { return s.Hotel.picks[pickBest] }

// Worst returns the review with the lowest score.
func (s Situation) Worst() *Review { return s.Hotel.picks[pickWorst] }

// Mean returns the review whose score is closest to the hotel's average.
func (s Situation) Mean() *Review { return s.Hotel.picks[pickMean] }

// An Expert picks the review that the player sees, by a Tree or else by a function.
type Expert struct {
	Name   string
	Target int // the points out of ten rounds that end her stage; 0 means 9
	Tree   *Tree
	Pick   func(Situation) *Review // called from one goroutine at a time
}

type builtin struct {
	id     int // in the phone game's logs
	name   string
	target int
	tree   *Tree
}

// builtins lists the paper's six experts in the order of their stages, and then the six of travel-b.
func builtins() []builtin {
	best, worst, mean := &Tree{pick: pickBest}, &Tree{pick: pickWorst}, &Tree{pick: pickMean}
	when := func(c condition, yes, no *Tree) *Tree { return &Tree{condition: c, yes: yes, no: no} }
	honest := when(ifGood, best, worst)
	return []builtin{
		{3, "SendBestOrWorst", 10, honest},
		{0, "SendBest", 7, best},
		{2, "SendMean", 9, mean},
		{5, "SendBestOrMean", 8, when(ifGood, best, mean)},
		{59, "PrevPoints", 8, when(ifGood, mean, when(ifAhead, best, worst))},
		{19, "PrevChoice", 9, when(ifWent, mean, best)},

		{132, "BestIfGood", 10, when(ifGood, best, when(ifWasGood, worst, mean))},
		{23, "BestIfWasGood", 9, when(ifWasGood, best, mean)},
		{107, "WorstIfBad", 9, when(ifGood, when(ifWent, mean, best), worst)},
		{43, "MeanIfAhead", 9, when(ifAhead, mean, honest)},
		{17, "BestIfWent", 9, when(ifWent, best, mean)},
		{93, "MeanIfStayed", 9, when(ifWent, honest, mean)},
	}
}

// ExpertNames lists the paper's six experts in the order of their stages, and then the six of travel-b.
func ExpertNames() []string {
	var names []string
	for _, b := range builtins() {
		names = append(names, b.name)
	}
	return names
}

// ExpertNamed returns a built-in expert by her name, in any letter case, or by her id in the phone game's logs.
func ExpertNamed(name string) (Expert, error) {
	for _, b := range builtins() {
		if strings.EqualFold(b.name, name) || strconv.Itoa(b.id) == name {
			return Expert{Name: b.name, Target: b.target, Tree: b.tree}, nil
		}
	}
	return Expert{}, suggest.Unknown("expert", name, ExpertNames())
}

// expertNames turns the ids of the phone game's logs into names. An unknown id is its own name.
func expertNames(ids []float64) []string {
	all, names := builtins(), make([]string, len(ids))
	for i, id := range ids {
		if at := slices.IndexFunc(all, func(b builtin) bool { return float64(b.id) == id }); at >= 0 {
			names[i] = all[at].name
		} else {
			names[i] = strconv.FormatFloat(id, 'f', -1, 64)
		}
	}
	return names
}
