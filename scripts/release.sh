#!/usr/bin/env bash
# Builds release archives into dist/: scripts/release.sh VERSION [OS/ARCH ...]
set -euo pipefail
cd "$(dirname "$0")/.."
version=${1:?usage: scripts/release.sh VERSION [OS/ARCH ...]}
shift
[ $# -gt 0 ] || set -- {linux,darwin,windows}/{amd64,arm64}
dist=${SILICUS_DIST:-$PWD/dist}
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
mkdir -p "$dist"

for platform in "$@"; do
	export GOOS=${platform%/*} GOARCH=${platform#*/} CGO_ENABLED=0
	name=silicus-$version-$GOOS-$GOARCH
	mkdir "$stage/$name"
	go build -trimpath -ldflags="-s -w -X $(go list -m)/internal/release.Version=$version" -o "$stage/$name/" ./cmd/silicus
	cp -R LICENSE README.md docs "$stage/$name"
	mkdir "$stage/$name/notebooks"
	cp notebooks/*.ipynb "$stage/$name/notebooks"
	# The binary holds other people's code, whose licences travel with it.
	go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/silicus | sort -u |
		while read -r module dir; do
			printf '\n==== %s\n\n' "$module"
			find "$dir" -maxdepth 1 -type f \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' \) -exec cat {} +
		done >"$stage/$name/THIRD-PARTY.txt"
	if [ "$GOOS" = windows ]; then
		(cd "$stage" && python3 -m zipfile -c "$dist/$name.zip" "$name")
	else
		tar -C "$stage" -czf "$dist/$name.tar.gz" "$name"
	fi
	echo "Built $name"
done
(cd "$dist" && shasum -a 256 "silicus-$version"-* >"SHA256SUMS-$version.txt")
