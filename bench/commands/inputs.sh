# The inputs of commands.sh, in in/small and in/large under the same names. NAME.about describes each for the table.
# Where the data sets leave a choice, they are ones that no other benchmark times.
families=$data/families
scope=$data/scope40

about() { echo "$2" >"$1.about"; }
count() { ls "$1" | wc -l; }

# sized NAME describes NAME.fasta as sequences × mean length.
sized() { about "$1" "$(seqkit stats -T "$1.fasta" | awk 'NR == 2 { printf "%d × %.0f", $4, $7 }')"; }

# untested SET N prints the first N families of a set that are not in its test split.
untested() { awk -v set="$1" -v n="$2" '$1 == set && $3 != "test" && n-- > 0 { print $2 }' "$families/splits.tsv"; }

# pick_family NAME SET FAMILY makes NAME.fasta, and MAFFT's alignment of it in NAME.afa.
pick_family() {
  seqkit seq -i "$families/$2/in/$3.fasta" >"$1.fasta"
  mafft --quiet --anysymbol --retree 1 "$1.fasta" >"$1.afa"
  sized "$1"
}

# pick_study EVERY SABRE packs every EVERYth HOMSTRAD family of at most 12 members, and takes so many from SABRE.
pick_study() {
  mkdir sabre sabre-references mafft members
  for name in $(ls "$data/homstrad"); do
    [ ! -e "$data/homstrad/$name/$name-sup.pdb" ] || (($(grep -c '^>' "$data/homstrad/$name/$name.ali") > 12)) || echo "$name"
  done | awk -v every="$1" 'NR % every == 0' >homstrad.txt
  tar -czf homstrad.tar.gz -C "$data/homstrad" -T homstrad.txt
  while read -r name; do
    cp "$families/homstrad/in/$name.fasta" members
    cp "$data/aligners/mafft/$name.fasta" mafft
  done <homstrad.txt
  for name in $(untested sabre "$2"); do
    cp "$families/sabre/in/$name.fasta" sabre
    cp "$families/sabre/ref/$name.fasta" sabre-references
  done
  cp sabre/* members
  about homstrad "$(count mafft) HOMSTRAD families"
  about sabre "$2 SABRE families"
  about study "$(count members) families"
}

# pick_pairs N takes N of PREFAB's reference alignments, each of two proteins.
pick_pairs() {
  mkdir prefab
  for name in $(untested prefab "$1"); do cp "$families/prefab/ref/$name.fasta" prefab; done
  about prefab "$1 PREFAB pairs"
}

# pick_chains N takes N all-atom chains of HOMSTRAD, with the two records and the chain id that mkdssp insists on.
pick_chains() {
  mkdir chains
  for file in $(ls "$data"/homstrad/*/*.atm | awk -v n="$1" 'NR % 7 == 0 && n-- > 0'); do
    printf 'HEADER    PROTEIN\nCRYST1    1.000    1.000    1.000  90.00  90.00  90.00 P 1           1\n' |
      cat - <(sed -n 's/^\(ATOM.\{17\}\)./\1A/p' "$file") >"chains/$(basename "$file" .atm).pdb"
  done
  about chains "$(count chains) all-atom chains"
}

# pick_domains PAIRS TEMPLATES TARGETS takes validation pairs and their domains, then others that the search benchmark lacks.
pick_domains() {
  mkdir structures profiles targets predicted
  head -n $(($1 + 1)) "$scope/pairs/valid.tsv" >pairs.tsv
  { tail -n +2 pairs.tsv | cut -f1,2 | tr '\t' '\n' && tail -n +2 "$scope/domains.tsv" | cut -f1 | grep -vFf "$scope/search/library.txt"; } |
    awk -v n="$2" '!seen[$1]++ && n-- > 0' >domains.txt
  while read -r name; do
    cp "$scope/structures/$name.pdb" structures
    cp "$scope/alignments/$name.a3m" profiles
  done <domains.txt
  tail -n +2 "$scope/domains.tsv" | cut -f1 | grep -vFf <(cat domains.txt "$scope/search/library.txt") | tail -n "$3" | while read -r name; do
    cp "$scope/alignments/$name.a3m" targets
    awk '/^ATOM/ { printf "%-54s  1.00 90.00\n", $0 }' "$scope/structures/$name.pdb" >"predicted/$name.pdb"
  done
  about pairs "$1 pairs"
  about domains "$2 domains"
  about targets "$3 targets"
  about search "$3 targets, $2 templates"
}

small_inputs() {
  pick_family family balibase BB11006
  pick_family deep balifam100 PF00078
  pick_family sampled balibase BB12006
  pick_family trimmed balibase BB11006
  pick_study 30 6
  pick_pairs 5
  pick_chains 2
  pick_domains 20 60 2
  head -n 201 "$scope/domains.tsv" >table.tsv
  about table "200 rows"
}

large_inputs() {
  pick_family family balifam1000 PF00139
  pick_family deep balifam10000 PF00078
  pick_family sampled balibase BB11019
  pick_family trimmed balibase BB30006
  pick_study 2 150
  pick_pairs 1000
  pick_chains 40
  pick_domains 150 1000 20
  awk -v OFS='\t' 'BEGIN { print "name", "i", "residue", "x", "y", "z" }
    /^ATOM/ { name = FILENAME; gsub(/.*\/|\.pdb/, "", name); print name, substr($0, 23, 4) + 0, $4, substr($0, 31, 8) + 0, substr($0, 39, 8) + 0, substr($0, 47, 8) + 0 }' \
    structures/*.pdb >table.tsv
  about table "$(($(wc -l <table.tsv) - 1)) rows"
}

# make_inputs makes them anew when this file has changed.
make_inputs() {
  cmp -s "$repo/bench/commands/inputs.sh" in/made-by && return
  rm -rf in results/*/* peers/*
  for size in small large; do
    mkdir -p in/$size
    (
      cd in/$size
      ${size}_inputs
      seqkit head -n $(($(grep -c ">" family.afa) - 3)) family.afa >first.afa
      seqkit range -r -3:-1 family.fasta >last.fasta
      about none "none"
    )
  done
  cp "$repo/bench/commands/inputs.sh" in/made-by
}
