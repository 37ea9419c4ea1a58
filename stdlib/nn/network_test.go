package nn

import (
	"context"
	"errors"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/silicus-lab/silicus/stdlib/nn/vec"
	"github.com/silicus-lab/silicus/stdlib/work"
)

var small = []Config{{Hidden: 9}, {Kind: Transformer, Hidden: 9, Heads: 2, Width: 12}, {Kind: Logistic}}

func eachKind(t *testing.T, test func(t *testing.T, c Config)) {
	for _, c := range small {
		t.Run(name(c), func(t *testing.T) { test(t, c) })
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("the error is %v, want one with %q", err, text)
	}
}

func TestThePapersLSTMHasItsParameters(t *testing.T) {
	if n := mustNew(t, Config{}, 60).Parameters(); n != 83_770 {
		t.Errorf("there are %d parameters", n)
	}
}

// Whatever the shape, a chance is the same to the last bit when the
// player is alone and has played nothing after that round.
func TestNoChanceDependsOnALaterRoundOrAnotherPlayer(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		upTo := func(label string, n int) int { return rapid.IntRange(1, n).Draw(r, label) }
		c := Config{Kind(upTo("kind", 3) - 1), upTo("hidden", 40), upTo("layers", 3), upTo("heads", 5), upTo("width", 40)}
		data := randomData(rapid.Uint64().Draw(r, "seed"), upTo("inputs", 70), upTo("players", 30), upTo("games", 3), 1, upTo("longest", 20))
		few := data
		few.Players = data.Players[:min(3, len(data.Players))]
		net := mustTrain(t, mustNew(t, c, data.Inputs), few, Training{Epochs: 1})
		all := mustPredict(t, net, data)

		games := data.Players[upTo("player", len(data.Players))-1]
		games = slices.Clone(games[:upTo("game", len(games))])
		last := &games[len(games)-1]
		last.Len = upTo("round", last.Len)
		alone := Data{Inputs: data.Inputs, X: slices.Repeat([]float32{99}, len(data.X)), Players: [][]Game{games}}
		for i := range alone.decisions {
			copy(alone.row(i), data.row(i))
		}
		chances := mustPredict(t, net, alone)
		for i := range alone.decisions {
			if chances[i] != all[i] {
				r.Fatalf("row %d has the chance %v alone, and %v among the others", i, chances[i], all[i])
			}
			chances[i] = math.NaN()
		}
		if slices.ContainsFunc(chances, func(p float64) bool { return !math.IsNaN(p) }) {
			r.Fatal("a row that is in no game has a chance")
		}
	})
}

func TestWhatEachKindRemembers(t *testing.T) {
	eachKind(t, func(t *testing.T, c Config) {
		data := randomData(1, 4, 1, 2, 3, 3)
		net := mustTrain(t, mustNew(t, c, 4), data, Training{})
		before := mustPredict(t, net, data)
		data.row(1)[0] += 5
		after := mustPredict(t, net, data)
		if got, want := after[2] != before[2], c.Kind != Logistic; got != want {
			t.Errorf("remembers the last round: %v", got)
		}
		if got, want := after[3] != before[3], c.Kind == LSTM; got != want {
			t.Errorf("remembers the last game: %v", got)
		}
	})
}

func TestQueueDealsEachPlayersGamesInOrder(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		data := randomData(rapid.Uint64().Draw(r, "seed"), 1, rapid.IntRange(1, 12).Draw(r, "players"), 4, 0, 3)
		player := map[Game]int{}
		for p, games := range data.Players {
			data.Players[p] = games[:rapid.IntRange(0, 4).Draw(r, "games")]
			for _, g := range games {
				player[g] = p
			}
		}
		q, dealt := newQueue(rapid.IntRange(1, 5).Draw(r, "seats"), 1), make([][]Game, len(data.Players))
		q.waiting = data.Players
		for turns := q.next(); len(turns) > 0; turns = q.next() {
			seated := map[int]bool{}
			for _, g := range turns {
				p := player[g.Game]
				if seated[p] || int(g.memory[0]) != 100*p*min(len(dealt[p]), 1)+len(dealt[p]) {
					r.Fatalf("player %d is in a step twice, or has the memory %v after %d games", p, g.memory, len(dealt[p]))
				}
				seated[p], dealt[p] = true, append(dealt[p], g.Game)
				g.memory[0] = float32(100*p + len(dealt[p]))
			}
		}
		for p, games := range data.Players {
			if want := slices.DeleteFunc(games, func(g Game) bool { return g.Len == 0 }); !slices.Equal(dealt[p], want) {
				r.Fatalf("player %d was dealt %v, want %v", p, dealt[p], want)
			}
		}
	})
}

func TestBalancedWeightsEvenTheClasses(t *testing.T) {
	eachKind(t, func(t *testing.T, c Config) {
		data := Data{Inputs: 1, X: make([]float32, 6), Y: []uint8{1, 1, 1, 0, 0, 0}}
		data.Players = [][]Game{{{0, 1}}, {{1, 1}}, {{2, 1}}, {{3, 1}}}
		for weights, want := range map[[2]float64]float64{{}: 0.75, data.Balanced(): 0.5} {
			net := mustTrain(t, mustNew(t, c, 1), data, Training{Rate: 0.003, Epochs: 300, ClassWeights: weights})
			near(t, "the chance of going", mustPredict(t, net, data)[0], want, 0.002)
		}
	})
}

func TestTrainingGeneralisesAndGoesOn(t *testing.T) {
	eachKind(t, func(t *testing.T, c Config) {
		test := randomData(2, 3, 20, 2, 5, 10)
		accuracy := func(net *Network) float64 {
			var right, telling float64
			for i, p := range mustPredict(t, net, test) {
				if x := test.row(i)[0]; x < -0.5 || x > 0.5 {
					telling++
					if (p > 0.5) == (x > 0) {
						right++
					}
				}
			}
			return right / telling
		}
		net := mustTrain(t, mustNew(t, c, 3), randomData(1, 3, 40, 4, 5, 10), Training{Rate: 0.004, Epochs: 8})
		near(t, "accuracy", accuracy(net), 1, 0.02)

		weights := slices.Clone(net.weights)
		tuned := mustTrain(t, net.Clone(), randomData(3, 3, 1, 1, 4, 4), Training{Epochs: 2})
		near(t, "accuracy after a little more training", accuracy(tuned), 1, 0.02)
		if !slices.Equal(net.weights, weights) || slices.Equal(tuned.weights, weights) {
			t.Error("training a clone must change it, and not the original")
		}
	})
}

func TestIgnoredInputHasNoEffect(t *testing.T) {
	eachKind(t, func(t *testing.T, c Config) {
		data := randomData(1, 5, 3, 2, 2, 6)
		net := mustTrain(t, mustNew(t, c, 5), data, Training{Epochs: 1})
		original := net.Clone()
		net.Ignore(1, 4)
		before := mustPredict(t, net, data)
		for i := range data.decisions {
			data.row(i)[1], data.row(i)[4] = 0, 0
		}
		if !slices.Equal(mustPredict(t, original, data), before) {
			t.Error("ignoring inputs differs from zeroing them")
		}
		if slices.Equal(original.weights, net.weights) {
			t.Error("a clone was changed too")
		}
	})
}

func TestSameSeedSameResultOnAnyNumberOfCores(t *testing.T) {
	eachKind(t, func(t *testing.T, c Config) {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
		data := randomData(1, 5, 700, 3, 1, 12)
		run := func(cores int, seed uint64) []float64 {
			runtime.GOMAXPROCS(cores)
			return mustPredict(t, mustTrain(t, mustNew(t, c, 5), data, Training{Epochs: 1, Batch: 50, Seed: seed}), data)
		}
		first := run(1, 1)
		if !slices.Equal(run(3, 1), first) {
			t.Error("three cores give another result than one")
		}
		if c.Kind != Logistic && slices.Equal(run(1, 2), first) {
			t.Error("the seed makes no difference")
		}
	})
}

func TestStepsAllocateNothing(t *testing.T) {
	data := randomData(1, 5, 6, 3, 1, 10)
	for _, c := range small[:2] {
		allocations := func(epochs int) float64 {
			net := mustNew(t, c, 5)
			return testing.AllocsPerRun(5, func() { mustTrain(t, net, data, Training{Epochs: epochs}) })
		}
		near(t, "the number of allocations in 20 more epochs", allocations(21)-allocations(1), 0, 2)
	}
}

// Weights without a gradient, and predictions that are all but certain, are where denormals would arise.
func TestLongTrainingLeavesNoDenormals(t *testing.T) {
	for _, c := range small[:2] {
		data := randomData(1, 5, 2, 1, 6, 6)
		p := newProbe(t, mustNew(t, c, 5), data, 0, 12)
		for step := 1; step <= 1500; step++ {
			must(t, p.step(t.Context(), p.fresh(), vec.NewAdamStep(0.02, step)))
			if step%100 != 0 {
				continue
			}
			for k, tensor := range p.tensors {
				for _, m := range []vec.Matrix{tensor.w, tensor.grad, tensor.mean, tensor.sq} {
					for x := range tensor.elements(m) {
						if *x != 0 && math.Abs(float64(*x)) < 0x1p-126 {
							t.Fatalf("tensor %d of the %v holds %v after step %d", k, c.Kind, *x, step)
						}
					}
				}
			}
		}
	}
}

func TestInterruptLeavesTheNetworkUnchanged(t *testing.T) {
	eachKind(t, func(t *testing.T, c Config) {
		data, net := randomData(1, 5, 20, 3, 1, 10), mustNew(t, c, 5)
		ctx, stop := context.WithCancel(t.Context())
		reports := 0
		ctx = work.WithProgress(ctx, func(int, int) {
			if reports++; reports == 2 {
				stop()
			}
		})
		if err := net.Train(ctx, data, Training{}); !errors.Is(err, context.Canceled) || reports != 2 {
			t.Errorf("training ended with %v after %d steps", err, reports)
		}
		if !slices.Equal(net.weights, mustNew(t, c, 5).weights) {
			t.Error("the weights changed")
		}
		if _, err := net.Predict(ctx, data); !errors.Is(err, context.Canceled) {
			t.Errorf("prediction ended with %v", err)
		}
	})
}

func TestBadShapes(t *testing.T) {
	for _, c := range []struct {
		config Config
		inputs int
		want   string
	}{
		{Config{}, 0, "inputs must be from 1 to 4096, not 0"},
		{Config{Kind: Logistic}, 1025, "inputs must be from 1 to 1024"},
		{Config{Kind: 7}, 1, "no predictor of kind 7"},
		{Config{Hidden: -1}, 1, "hidden size"},
		{Config{Hidden: math.MaxInt}, 1, "hidden size"},
		{Config{Layers: 9}, 1, "layers"},
		{Config{Kind: Transformer, Heads: 17}, 1, "heads"},
		{Config{Kind: Transformer, Width: 1 << 20}, 1, "feed-forward width"},
		{Config{Hidden: 1024, Layers: 8}, 1, "make it narrower"},
	} {
		_, err := New(c.config, c.inputs, 1)
		wantError(t, err, c.want)
	}
}

func TestBadTraining(t *testing.T) {
	eachKind(t, func(t *testing.T, c Config) {
		for want, spoil := range map[string]func(*Data, *Training){
			"takes 2 inputs, but the data has 3": func(d *Data, _ *Training) { d.Inputs = 3 },
			"whole rows":                         func(d *Data, _ *Training) { d.X = d.X[1:] },
			"12 rows but 11 choices":             func(d *Data, _ *Training) { d.Y = d.Y[1:] },
			"lies outside":                       func(d *Data, _ *Training) { d.Players[0][0] = Game{1, math.MaxInt} },
			"from row -1":                        func(d *Data, _ *Training) { d.Players[0][0].Start = -1 },
			"input 2 of decision 3 is +Inf":      func(d *Data, _ *Training) { d.X[5] = float32(math.Inf(1)) },
			"not 0 or 1":                         func(d *Data, _ *Training) { d.Y[5] = 2 },
			"no decisions":                       func(d *Data, _ *Training) { d.Players = [][]Game{nil, {{}}} },
			"at most 500":                        func(d *Data, _ *Training) { *d = randomData(1, 2, 1, 1, 501, 501) },
			"scale down":                         func(d *Data, _ *Training) { d.X = slices.Repeat([]float32{3e38, 3e38, -3e38}, 8) },
			"learning rate must":                 func(_ *Data, t *Training) { t.Rate = math.NaN() },
			"epochs":                             func(_ *Data, t *Training) { t.Epochs = -1 },
			"batch":                              func(_ *Data, t *Training) { t.Batch = MaxBatch + 1 },
			"class weight":                       func(_ *Data, t *Training) { t.ClassWeights[0] = 2 },
		} {
			data, training := randomData(1, 2, 2, 2, 3, 3), Training{}
			spoil(&data, &training)
			wantError(t, mustNew(t, c, 2).Train(t.Context(), data, training), want)
		}
	})
}

func TestARowHasOneChance(t *testing.T) {
	data := randomData(1, 2, 1, 1, 3, 3)
	data.Players = append(data.Players, []Game{{2, 1}})
	_, err := mustNew(t, Config{}, 2).Predict(t.Context(), data)
	wantError(t, err, "decision 3 is in two games")
}

// Separable choices, equal columns, everybody alike and inputs of any scale all have a fit.
func TestLogisticConvergesOnAwkwardData(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		data := randomData(rapid.Uint64().Draw(r, "seed"), 4, rapid.IntRange(1, 30).Draw(r, "players"), 1, 1, 10)
		scale := float32(math.Pow10(rapid.IntRange(-3, 5).Draw(r, "scale")))
		threshold := rapid.SampledFrom([]float32{-99, 0, 1, 99}).Draw(r, "threshold")
		net := mustNew(t, Config{Kind: Logistic}, 4)
		for range 2 { // the second time from a prior that is as wrong as can be
			for i := range data.decisions {
				row := data.row(i)
				row[1], row[2], row[3] = row[0]*scale, row[0]*scale, scale
				if data.Y[i] = 0; (row[0] > threshold) == (net.weights[4] == 0) {
					data.Y[i] = 1
				}
			}
			must(r, net.Train(t.Context(), data, Training{}))
			miss := 0.0
			for i, p := range mustPredict(t, net, data) {
				miss += (p - float64(data.Y[i])) / float64(len(data.Y))
			}
			if !(math.Abs(miss) < 1e-3) {
				r.Fatalf("the mean chance is %v off the share who went", miss)
			}
		}
	})
}
