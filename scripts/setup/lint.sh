#!/usr/bin/env bash
# Installs golangci-lint: conda-forge's build where micromamba is at hand, since compiling it takes minutes.
set -euo pipefail
version=2.12.2
prefix=$SILICUS_TOOLS/golangci-lint-$version
if [ ! -x "$prefix/bin/golangci-lint" ]; then
	if ! command -v micromamba >/dev/null || ! micromamba create -y -q -p "$prefix" -c conda-forge "golangci-lint=$version"; then
		GOBIN=$prefix/bin go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$version"
	fi
fi
ln -sf "$prefix/bin/golangci-lint" "$SILICUS_TOOLS/bin/"
