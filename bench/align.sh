#!/usr/bin/env bash
# Measures `credence align` and `credence score` beside MUSCLE 5 and MAFFT, on the test families.
#
#   bench/align.sh [peers] [accuracy] [confidence] [structures] [scale]     all of them by default
#
# The peers take about 25 CPU minutes, once; the rest about 12. All runs use one core but those of `scale`.
source "$(dirname "$0")/lib.sh"
families=$data/families
go build -C "$repo" -o "$work/bin/families" ./bench/families

# The peers of each set. MUSCLE would take hours on the sets that lack it.
declare -A peers=(
  [sabre]="muscle linsi" [homstrad]="muscle linsi" [balibase]=linsi [prefab]=mafft
  [balifam100]="mafft muscle" [balifam1000]=mafft [balifam10000]=mafft
)
sets=${SETS:-sabre homstrad balibase prefab balifam100 balifam1000 balifam10000}

for set in "${!peers[@]}"; do
  mkdir -p "in/$set"
  awk -v set="$set" '$1 == set && $3 == "test" && (set != "prefab" || n++ % 4 == 0) { print $2 }' "$families/splits.tsv" |
    while read -r family; do [ -e "in/$set/$family.fasta" ] || cp "$families/$set/in/$family.fasta" "in/$set"; done
done

# peer PEER SET aligns each family that is not done yet.
peer() {
  local in out
  mkdir -p "$1/$2"
  for in in "in/$2"/*.fasta; do
    out=$1/$2/$(basename "$in")
    [ -s "$out" ] && continue
    local timed=(/usr/bin/time -o "$out.time" -f '%U %S')
    case $1 in
    muscle) "${timed[@]}" muscle -align "$in" -output "$out.part" -threads 1 -quiet ;;
    linsi) "${timed[@]}" mafft --quiet --anysymbol --localpair --maxiterate 1000 "$in" >"$out.part" ;;
    mafft) "${timed[@]}" mafft --quiet --anysymbol --auto "$in" >"$out.part" ;;
    esac
    mv "$out.part" "$out"
  done
}

peers() {
  for set in $sets; do
    for name in ${peers[$set]}; do peer "$name" "$set"; done
  done
}

accuracy() {
  for set in $sets; do
    rm -rf "credence/$set"
    mkdir -p credence
    measure "align-$set" credence align -q --jobs 1 "in/$set" --dir "credence/$set"
    for name in ${peers[$set]}; do
      cat "$name/$set"/*.time | awk -v name="$name-$set" '{ sum += $1 + $2 } END { printf "%-28s %8.2f CPU s\n", name, sum }'
    done
    families accuracy "$families/$set/ref" "credence/$set" $(printf "%s/$set " ${peers[$set]})
  done
}

confidence() {
  for folder in {linsi,muscle,credence}/{homstrad,sabre} {linsi,credence}/balibase {mafft,credence}/balifam1000; do
    families confidence "$families/${folder#*/}/ref" "$folder"
  done
  for folder in linsi/{homstrad,sabre} mafft/balifam100; do
    rm -rf scored
    measure "score-${folder#*/}" credence score -q --jobs 1 "$folder"/*.fasta --dir scored
  done
  # The strangers are of different training folds, and in no training pair.
  awk -F'\t' 'NR == FNR { paired[$1]; paired[$2]; next } $4 == "train" && !($1 in paired) && !seen[$3]++ { print $1 }' \
    "$data/scope40/pairs/train.tsv" "$data/scope40/domains.tsv" |
    while read -r domain; do awk '/^>/ && n++ { exit } 1' "$data/scope40/alignments/$domain.a3m"; done >strangers.fasta
  for set in homstrad balifam100; do families strangers "in/$set" strangers.fasta; done
}

# structures takes the HOMSTRAD families that come with superposed coordinates.
structures() {
  rm -f credence.db*
  for in in in/homstrad/*.fasta; do
    family=$(basename "$in" .fasta)
    [ ! -e "$data/homstrad/$family/$family-sup.pdb" ] || echo "$data/homstrad/$family"
  done | xargs credence ingest homstrad -q
  credence compute align -q
  credence compute align -q --structures
  credence compute structure -q
  credence query benchmark --method learned,learned:structures,structure
}

# first N LENGTH FILE prints the first N sequences of a file, each cut to LENGTH residues.
first() {
  awk -v n="$1" -v most="$2" '/^>/ { if (++k > n) exit; print; left = most; next } left > 0 { print substr($0, 1, left); left -= length }' "$3"
}

scale() {
  rm -rf scale
  mkdir -p scale/batch
  for n in 100 1000 10000; do
    first $n 200 in/balifam10000/PF13393.fasta >scale/$n.fasta
    measure "align-$n" credence align -q --jobs 2 scale/$n.fasta -o scale/$n.aligned.fasta
  done
  measure score-10000 credence score -q --jobs 2 scale/10000.aligned.fasta -o scale/scored.fasta
  made=0
  for family in $(awk '$1 == "prefab" && $3 == "test" { print $2 }' "$families/splits.tsv"); do
    if [ $made -lt 200 ] && [ "$(grep -c '>' "$families/prefab/in/$family.fasta")" -ge 30 ]; then
      first 30 10000 "$families/prefab/in/$family.fasta" >"scale/batch/$family.fasta"
      made=$((made + 1))
    fi
  done
  measure align-200-of-30 credence align -q --jobs 2 scale/batch --dir scale/aligned
}

for step in ${@:-peers accuracy confidence structures scale}; do $step; done
