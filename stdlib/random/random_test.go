package random_test

import (
	"fmt"
	"testing"

	"github.com/silicus-lab/silicus/stdlib/random"
)

func TestPurposesDoNotRunTogether(t *testing.T) {
	if random.Derive(1, "ab", "c") == random.Derive(1, "a", "bc") || random.Derive(1, 1, 23) == random.Derive(1, 12, 3) {
		t.Error("two purposes share a seed")
	}
}

// Published results and stored calls depend on these draws, so they must never change.
func ExampleStream() {
	fmt.Println(random.Stream(1, "deck", 7).Perm(5), random.Stream(1, "deck", 8).Perm(5))
	// Output: [2 4 0 3 1] [4 3 1 2 0]
}
