#!/usr/bin/env bash
# The kernel beside ipykernel. Linux only, since it reads memory use from /proc.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/bench.sh
scripts/setup/python.sh
export JUPYTER_DATA_DIR=$scratch
"$SILICUS" install >/dev/null
python bench/kernel/compare.py
