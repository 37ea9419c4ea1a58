package table

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

func BenchmarkOperations(b *testing.B) {
	for _, n := range []int{30_000, 860_000} {
		rng := rand.New(rand.NewPCG(1, 2))
		ids, values := make([]int, n), make([]float64, n)
		for row := range n {
			ids[row], values[row] = rng.IntN(n/25), rng.Float64()
		}
		choices := must(New(Ints(Subject, ids), Floats("x", values), Floats("y", values))).From(Origin{Source: "a"})
		people := run("a", values[:n/25]...)
		for name, operation := range map[string]func(){
			"group": func() { must(choices.Subjects()) },
			"join":  func() { must(choices.Join(people)) },
			"order": func() { must(choices.Ordered("x")) },
		} {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				for b.Loop() {
					operation()
				}
			})
		}
	}
}
