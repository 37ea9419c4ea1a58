#!/usr/bin/env bash
# Every word, through a Jupyter cell and through `silicus run`, at two sizes.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/bench.sh
scripts/setup/python.sh
export JUPYTER_DATA_DIR=$scratch
"$SILICUS" install >/dev/null
python bench/words/compare.py "$SILICUS"
