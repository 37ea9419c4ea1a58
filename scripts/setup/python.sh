#!/usr/bin/env bash
# Installs Jupyter, the Python linters and the libraries that results are checked against.
set -euo pipefail
wanted=$(dirname "$0")/../../tests/requirements.txt
venv=$SILICUS_TOOLS/python
cmp -s "$wanted" "$venv/requirements.txt" && exit
[ -x "$venv/bin/pip" ] || python3 -m venv "$venv"
"$venv/bin/pip" install --quiet --disable-pip-version-check -r "$wanted"
cp "$wanted" "$venv/requirements.txt"
