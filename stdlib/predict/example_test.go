package predict_test

import (
	"context"
	"fmt"

	"github.com/silicus-lab/silicus/stdlib/lab"
	"github.com/silicus-lab/silicus/stdlib/persuasion"
	"github.com/silicus-lab/silicus/stdlib/predict"
)

func Example() {
	ctx := context.Background()
	// These players go in the first round, and then whenever they won the last one.
	habit := persuasion.Player("habit", func(o *persuasion.Offer) bool {
		return o.Round == 1 || o.Last.Went == o.Last.Good
	})
	game, _ := persuasion.New(persuasion.Settings{})
	choices, _ := lab.Play(ctx, game, lab.Subjects{N: 20, Agent: habit}, lab.Run{})
	players, test, _ := predict.HoldOut(choices, 5)

	net, _ := predict.New(predict.Logistic, predict.Settings{})
	predictor, _ := predict.Train(ctx, net, players, 1)
	predictions, _ := predictor.Predictions(ctx, test)
	fmt.Println(predict.Accuracy(predictions))
	// Output: 1 <nil>
}
