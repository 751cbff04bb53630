#!/usr/bin/env bash
# Loads each sequence, alignment and profile file of a sample from other projects' test suites.
source "$(dirname "$0")/lib.sh"

rm -f credence.db
for file in "$data"/formats/*/*.{fasta,a2m,a3m,aln,sth,ali,seed.txt,hhm,pssm,ss2}; do
  credence ingest profiles "$file" --into "$(basename "$file")" --quiet || true
done
credence query "SELECT collection AS file, kind, length(sequence) AS residues, homologues FROM profiles ORDER BY 1"
