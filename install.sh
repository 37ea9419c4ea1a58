#!/usr/bin/env bash
# Builds silicus, registers its kernel, installs JupyterLab if there is none, and runs the tour.
# It needs no root and can be rerun.
set -euo pipefail
cd "$(dirname "$0")"

bin=${SILICUS_BIN:-$HOME/.local/bin}
notebooks=$HOME/silicus-notebooks
needed=$(sed -n 's/^go \([0-9]*\.[0-9]*\).*/\1/p' go.mod)

fail() {
	echo "install.sh: $*" >&2
	exit 1
}

command -v go >/dev/null ||
	fail "Go is missing. Install Go $needed or later from https://go.dev/dl/ and run this again."
# Since 1.21, Go fetches the version that a project needs unless it is told not to.
go list -m >/dev/null ||
	fail "This Go cannot build Silicus. Install Go $needed or later from https://go.dev/dl/ and run this again."

echo "Building $bin/silicus. The first build takes a few minutes."
mkdir -p "$bin" || fail "$bin cannot be made. Set SILICUS_BIN to a folder that you can write to."
go mod download || fail "Go could not download the libraries. Check the network and run this again."
CGO_ENABLED=0 go build -ldflags='-s -w' -o "$bin/silicus" ./cmd/silicus

lab=installed
"$bin/silicus" install --lab || lab=missing

echo "Running the tour."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp notebooks/tour.ipynb "$scratch"
"$bin/silicus" run --quiet --out "$notebooks/tour.out.ipynb" "$scratch/tour.ipynb"

command=$bin/silicus
[ "$(command -v silicus || true)" != "$command" ] || command=silicus
echo
echo "The tour ran. Its tables and figures are in $notebooks/tour.out.ipynb"
[ "$lab" = installed ] ||
	fail "'$command run FILE' works, but Jupyter is not set up. The message above says why and what to do."
echo "To open it in JupyterLab, beside the other notebooks, run:"
echo
echo "    $command lab"
if [ "$command" != silicus ]; then
	echo
	echo "To call it as just 'silicus', add $bin to your PATH."
fi
