package nn

import (
	"fmt"
	"testing"
)

var benchmarked = []Config{{}, {Hidden: 32}, {Hidden: 50}, {Hidden: 128}, {Kind: Transformer}, {Kind: Logistic}}

func name(c Config) string { return fmt.Sprintf("%.4s-%d", c.Kind, c.WithDefaults().Hidden) }

func reportSpeed(b *testing.B, decisions int) {
	b.ReportMetric(float64(b.N*decisions)/b.Elapsed().Seconds(), "decisions/s")
}

func BenchmarkTrain(b *testing.B) {
	data := randomData(1, 60, 256, 4, 10, 10)
	for _, c := range benchmarked {
		for _, batch := range []int{4, 64, 256} {
			b.Run(fmt.Sprintf("%s/batch-%d", name(c), batch), func(b *testing.B) {
				net := mustNew(b, c, data.Inputs)
				for b.Loop() {
					mustTrain(b, net.Clone(), data, Training{Epochs: 1, Batch: batch})
				}
				reportSpeed(b, len(data.Y))
			})
		}
	}
}

func BenchmarkPredict(b *testing.B) {
	data := randomData(1, 60, 256, 12, 10, 10)
	for _, c := range benchmarked {
		b.Run(name(c), func(b *testing.B) {
			net := mustNew(b, c, data.Inputs)
			for b.Loop() {
				mustPredict(b, net, data)
			}
			reportSpeed(b, len(data.Y))
		})
	}
}
