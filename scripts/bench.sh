# shellcheck shell=bash
# Sourced by the benchmarks, from the repository's root: gives them their tools, $scratch and the binary in $SILICUS.
source scripts/tools.sh
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
if [ -z "${SILICUS:-}" ]; then
	export SILICUS=$scratch/silicus
	go build -o "$SILICUS" ./cmd/silicus
fi

# with_jupyter installs Jupyter's client, and registers the binary where only this benchmark sees it.
with_jupyter() {
	scripts/setup/python.sh
	export JUPYTER_DATA_DIR=$scratch
	"$SILICUS" install >/dev/null
}
