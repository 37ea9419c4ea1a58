#!/usr/bin/env bash
# Times the making of predictors' inputs, and cross-validates each kind of predictor on travel-b.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/bench.sh

go test -c -o "$scratch/predict.test" ./stdlib/predict
echo "| 8,244 simulated players, played and turned into inputs | Decisions | Million a second | Peak memory |"
echo "| --- | ---: | ---: | ---: |"
python3 - "$scratch/predict.test" <<'PYTHON'
import os, re, resource, subprocess, sys

for cores in (1, os.cpu_count()):
    command = [sys.argv[1], "-test.run=^$", "-test.bench=PlayAndInputs", "-test.benchtime=1x", f"-test.cpu={cores}"]
    output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    decisions, speed = (float(re.findall(rf"(\S+) decisions/{unit}", output)[0]) for unit in ("op", "s"))
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(f"| on {cores} of {os.cpu_count()} cores | {decisions:,.0f} | {speed / 1e6:.1f} | {peak / 1e6:.0f} MB |")
PYTHON
echo

cat >"$scratch/accuracy.go" <<'CELL'
people := firstGames(dataset("travel-b"), 2)
game := persuasion(hotels(dataset("hotels")))
bots := stack(play(game, subjects(150, reader())), play(game, subjects(150, truster(1))))

rich := inputs("rich")
paperStart := train(lstm(epochs(10)), bots)
richStart := train(lstm(epochs(10), rich), bots)
trees := func(more ...option) network {
	var depths []network
	for _, depth := range []int{1, 2, 4} {
		depths = append(depths, boost(append(more, rich, layers(depth))...))
	}
	return tuned(depths...)
}
pretrained := tuned(finetune(richStart, epochs(2)), finetune(richStart, epochs(5)), finetune(richStart, epochs(10)))

fmt.Println("| Accuracy on travel-b, % | Seed 1 | Seed 2 | Seed 3 | Mean | Standard error over players | Log loss |")
fmt.Println("| --- | ---: | ---: | ---: | ---: | ---: | ---: |")
report := func(label string, net network) {
	fmt.Print("| ", label, " |")
	var mean, se, loss float64
	for s := 1; s <= 3; s++ {
		result := score(predictions(net, people, folds(5), seed(s)))
		fmt.Printf(" %.1f |", 100*result.Floats("accuracy")[0])
		mean += 100 * result.Floats("accuracy")[0] / 3
		se += 100 * result.Floats("se")[0] / 3
		loss += result.Floats("logLoss")[0] / 3
	}
	fmt.Printf(" %.1f | %.1f | %.3f |\n", mean, se, loss)
}
report("logistic", logistic())
report("lstm", lstm())
report("transformer", transformer())
report("boost", boost())
report("lstm, pretrained", finetune(paperStart))
report("lstm, quits kept", lstm(keepQuits()))
report("transformer, quits kept", transformer(keepQuits()))
report("lstm, quits kept, untimed", lstm(keepQuits(), inputs("untimed")))
report("logistic, rich", logistic(rich))
report("lstm, rich", lstm(rich))
report("boost, rich, tuned", trees())
report("lstm, rich, pretrained, tuned", pretrained)
report("ensemble of logistic and the last two", ensemble(logistic(rich), trees(), pretrained))
report("boost, rich, tuned, quits kept", trees(keepQuits()))
report("boost, rich, tuned, quits kept, untimed", trees(keepQuits(), inputs("untimed")))
CELL
(cd "$scratch" && "$SILICUS" run accuracy.go) | grep '^|'
