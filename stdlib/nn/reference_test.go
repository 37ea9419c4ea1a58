package nn

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// A reference is what testdata/reference.py got from PyTorch or scikit-learn.
type reference struct {
	Config        Config
	Inputs        int
	Initial       [][2]float64 // each tensor's least and greatest initial weight
	Before, After []float64    // chances, around two epochs of training
	Gradients     [][2]float64 // in the second step, each tensor's norm and its product with noise
}

func noise(stream, n int) []float64 {
	xs := make([]float64, n)
	for k := range xs {
		i := int64(k + 1000*stream)
		xs[k] = float64((i*i%10007*7919+i*31)%10007)/10007*2 - 1
	}
	return xs
}

func (r reference) data() Data {
	d, rows := Data{Inputs: r.Inputs}, 0
	for _, lengths := range [][]int{{10, 4, 7}, {3, 10}, {1}, {9, 2, 5}} {
		var games []Game
		for _, n := range lengths {
			games = append(games, Game{rows, n})
			rows += n
		}
		d.Players = append(d.Players, games)
	}
	d.X, d.Y = convert[float32](noise(1, rows*r.Inputs)), make([]uint8, rows)
	for i, x := range noise(2, rows) {
		if x > -0.2 {
			d.Y[i] = 1
		}
	}
	return d
}

func TestAgainstPyTorchAndScikitLearn(t *testing.T) {
	text, err := os.ReadFile("testdata/reference.json")
	must(t, err)
	var file struct{ Cases []reference }
	must(t, json.Unmarshal(text, &file))
	for _, r := range file.Cases {
		t.Run(name(r.Config), func(t *testing.T) {
			net, data := mustNew(t, r.Config, r.Inputs), r.data()
			compare := func(what string, want []float64, tolerance float64) {
				near(t, "the greatest difference "+what, floats.Distance(mustPredict(t, net, data), want, math.Inf(1)), 0, tolerance)
			}
			if r.Config.Kind != Logistic {
				r.replaceWeights(t, net)
				compare("before training", r.Before, 1e-6)
				for k, g := range newProbe(t, net, data, 1, usualRows).gradients() {
					want := r.Gradients[k]
					near(t, fmt.Sprint("the norm of gradient ", k), floats.Norm(g, 2), want[0], 2e-5*want[0])
					near(t, fmt.Sprint("the projection of gradient ", k), floats.Dot(g, noise(3, len(g))), want[1], 2e-5*want[0])
				}
			}
			mustTrain(t, net, data, Training{Rate: 0.002, Epochs: 2, ClassWeights: unevenWeights})
			compare("after training", r.After, 1e-5)
		})
	}
}

// replaceWeights checks the range of each tensor's initial weights, and then gives it the reference's.
func (r reference) replaceWeights(t *testing.T, net *Network) {
	tensors := newModel(net.config, net.inputs, room{}).tensors
	if len(tensors) != len(r.Initial) {
		t.Fatalf("there are %d tensors, want %d", len(tensors), len(r.Initial))
	}
	rest := net.weights
	for k, tensor := range tensors {
		weights := rest[:tensor.size()]
		rest = rest[len(weights):]
		slack := 12*float64(tensor.start.spread)/float64(len(weights)) + 1e-7 // a sample stops short of its bounds
		near(t, fmt.Sprint("the least weight of tensor ", k), float64(slices.Min(weights)), r.Initial[k][0], slack)
		near(t, fmt.Sprint("the greatest weight of tensor ", k), float64(slices.Max(weights)), r.Initial[k][1], slack)

		scale := 0.5
		if n := tensor.in.blocks * tensor.in.size; n > 1 {
			scale = 2 / math.Sqrt(float64(n))
		}
		for i, x := range noise(10+k, len(weights)) {
			weights[i] = float32(x * scale)
		}
	}
}
