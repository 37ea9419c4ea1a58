#!/usr/bin/env bash
# Times loading, saving, grouping, joining and ordering in a cell, beside pandas. Arguments are numbers of rows.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/bench.sh

peer=$SILICUS_TOOLS/pandas
if ! "$peer/bin/python" -c 'import openpyxl, pandas, pyarrow' 2>/dev/null; then
	python3 -m venv "$peer"
	grep -E '^(pandas|pyarrow|openpyxl)=' tests/requirements.txt | xargs "$peer/bin/pip" install --quiet
fi
if [ $# -eq 0 ]; then
	set -- 30000 860000 8600000
fi
"$peer/bin/python" bench/tables/compare.py "$SILICUS" "$scratch" "$@"
