#!/usr/bin/env bash
# One command from a FASTA file to hits and a model, in a read-only library of 6,000
# templates, for each of the first $TARGETS (40) targets. Root runs them as nobody.
source "$(dirname "$0")/lib.sh"
source "$repo/bench/scope40.sh"

mkdir -p shared
[ -e shared/lib.db ] || ( # delete it after a change of the weights
  export CREDENCE_DB=shared/lib.db
  load library "$scope/search/library.txt"
  measure library credence compute library --templates library
)
chmod a=rX shared/lib.db shared
as_user=()
((EUID != 0)) || as_user=(setpriv --reuid 65534 --regid 65534 --clear-groups)

search_each shared/lib.db "${as_user[@]}"
