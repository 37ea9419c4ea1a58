package boost

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/silicus-lab/silicus/stdlib/nn"
)

func onePlayer(inputs int, x []float32, y []uint8) nn.Data {
	return nn.Data{Inputs: inputs, X: x, Y: y, Players: [][]nn.Game{{{Len: len(y)}}}}
}

func Example() {
	// A yes in the middle of the range, which no straight line predicts.
	data := onePlayer(1, slices.Repeat([]float32{-1, 0, 1}, 100), slices.Repeat([]uint8{0, 1, 0}, 100))
	forest, _ := Grow(context.Background(), data, Settings{})
	chances, _ := forest.Predict(context.Background(), data)
	fmt.Printf("%.1f\n", chances[:3])
	// Output: [0.0 1.0 0.0]
}

// drawn returns rows with a continuous input, a flag that flips its effect, and noise, and each row's true chance.
func drawn(rng *rand.Rand, rows, inputs int) (nn.Data, []float64) {
	data, truth := onePlayer(inputs, make([]float32, rows*inputs), make([]uint8, rows)), make([]float64, rows)
	for row := range rows {
		x := inputsOf(data, row)
		for i := range x {
			x[i] = float32(rng.IntN(4) / 3)
		}
		x[0] = float32(rng.NormFloat64())
		if truth[row] = sigmoid(float64(x[0] * (2 - 4*x[1]))); rng.Float64() < truth[row] {
			data.Y[row] = 1
		}
	}
	return data, truth
}

func TestAForestLearnsAnInteraction(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	training, _ := drawn(rng, 5000, 5)
	test, truth := drawn(rng, 1000, 5)
	forest, err := Grow(t.Context(), training, Settings{})
	if err != nil || forest.Check(5) != nil {
		t.Fatal(err)
	}
	chances, _ := forest.Predict(t.Context(), test)
	miss := 0.0
	for i := range truth {
		miss += math.Abs(chances[i]-truth[i]) / float64(len(truth))
	}
	if miss > 0.05 {
		t.Errorf("the chances are off by %.3f on average", miss)
	}
}

// The histograms skip each input's lowest bin and subtract siblings. Here the rows are sent down the tree one by one instead.
func TestEachLeafTakesTheNewtonStepOfItsRows(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		rng := rand.New(rand.NewPCG(rapid.Uint64().Draw(r, "seed"), 0))
		data, _ := drawn(rng, rapid.IntRange(1, 300).Draw(r, "rows"), 4)
		g, _ := newGrower(t.Context(), data, rowsOf(data), Settings{Depth: rapid.IntRange(1, 5).Draw(r, "depth"), Rate: 1})
		var all []int32
		for i := range g.slopes {
			g.slopes[i], all = slope{rng.NormFloat64(), rng.Float64()}, append(all, int32(i))
		}
		tree, leaves := g.grow(t.Context(), all), map[float64]slope{}
		for row, s := range g.slopes {
			value := tree.value(inputsOf(data, row))
			leaves[value] = leaves[value].plus(s)
		}
		for value, sum := range leaves {
			if math.Abs(value-sum.step()) > 1e-9 || len(leaves) != (len(tree)+1)/2 {
				r.Fatalf("a leaf has %v, and its rows ask for %v", value, sum.step())
			}
		}
	})
}

func BenchmarkGrow(b *testing.B) {
	data, _ := drawn(rand.New(rand.NewPCG(1, 2)), 20_000, 80)
	for b.Loop() {
		if _, err := Grow(b.Context(), data, Settings{}); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkPredict(b *testing.B) {
	data, _ := drawn(rand.New(rand.NewPCG(1, 2)), 20_000, 80)
	forest, err := Grow(b.Context(), data, Settings{})
	for err == nil && b.Loop() {
		_, err = forest.Predict(b.Context(), data)
	}
	if err != nil {
		b.Fatal(err)
	}
}
