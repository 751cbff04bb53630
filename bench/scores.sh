#!/usr/bin/env bash
# SP, TC and precision of Kalign's alignments of BAliBASE and SABRE, against a plain implementation
# and T-Coffee's aln_compare; and BAliBASE's own MSF and XML references against their FASTA copies.
# Needs Debian's kalign and t-coffee.
#
#   bench/scores.sh [SET...]     balibase and sabre by default
source "$(dirname "$0")/lib.sh"
(($#)) || set -- sabre balibase

scores() { credence query --db "$1" --format tsv "SELECT family, sp, tc, precision FROM msa_scores WHERE method = 'kalign' ORDER BY 1"; }

for set; do
  mkdir -p "$set"
  for file in "$data/families/$set/in"/*.fasta; do
    [ -s "$set/${file##*/}" ] || kalign -i "$file" -o "$set/${file##*/}" --nthreads 1 >/dev/null </dev/null
  done
  rm -f "$set.db"
  credence ingest families "$data/families/$set/in" --reference "$data/families/$set/ref" --db "$set.db" --quiet
  credence ingest alignments "$set" --method kalign --db "$set.db" --quiet
  scores "$set.db" >"$set.tsv"
  python3 "$repo/bench/scores.py" "$set.tsv" "$data/families/$set/ref" "$set"
done

[ -f balibase.tsv ] || exit 0
native=$data/families/balibase/native
for format in xml msf; do
  rm -f "$format.db"
  for file in "$native"/*."$format"; do
    family=$(basename "$file" ".$format")
    [ -f "balibase/$family.fasta" ] || continue
    credence ingest families "$data/families/balibase/in/$family.fasta" --reference "$file" --db "$format.db" --quiet
    credence ingest alignments "balibase/$family.fasta" --method kalign --db "$format.db" --quiet
  done
  scores "$format.db" >"$format.tsv"
  echo "$format: $(grep -cFxf balibase.tsv <(tail -n +2 "$format.tsv")) of $(($(wc -l <"$format.tsv") - 1)) families have exactly the scores of their FASTA reference"
done
