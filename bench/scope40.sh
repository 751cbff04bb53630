# Sourced after lib.sh by the benchmarks that use the SCOPe domains.
scope=$data/scope40
peer=$(dirname "$work")/hhsuite

# load COLLECTION NAMES_FILE ingests those domains with their alignments.
load() {
  credence ingest structures "$scope/structures" --into "$1" --only "$2" --quiet
  credence ingest profiles "$scope/alignments" --into "$1" --only "$2" --quiet
}

# load_labels ingests each domain's fold group and superfamily.
load_labels() {
  awk -F'\t' -v OFS='\t' 'NR == 1 { print "name", "fold", "superfamily"; next }
                          { sub(/\.[0-9]+$/, "", $2); print $1, $3, $2 }' "$scope/domains.tsv" >labels.tsv
  credence ingest table labels labels.tsv --quiet
}

# search_each LIBRARY [RUNNER...] times one command from a FASTA file to hits and a model, for each of the first $TARGETS (40) targets.
search_each() {
  rm -rf out && mkdir -m a=rwx out
  head -n "${TARGETS:-40}" "$scope/search/targets.txt" | while read -r target; do
    head -n 2 "$scope/alignments/$target.a3m" >target.fasta
    measure search "${@:2}" credence search target.fasta --library "$1" -o "out/$target.tsv" -o "out/$target.pdb" 2>/dev/null
    echo "$(cpu search) $(memory search) $(($(tail -n 1 target.fasta | wc -c) - 1))"
  done | sort -n >costs.txt
  echo "file: $(megabytes "$1") MB"
  awk '{ cost[NR] = $1 " CPU s, " $2 " MB, " $3 " residues"; sum += $1; if ($2 > most) most = $2 }
       END { printf "mean %.2f CPU s; at most %d MB\nmedian: %s\nslowest: %s\n", sum / NR, most, cost[int((NR + 1) / 2)], cost[NR] }' costs.txt
}

# peer_cpu FILE... prints the CPU seconds that hhsuite.sh kept in the files.
peer_cpu() { cat "$@" | awk '{ s += $1 + $2 } END { print s }'; }

heading() { printf '\n== %s\n' "$*"; }
