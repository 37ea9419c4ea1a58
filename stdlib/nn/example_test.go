package nn_test

import (
	"context"
	"fmt"
	"log"

	"github.com/silicus-lab/silicus/stdlib/nn"
)

// A player goes one round after seeing a signal, which only a model with memory can learn.
func Example() {
	data := nn.Data{
		Inputs:  1,
		X:       []float32{1, 0, 0, 0, 1, 0},
		Y:       []uint8{0, 1, 0, 0, 0, 1},
		Players: [][]nn.Game{{{Start: 0, Len: 3}}, {{Start: 3, Len: 3}}},
	}
	net, err := nn.New(nn.Config{Kind: nn.LSTM, Hidden: 16}, data.Inputs, 1)
	if err != nil {
		log.Fatal(err)
	}
	if err := net.Train(context.Background(), data, nn.Training{Rate: 0.01, Epochs: 200}); err != nil {
		log.Fatal(err)
	}
	chances, err := net.Predict(context.Background(), data)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.1f\n", chances)
	// Output: [0.0 1.0 0.0 0.0 0.0 1.0]
}
