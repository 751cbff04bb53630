#!/usr/bin/env bash
# Grades other programs' alignments of HOMSTRAD, and names the members whose sequences differ.
#
#   bench/imports.sh [PROGRAM...]     folders of $CREDENCE_DATA/aligners; four by default
source "$(dirname "$0")/lib.sh"
(($#)) || set -- mafft muscle usalign mustang

rm -f credence.db
credence ingest homstrad "$data/homstrad" --quiet
for program; do
  measure "$program" bash -c 'credence ingest alignments "$0" --method "$1" 2>"$1.log"' "$data/aligners/$program" "$program"
  sed "s|$data/||" "$program.log"
done
credence query accuracy
