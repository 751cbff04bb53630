#!/usr/bin/env bash
# E-values, probabilities, domains and expected model quality, on the first 200 test targets
# against the 6,000 templates. Arguments name the steps to run; a step that is run again goes on where it stopped.
source "$(dirname "$0")/lib.sh"
source "$repo/bench/scope40.sh"
go build -C "$repo" -o "$work/bin/significance" ./bench/significance

# search COLLECTION LIBRARY [FLAG...] searches, under the collection's name.
search() { measure "$1" credence compute search --targets "$1" --library "$2" --name "$1-hits" --quiet "${@:3}"; }

# grade PATTERN... grades the hits of the searches whose names match each.
grade() { significance report "$scope/domains.tsv" credence.db "$@"; }

# load_joined COLLECTION FILE... loads joined chains.
load_joined() {
  local chains=("${@:2}")
  credence ingest structures "${chains[@]}" --into "$1" --quiet
  credence ingest profiles "${chains[@]/%.pdb/.a3m}" --into "$1" --quiet
}

step_library() {
  CREDENCE_DB=library.db load library "$scope/search/library.txt"
  credence compute library --templates library --db library.db --quiet
}

step_targets() {
  head -n 200 "$scope/search/targets.txt" >targets.txt
  load profiles targets.txt
  significance targets credence.db targets.txt made
}

step_profiles() {
  search profiles library.db
  grade profiles-hits
}

step_bare() {
  credence ingest structures "$scope/structures" --into bare --only targets.txt --quiet
  search bare library.db
  grade bare-hits
}

step_decoys() {
  credence ingest sequences made/decoys.fasta --into decoys --quiet
  search decoys library.db
  grade decoys-hits
}

# Each target's least similar homologue of 50% identity over 100 residues must find that target.
step_homologues() {
  credence ingest profiles made/homologues --into homologues --quiet
  credence ingest sequences made/homologues.fasta --into bare-homologues --quiet
  search homologues library.db
  search bare-homologues library.db
  credence query "
    SELECT s.search, count(*) AS queries, sum(e_value < 1e-10) AS under_1e_10, max(e_value) AS worst, avg(identity) AS identity
    FROM searched_targets s LEFT JOIN hits h ON (h.search, h.target) = (s.search, s.target) AND h.target = h.template || '-homologue'
    WHERE s.search LIKE '%homologues-hits' GROUP BY 1"
}

# The library has each joined domain itself, which is left out by its identity.
step_joined() {
  load_joined joined made/joined/*.pdb
  search joined library.db --max-identity 0.9
  grade joined-hits
  significance domains "$scope/domains.tsv" credence.db profiles-hits joined-hits
}

# Each 18 targets, and the 6 chains joined from them, against the library without any of their superfamilies.
step_remote() {
  local chains=(made/joined/*.pdb) k part
  for ((k = 0; 18 * k < 200; k++)); do
    sed -n "$((18 * k + 1)),+17p" targets.txt >remote.txt
    cp library.db "thinned-$k.db"
    awk -F'\t' '{ sub(/\.[0-9]+$/, "", $2) } FILENAME == ARGV[1] { target[$1]; next } FILENAME == ARGV[2] { listed[$1]; next }
                $1 in target { gone[$2] } $1 in listed { superfamily[$1] = $2 }
                END { for (name in superfamily) if (superfamily[name] in gone) print name }' \
      remote.txt "$scope/search/library.txt" "$scope/domains.tsv" | xargs credence remove protein library --yes --db "thinned-$k.db" >removed.log 2>&1
    credence compute --db "thinned-$k.db" --quiet
    load "remote-$k" remote.txt
    load_joined "remote-joined-$k" "${chains[@]:6*k:6}"
    for part in remote remote-joined; do search "$part-$k" "thinned-$k.db" 2>/dev/null; done
    rm "thinned-$k.db"
  done
  grade 'remote-[0-9]*' 'remote-joined-*'
}

# Every sixtieth template.
step_small() {
  awk 'NR % 60 == 0' "$scope/search/library.txt" >small.txt
  CREDENCE_DB=small.db load small small.txt
  credence compute library --templates small --db small.db --quiet
  load small targets.txt
  search small small.db
  grade small-hits
}

steps=("$@")
[[ $# -gt 0 ]] || steps=(library targets profiles bare decoys homologues joined remote small)
for step in "${steps[@]}"; do
  heading "$step"
  "step_$step"
done
