#!/usr/bin/env bash
# The template search beside hhsearch, on the same A3M files. Both take the first
# 200 targets; ours goes on to all $TARGETS (1,000). Needs Debian's hhsuite, python3 and time.
# Arguments name the steps to run. `wide` and `all` follow `compare`, and go on where they stopped.
source "$(dirname "$0")/lib.sh"
source "$repo/bench/scope40.sh"

mapfile -t compared < <(head -n 200 "$scope/search/targets.txt")
search=targets-vs-library

# first COLLECTION N gives a collection the first N targets.
first() {
  head -n "$2" "$scope/search/targets.txt" >first.txt
  load "$1" first.txt
}

# paired CONDITION FLAG... prints each target's row a less its row b, with paired bootstrap intervals.
paired() {
  credence query fold-recognition-by-target "${@:2}" -o by-target.tsv --replace
  credence ingest table by_target by-target.tsv --replace --quiet
  credence query --format tsv "
    SELECT a.tm_score - b.tm_score AS tm_score, a.sensitivity - b.sensitivity AS sensitivity, a.right_fold - b.right_fold AS right_fold
    FROM by_target a JOIN by_target b USING (target) WHERE $1" | "$repo/bench/bootstrap.py"
}

# differences NAME=VALUE prints ours less hhsearch's.
differences() {
  credence query fold-recognition -p search=$search -p "$1"
  paired "a.method = 'threading' AND b.method = 'hhsearch'" -p search=$search -p "$1"
}

import_hhsearch() {
  credence ingest hits "$@" --method hhsearch --targets targets --templates library --replace --quiet
  credence compute geometry --family $search --method hhsearch --quiet
}

step_compare() {
  rm -f credence.db* wide.db*
  load library "$scope/search/library.txt"
  load_labels
  first targets 1
  measure encode-and-first credence compute search --targets targets --templates library
  first targets 2
  measure second credence compute
  first targets 200
  measure to-200 credence compute
  "$repo/bench/hhsuite.sh" "$peer" search "${compared[@]}"

  heading "CPU s a target"
  echo "hhsearch:              $(calc "$(peer_cpu "$peer"/search/*.cpu) / 200") after $(peer_cpu "$peer/library.cpu") for its library"
  echo "credence:              $(calc "$(cpu to-200) / 198") after $(cpu encode-and-first) for its library"
  echo "the second one, alone: $(cpu second), and hhsearch $(peer_cpu "$peer/search/${compared[1]}.cpu")"

  heading "The first 200 targets"
  import_hhsearch "$peer"/search/*.hhr
  differences remote=false
  heading "Without easy targets"
  credence query model-comparison -p easy=0.8 -o hard.tsv --replace
  credence ingest table hard hard.tsv --replace --quiet
  credence query "SELECT avg(tm_score) AS threading, avg(baseline_tm_score) AS hhsearch FROM hard"
  credence query --format tsv "SELECT difference AS tm_score FROM hard" | "$repo/bench/bootstrap.py"

  heading "Without the target's superfamily"
  # By default hhsearch lists few weak hits. Where that leaves it none, it runs again and lists 200.
  mapfile -t short < <(credence query fold-recognition-by-target --method hhsearch -p remote=true --format tsv | awk -F'\t' '$4 == "" { print $3 }')
  "$repo/bench/hhsuite.sh" "$peer" deeper "${short[@]}"
  cp credence.db remote.db
  (
    export CREDENCE_DB=remote.db
    for target in "${short[@]}"; do import_hhsearch "$peer/deeper/$target.hhr"; done
    differences remote=true
  )
  rm remote.db
}

step_wide() {
  heading "The default less a search that threads 1,000 templates a target"
  [ -e wide.db ] || cp credence.db wide.db
  local -x CREDENCE_DB=wide.db
  measure wide credence compute search --targets targets --templates library --name wide --rescore 1000 --quiet
  credence query fold-recognition --method threading
  paired "a.search = '$search' AND b.search = 'wide'" --method threading
}

step_all() {
  first targets "${TARGETS:-1000}"
  measure rest credence compute search --targets targets --templates library
  heading "All targets"
  total() { calc "$($1 encode-and-first) + $($1 second) + $($1 to-200) + $($1 rest)"; }
  echo "$(total cpu) CPU s, $(total wall) s, $(memory rest) MB"
  credence query fold-recognition -p search=$search --method threading
  credence query p-value-calibration -p search=$search
  go run -C "$repo" ./bench/significance report "$scope/domains.tsv" "$work/credence.db" $search
  credence query "SELECT search, count(*) AS first_hits_under_1e_4, avg(max(gdt, ugdt) > 50) AS reasonable
                  FROM hits WHERE method = 'threading' AND rank = 1 AND p_value < 1e-4 GROUP BY 1"
  heading "The global potential's gain in the first hit"
  credence query global-ranking -p search=$search --format tsv | awk -F'\t' '{ print $NF }' | "$repo/bench/bootstrap.py"
}

steps=("$@")
[[ $# -gt 0 ]] || steps=(compare wide all)
for step in "${steps[@]}"; do "step_$step"; done
