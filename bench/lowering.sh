#!/bin/sh
# Times the same programs in plain yaegi and as lowered cells. An argument picks programs by name.
set -eu
cd "$(dirname "$0")/.."
exec go run ./bench/lowering "$@"
