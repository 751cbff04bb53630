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

drop "Hastings ratio of an edge length" Quadrature lengths.go 's/math.Log(jacobian)/0*jacobian/'
drop "Hastings ratio of scaling the tree" Posterior lengths.go '/Hastings/d'
drop "level of a slice" Overrelaxation overrelax.go 's/ - c.rng.ExpFloat64()/ - 1/'
drop "random place of a grid" Overrelaxation overrelax.go 's/-c.rng.IntN(gridPoints)/-10/'
drop "chance of a regraft" Posterior regraft.go '/Hastings/d'
drop "prior of a regrafted edge" Posterior regraft.go 's/logWarpedPrior(pendant) - logWarpedPrior(length)/0.0/'
drop "indels of the edges that a regraft heals and splits" Posterior regraft.go 's/logRatio += gained\(.*\)/logRatio += 0 * (gained\1)/'
drop "empty node in a regraft" Posterior regraft.go 's/ + c.logEmpty(c.columns.*/ + 0*float64(len(standing))/'
drop "matches at the cuts of a regraft" Posterior windows.go 's/if cut.x == both {/if false {/'
drop "scaling of a lattice" Sum windows.go 's/ - c.lattice.logScale//'
drop "Hastings ratio of the rates" Calibration rates.go 's/math.Log(jacobian)/0*jacobian/'
drop "indels of an interchange" Enumeration interchange.go 's/screen + q.fill(\(.*\) - q.fill(\(.*\)/screen + 0*q.fill(\1 - 0*q.fill(\2/'
drop "screen of an interchange" Enumeration interchange.go 's/logOdds - screen +/logOdds +/'
drop "empty nodes in an interchange" Enumeration interchange.go 's/c.logEmptyHubs(drawn) - c.logEmptyHubs(old)/0/'
drop "empty node in a realignment" Enumeration realign.go 's/!c.accept(c.logEmpty.*/false {/'
drop "windows that cannot be drawn again" Enumeration windows.go 's/c.lattice.aside > 0 ||/true ||/'
drop "step before a window" Enumeration windows.go 's/int(next&nodeX)}, w.after/int(next\&nodeX)}, w.before/'
