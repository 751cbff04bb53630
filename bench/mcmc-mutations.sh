#!/usr/bin/env bash
# Drops each correction of the sampler in turn, and checks that a test then fails.
set -euo pipefail
cd "$(dirname "$0")/../compute/mcmc/sampler"
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

# drop WHAT TEST FILE SED-SCRIPT
drop() {
  sed "$4" "$3" >"$work/$3"
  cmp -s "$3" "$work/$3" && echo "$1: $3 no longer has it" && exit 1
  echo "{\"Replace\": {\"$PWD/$3\": \"$work/$3\"}}" >"$work/overlay.json"
  go test -vet=off -overlay "$work/overlay.json" -run "$2" >"$work/log" 2>&1 || true
  grep -q '^--- FAIL' "$work/log" || { echo "$1: NOT CAUGHT" && cat "$work/log" && exit 1; }
  echo "$1: caught by $(grep -A1 -m1 '^--- FAIL' "$work/log" | tr -s ' ' | cut -d' ' -f3- | paste -s -d' ')"
}

drop "Hastings ratio of an edge length" Calibration edge.go '/Hastings/d'
drop "Hastings ratio of the rates" Calibration rates.go 's/math.Log(jacobian)/0*jacobian/'
drop "indels of an interchange" Enumeration interchange.go 's/screen + q.fill(\(.*\) - q.fill(\(.*\)/screen + 0*q.fill(\1 - 0*q.fill(\2/'
drop "screen of an interchange" Enumeration interchange.go 's/logOdds - screen +/logOdds +/'
drop "empty nodes in an interchange" Enumeration interchange.go 's/c.logEmptyHubs(drawn) - c.logEmptyHubs(old)/0/'
drop "empty node in a realignment" Enumeration realign.go 's/!c.accept(c.rates.logEmptyNode.*/false {/'
drop "windows that cannot be drawn again" Enumeration realign.go 's/covered = c.lattice.aside > 0/covered = true/'
drop "step before a window" Enumeration realign.go '/w.before = w.after/d'
