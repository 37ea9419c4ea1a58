#!/usr/bin/env bash
# Reruns the bundled notebooks, or those named, and keeps their outputs in place.
set -euo pipefail
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
[ -n "${SILICUS:-}" ] || go build -o "$scratch/silicus" ./cmd/silicus
[ $# -gt 0 ] || set -- notebooks/*.ipynb
for notebook in "$@"; do
	# In an empty folder, so that no output depends on a store or on real data.
	folder=$(mktemp -d -p "$scratch")
	cp "$notebook" "$folder/in.ipynb"
	start=$SECONDS
	SILICUS_DATA=$folder "${SILICUS:-$scratch/silicus}" run --quiet "$folder/in.ipynb"
	cp "$folder/in.out.ipynb" "$notebook"
	echo "$notebook: $((SECONDS - start)) s"
done
