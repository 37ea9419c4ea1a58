package llm

import (
	"net/http/httptest"
	"testing"

	"github.com/silicus-lab/silicus/stdlib/lab"
	"github.com/silicus-lab/silicus/stdlib/llm/llmtest"
)

// benchmark plays each game again and again, with a seed that rises by step.
func benchmark(b *testing.B, step uint64) {
	for name, game := range map[string]lab.Game{"portfolio": rounds(25), "persuasion": hotelGame()} {
		b.Run(name, func(b *testing.B) {
			r, server := newRig(b, nil), httptest.NewServer(llmtest.Handler(bySeed))
			defer server.Close()
			r.Endpoint = server.URL
			calls := must(r.try(b.Context(), game, 128)).Len()
			for b.Loop() {
				r.seed += step
				must(r.try(b.Context(), game, 128))
			}
			b.ReportMetric(float64(b.N*calls)/b.Elapsed().Seconds(), "calls/s")
		})
	}
}

func BenchmarkLive(b *testing.B) { benchmark(b, 1) }

func BenchmarkReplay(b *testing.B) { benchmark(b, 0) }
