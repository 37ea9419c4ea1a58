package persuasion_test

import (
	"context"
	"fmt"
	"log"

	"github.com/silicus-lab/silicus/stdlib/lab"
	"github.com/silicus-lab/silicus/stdlib/persuasion"
)

func Example() {
	grudge := persuasion.Expert{Name: "Grudge", Pick: func(s persuasion.Situation) *persuasion.Review {
		if s.Went {
			return s.Hotel.Best()
		}
		return s.Hotel.Worst()
	}}
	game, err := persuasion.New(persuasion.Settings{Experts: []persuasion.Expert{grudge}, Games: 1})
	if err != nil {
		log.Fatal(err)
	}
	choices, err := lab.Play(context.Background(), game, lab.Subjects{N: 3, Agent: persuasion.Reader()}, lab.Run{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(choices.Len(), choices.Names())
	// Output: 30 [source subject persona expert game round hotel review good went won score chance features]
}
