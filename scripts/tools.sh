# shellcheck shell=bash
# Sourced by the test and benchmark scripts: where their tools live.
export SILICUS_TOOLS=${SILICUS_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/silicus-tools}
export PATH=$SILICUS_TOOLS/bin:$SILICUS_TOOLS/python/bin:$PATH
export CGO_ENABLED=0
mkdir -p "$SILICUS_TOOLS/bin"
if [ -z "${SILICUS_DATA:-}" ] && [ -d ../shared/data ]; then
	SILICUS_DATA=$(cd ../shared/data && pwd)
	export SILICUS_DATA
fi
