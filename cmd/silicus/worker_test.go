package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/silicus-lab/silicus/stdlib/cluster/clustertest"
)

const sweepsCell = `bots := play(persuasion(), subjects(12, truster(1), persona("default"), persona("price")))
players, test := holdOut(bots, 3)
net := lstm(hidden(16), epochs(3))
where := []option{%s}
fmt.Println("=", curve(net, players, test, append(where, sizes(2, 9), seeds(3), by("expert"))...).Floats("accuracy"))
fmt.Println("=", crossval(ensemble(finetune(train(net, test)), boost(inputs("rich"), epochs(5))), players, where...))
fmt.Println("=", shapley(net, players, test, append(where, sizes(2, 2), seeds(2))...).Floats("gain"))
`

func TestWorkersGiveTheLocalResults(t *testing.T) {
	t.Parallel()
	const password = "s3cr3t"
	server := clustertest.Start(t, "-js", "--user", "lab", "--pass", password)
	url := "nats://lab:" + password + "@" + server.Address
	results := func(dir, option string) (lines []string) {
		t.Helper()
		cell := filepath.Join(t.TempDir(), "cell.go")
		must(0, os.WriteFile(cell, fmt.Appendf(nil, sweepsCell, option), 0o600))
		output, err := silicus(t, dir, "run", cell).CombinedOutput()
		for line := range strings.Lines(string(output)) {
			if strings.HasPrefix(line, "=") {
				lines = append(lines, line)
			}
		}
		if err != nil || len(lines) != 3 || strings.Contains(string(output), password) {
			t.Fatalf("%v: %s", err, output)
		}
		return lines
	}
	for range 2 {
		clustertest.Spawn(t, silicus(t, t.TempDir(), "worker", url, "--cores", "1"))
	}
	want, dir, remote := results(t.TempDir(), ""), t.TempDir(), fmt.Sprintf("cluster(%q)", url)
	if got := results(dir, remote); !slices.Equal(got, want) {
		t.Errorf("the workers give\n%s, and the notebook\n%s", got, want)
	}
	server.Kill()
	if got := results(dir, remote); !slices.Equal(got, want) {
		t.Errorf("the store gives\n%s, and the notebook\n%s", got, want)
	}
	for _, path := range must(filepath.Glob(filepath.Join(dir, ".silicus", "*"))) {
		if strings.Contains(string(must(os.ReadFile(path))), password) {
			t.Errorf("%s holds the password", path)
		}
	}
}
