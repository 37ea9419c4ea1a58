package vec_test

import (
	"fmt"
	"testing"

	"github.com/silicus-lab/silicus/stdlib/nn/vec"
)

func Example() {
	a, b, c := vec.New(1, 2), vec.New(2, 3), vec.New(1, 3)
	copy(a.Row(0), []float32{1, 10})
	copy(b.Row(0), []float32{1, 2, 3})
	copy(b.Row(1), []float32{4, 5, 6})
	vec.Mul(c, a, b, vec.Zero)
	fmt.Println(c.Row(0))
	// Output: [41 52 63]
}

func BenchmarkMul(b *testing.B) {
	for _, s := range [][3]int{{4, 64, 256}, {40, 64, 256}, {240, 64, 256}, {240, 256, 64}, {240, 1024, 1024}} {
		rows, depth, cols := s[0], s[1], s[2]
		b.Run(fmt.Sprintf("%dx%dx%d", rows, depth, cols), func(b *testing.B) {
			c, x, w := vec.New(rows, cols), vec.New(rows, depth).Fill(1), vec.NewPacked(depth, cols)
			for b.Loop() {
				vec.Mul(c, x, w, vec.Zero)
			}
			b.ReportMetric(float64(2*rows*depth*cols*b.N)/float64(b.Elapsed().Nanoseconds()), "GFLOP/s")
		})
	}
}
