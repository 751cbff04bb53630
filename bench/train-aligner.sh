#!/usr/bin/env bash
# Trains the built-in model of the learned aligner. Takes about 40 CPU minutes.
# To ship the result, copy builtin.weights to internal/learned/.
source "$(dirname "$0")/lib.sh"
scope=$data/scope40

if [ ! -e loaded ]; then
  for split in train valid; do
    awk -F'\t' -v want=$split '$4 == want { print $1 }' "$scope/domains.tsv" >$split.txt
    credence ingest structures "$scope/structures" --only $split.txt --into $split-proteins
    credence ingest profiles "$scope/alignments" --only $split.txt --into $split-proteins
  done
  # The given pairs are mostly remote, so each domain is also paired with the two before it in its SCOPe family.
  awk -F'\t' -v OFS='\t' 'NR == FNR { given[$1, $2]; given[$2, $1]; print $1, $2, $7; next }
    $4 == "train" {
      for (k = n[$2] - 2; k < n[$2]; k++) if (k >= 0 && !(($1, member[$2, k]) in given)) print $1, member[$2, k], ""
      member[$2, n[$2]++] = $1
    }' "$scope/pairs/train.tsv" "$scope/domains.tsv" >train.tsv
  credence ingest pairs train.tsv --into train --from train-proteins
  credence ingest pairs "$scope/pairs/valid.tsv" --into valid --from valid-proteins
  credence ingest table domains "$scope/domains.tsv"
  # Training reads only references, and those of the larger balifam sets are balifam100's.
  # Calibration aligns whole families.
  mkdir -p train valid references
  awk '$3 == "train" && $1 !~ /^balifam1000/ || $3 == "valid" && $1 != "balifam10000"' "$data/families/splits.tsv" |
    while read -r set family split; do
      name=$split.$set.$family.fasta
      if [ "$split" = train ]; then
        cp "$data/families/$set/ref/$family.fasta" "train/$name"
      else
        cp "$data/families/$set/in/$family.fasta" "valid/$name"
        cp "$data/families/$set/ref/$family.fasta" "references/$name"
      fi
    done
  credence ingest families train
  credence ingest families valid --reference references
  touch loaded
fi

measure builtin credence train --aligner --pairs train --proteins train-proteins --valid-pairs valid \
  --groups domains.fold_group --families 'train.*' --valid-families 'valid.*' -o builtin.weights --replace >builtin.tsv
cmp -s builtin.weights "$repo/internal/learned/builtin.weights" ||
  echo "builtin.weights differs from the shipped file, as it does on another kind of CPU" >&2
