#!/usr/bin/env bash
# The kernel beside ipykernel. Linux only, since it reads memory use from /proc.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/bench.sh
with_jupyter
python bench/kernel/compare.py
