package llm

import (
	"net/http/httptest"
	"testing"

	"github.com/silicus-lab/silicus/stdlib/llm/llmtest"
)

const benchSubjects, benchRounds = 300, 25

func benchmark(b *testing.B, r *rig, before func()) {
	server := httptest.NewServer(llmtest.Handler(bySeed))
	defer server.Close()
	r.Endpoint = server.URL
	must(r.try(b.Context(), rounds(benchRounds), benchSubjects))
	for b.Loop() {
		before()
		must(r.try(b.Context(), rounds(benchRounds), benchSubjects))
	}
	b.ReportMetric(float64(b.N*benchSubjects*benchRounds)/b.Elapsed().Seconds(), "calls/s")
}

func BenchmarkLive(b *testing.B) {
	r := newRig(b, nil)
	benchmark(b, r, func() { r.seed++ })
}

func BenchmarkReplay(b *testing.B) { benchmark(b, newRig(b, nil), func() {}) }
