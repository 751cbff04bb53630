#!/usr/bin/env bash
# Runs HH-suite on the scope40 benchmarks, one process at a time, for threading.sh
# and search.sh. Its output and CPU seconds stay in FOLDER, and a step that has
# finished is not run again.
#
#   bench/hhsuite.sh FOLDER align LIST...        LIST-single has the homologues removed
#   bench/hhsuite.sh FOLDER search TARGET...     with its defaults
#   bench/hhsuite.sh FOLDER deeper TARGET...     listing at least 200 hits, however weak
set -euo pipefail
data=$(cd "${CREDENCE_DATA:?set CREDENCE_DATA to the folder that holds the data sets}/scope40" && pwd)
mkdir -p "${1:?name a folder}"
cd "$1"
step=$2
shift 2
# The longest domain has 1,521 residues. Room for no more saves HH-suite time, and changes no result.
common=(-v 0 -maxres 1600)

# once NAME COMMAND... runs a step unless NAME.cpu holds its user and system seconds.
once() {
  local task=$1 TIMEFORMAT='%U %S'
  shift
  [ -e "$task.cpu" ] && return
  { time "$@" 2>"$task.log"; } 2>"$task.part"
  mv "$task.part" "$task.cpu"
}

# -mact 0.001 is the most accurate of 0.001, 0.1 (the paper's) and the default.
align() {
  local from=$data/alignments
  [[ $1 == *-single ]] && from=single
  tail -n +2 "$data/pairs/${1%-single}.tsv" | while read -r target template _; do
    hhalign "${common[@]}" -mact 0.001 -i "$from/$target.a3m" -t "$from/$template.a3m" -o "$1.pair"
    cat "$1.pair"
  done >"$1.hhr"
}

strip_homologues() {
  mkdir -p single
  tail -qn +2 "$data"/pairs/test-*.tsv | cut -f1,2 | tr '\t' '\n' | sort -u | while read -r name; do
    awk '/^>/ && n++ { exit } 1' "$data/alignments/$name.a3m" >"single/$name.a3m"
  done
}

# hhmake has its defaults. With -nocontxt it is quicker, but adds pseudocounts that change the hits.
build_library() {
  mkdir -p a3m hhm
  while read -r name; do
    cp "$data/alignments/$name.a3m" "a3m/$name"
    hhmake "${common[@]}" -i "a3m/$name" -o "hhm/$name"
  done <"$data/search/library.txt"
  rm -f library_*
  ffindex_build -s library_a3m.ff{data,index} a3m
  ffindex_build -s library_hhm.ff{data,index} hhm
  # hhsearch has no prefilter, and takes only the list of templates from this file.
  ln -s library_hhm.ffdata library_cs219.ffdata
  ln -s library_hhm.ffindex library_cs219.ffindex
  rm -r a3m hhm
}

case $step in
align)
  once single strip_homologues
  for list; do once "$list" align "$list"; done
  ;;
search | deeper)
  once library build_library
  [ "$step" = search ] || common+=(-z 200 -b 200)
  mkdir -p "$step"
  for target; do
    once "$step/$target" hhsearch "${common[@]}" -cpu 1 -d library -i "$data/alignments/$target.a3m" -o "$step/$target.hhr"
  done
  ;;
*) echo "unknown step $step" >&2 && exit 2 ;;
esac
