#!/usr/bin/env bash
# Fits what a search says of its hits to the built-in weights, and writes
# compute/search/significance/shipped.json. No test domain takes part: the networks learn from
# searches among the training domains, and the tails from searches with validation domains.
# Needs 3 GB of disk and 9 GB of memory.
source "$(dirname "$0")/lib.sh"
source "$repo/bench/scope40.sh"
go build -C "$repo" -o "$work/bin/significance" ./bench/significance

rm -f credence.db*
awk -F'\t' '$4 == "train" || $4 == "valid" { print $1 }' "$scope/domains.tsv" >domains.txt
load domains domains.txt
credence compute library --templates domains --quiet
measure training significance collect "$scope/domains.tsv" credence.db train 2400 training.gob
measure validation significance collect "$scope/domains.tsv" credence.db valid 1100 validation.gob
GOMEMLIMIT=8GiB measure fit significance fit training.gob validation.gob >shipped.json
cp shipped.json "$repo/compute/search/significance/"
