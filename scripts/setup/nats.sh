#!/usr/bin/env bash
# Installs the NATS server that the cluster's tests and benchmark run against.
set -euo pipefail

version=v2.14.7
if [[ $("$SILICUS_TOOLS/bin/nats-server" --version 2>/dev/null) != *"$version" ]]; then
	GOBIN="$SILICUS_TOOLS/bin" go install "github.com/nats-io/nats-server/v2@$version"
fi
