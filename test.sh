#!/usr/bin/env bash
# Installs what the tests need, then runs the tests and the linters.
set -euo pipefail
cd "$(dirname "$0")"
source scripts/tools.sh

step() { echo "== $1 (at $SECONDS s)"; }

step "Tools and build"
for program in go python3; do
	command -v $program >/dev/null || { echo "$program is missing; install it and run this again." >&2 && exit 1; }
done
# Downloads overlap with compiling. The other set-up scripts may use Python.
(
	scripts/setup/python.sh
	for setup in scripts/setup/*.sh; do "$setup"; done
) &
tools=$!
export SILICUS=$SILICUS_TOOLS/bin/silicus
go build -o "$SILICUS" ./cmd/silicus
wait $tools

step "Go tests"
go test -vet=off ./...

step "Jupyter, browser and installation tests"
# These mostly wait, so the linters run meanwhile.
report=$(mktemp)
trap 'rm -f "$report"' EXIT
nice scripts/lint.sh >"$report" 2>&1 &
linters=$!
pytest -q tests

step "Linters"
wait $linters || { cat "$report" && exit 1; }
cat "$report"

step "All passed"
