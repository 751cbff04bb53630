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

# peer_cpu FILE... prints the CPU seconds that hhsuite.sh kept in the files.
peer_cpu() { cat "$@" | awk '{ s += $1 + $2 } END { print s }'; }

heading() { printf '\n== %s\n' "$*"; }
