package portfolio_test

import (
	"encoding/json"
	"os"
	"slices"
	"testing"

	"github.com/silicus-lab/silicus/internal/testenv"
	"github.com/silicus-lab/silicus/stdlib/lab"
	"github.com/silicus-lab/silicus/stdlib/portfolio"
)

func TestReadsTheSharedReplies(t *testing.T) {
	file := must(os.Open(testenv.Path("testdata", "replies.jsonl")))
	defer file.Close()
	task := must(portfolio.New(portfolio.Settings{Rounds: 25}))
	games, tried := map[string]lab.Game{"allocation": task, "recommendations": task.Recommend(nil)}, 0
	for lines := json.NewDecoder(file); lines.More(); {
		var c struct {
			ID, Task, Reply string
			Expect          any
		}
		if err := lines.Decode(&c); err != nil {
			t.Fatal(err)
		}
		if games[c.Task] == nil {
			continue
		}
		tried++
		got, err := must(games[c.Task].Start(lab.Seat{})).Read(c.Reply)
		if want := flattened(c.Expect); (err == nil) != (want != nil) || err == nil && !slices.Equal(got.Values, want) {
			t.Errorf("%s: got %v (%v), want %v", c.ID, got.Values, err, want)
		}
	}
	if tried == 0 {
		t.Error("no reply was tried")
	}
}

func flattened(value any) (numbers []float64) {
	switch v := value.(type) {
	case float64:
		return []float64{v}
	case []any:
		for _, element := range v {
			numbers = append(numbers, flattened(element)...)
		}
	}
	return numbers
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
