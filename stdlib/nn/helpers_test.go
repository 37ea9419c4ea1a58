package nn

import (
	"math"
	"testing"

	"github.com/silicus-lab/silicus/stdlib/random"
)

// randomData has inputs of which 3 in 10 are not zero, and choices that lean on the first input.
func randomData(seed uint64, inputs, players, games, shortest, longest int) Data {
	rng := random.Stream(seed)
	d := Data{Inputs: inputs, Players: make([][]Game, players)}
	for p := range d.Players {
		for range games {
			g := Game{len(d.Y), shortest + rng.IntN(longest-shortest+1)}
			d.Players[p] = append(d.Players[p], g)
			for range g.Len * inputs {
				var x float32
				if rng.Float32() < 0.3 {
					x = float32(rng.NormFloat64())
				}
				d.X = append(d.X, x)
			}
			for t := range g.Len {
				var y uint8
				if float64(3*d.row(g.Start + t)[0]) > rng.NormFloat64() {
					y = 1
				}
				d.Y = append(d.Y, y)
			}
		}
	}
	return d
}

// must takes what both testing and rapid offer.
func must(t interface{ Fatal(...any) }, err error) {
	if err != nil {
		t.Fatal(err)
	}
}

func mustNew(t testing.TB, c Config, inputs int) *Network {
	net, err := New(c, inputs, 1)
	must(t, err)
	return net
}

func mustTrain(t testing.TB, net *Network, data Data, training Training) *Network {
	must(t, net.Train(t.Context(), data, training))
	return net
}

func mustPredict(t testing.TB, net *Network, data Data) []float64 {
	chances, err := net.Predict(t.Context(), data)
	must(t, err)
	return chances
}

func near(t testing.TB, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.8g, want %.8g", what, got, want)
	}
}
