# Sourced by every benchmark script. It builds credence and moves to a work folder.
#
#   CREDENCE_DATA  the unpacked data sets (see docs/benchmarks.md)
#   BENCH_DIR      where work folders go; a peer's output that is there already is reused
#   CREDENCE       another credence to measure, in place of this clone's
set -euo pipefail

repo=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
data=$(cd "${CREDENCE_DATA:?set CREDENCE_DATA to the folder that holds the data sets}" && pwd)
work=${BENCH_DIR:-${TMPDIR:-/tmp}/credence-bench}/$(basename "$0" .sh)
mkdir -p "$work/bin"
if [ -n "${CREDENCE:-}" ]; then cp "$CREDENCE" "$work/bin/credence"; else go build -C "$repo" -o "$work/bin/credence" .; fi
PATH=$work/bin:$PATH
unset CREDENCE_DB
cd "$work"

# measure NAME COMMAND... runs a command, keeps its cost in NAME.cost and prints that on stderr.
measure() {
  local name=$1
  shift
  /usr/bin/time -o "$name.time" -f '%U %S %e %M' "$@"
  tail -n 1 "$name.time" | awk '{ printf "%.2f %.2f %.0f\n", $1 + $2, $3, $4 / 1024 }' >"$name.cost"
  report "$name"
}

report() { printf '%-28s %8s CPU s %8s s %6s MB\n' "$1" $(cat "$1.cost") >&2; }

# cpu NAME, wall NAME and memory NAME print one measured figure.
cpu() { cut -d' ' -f1 "$1.cost"; }
wall() { cut -d' ' -f2 "$1.cost"; }
memory() { cut -d' ' -f3 "$1.cost"; }

# calc EXPRESSION prints its value.
calc() { awk "BEGIN { printf \"%.3f\", $1 }"; }

# megabytes FILE prints its size.
megabytes() { echo $(($(wc -c <"$1") / 1000000)); }
