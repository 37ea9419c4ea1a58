#!/usr/bin/env bash
# Times a curve on two single-core workers beside the same on two local cores, and the queue with 200 workers. All on loopback.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/bench.sh
scripts/setup/nats.sh
go build -o "$scratch/queue" ./bench/cluster

started=()
trap 'kill "${started[@]}"; wait; rm -rf "$scratch"' EXIT
nats-server -js -a 127.0.0.1 -p -1 -sd "$scratch/streams" -l "$scratch/server.log" &
started+=($!)
until grep -qs 'Server is ready' "$scratch/server.log"; do
	kill -0 "${started[0]}"
	sleep 0.1
done
url=nats://$(grep -o '127.0.0.1:[0-9]*' "$scratch/server.log" | tail -1)
for _ in 1 2; do
	"$SILICUS" worker "$url" --cores 1 2>/dev/null &
	started+=($!)
done

# seconds OPTIONS prints the time of a curve, in a fresh folder so that no fit is in the store.
seconds() {
	local folder
	folder=$(mktemp -d "$scratch/cell.XXXXXX")
	cat >"$folder/cell.go" <<CELL
players, test := holdOut(play(persuasion(), subjects(612, reader())), 100)
began := time.Now()
_ = curve(lstm(), players, test, sizes(8, 16, 32, 64), seeds(10)$1)
fmt.Println("seconds", time.Since(began).Seconds())
CELL
	(cd "$folder" && GOMAXPROCS=2 "$SILICUS" run cell.go) | awk '$1 == "seconds" {print $2}'
}

echo "| | Without the queue | With it | Speed |"
echo "| --- | ---: | ---: | ---: |"
awk -v here="$(seconds "")" -v there="$(seconds ", cluster(\"$url\")")" \
	'BEGIN {printf "| 40 LSTM fits: two cores, or two single-core workers | %.1f s | %.1f s | %.1f%% |\n", here, there, 100 * here / there}'
"$scratch/queue" "$url"
