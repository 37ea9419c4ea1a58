#!/usr/bin/env bash
# Reruns every side-by-side benchmark on one binary. Run it on an idle machine.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/bench.sh
for benchmark in bench/*.sh; do
	if [ "$benchmark" != bench/all.sh ]; then
		printf '\n## %s\n\n' "$benchmark"
		"$benchmark"
	fi
done
