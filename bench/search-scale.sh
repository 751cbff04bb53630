#!/usr/bin/env bash
# Time and memory of `credence search` in a library of $TEMPLATES (200,000), for each of the first $TARGETS (40)
# targets. The library is the 6,000 and varied copies of them, without profiles: each loses up to a tenth at
# either end, has a quarter of its residues replaced, and is shaken by up to 0.5 Å. Needs 14 GB of disk.
source "$(dirname "$0")/lib.sh"
source "$repo/bench/scope40.sh"

# vary COPY N writes that copy of the first N templates to copies/.
vary() {
  rm -rf copies && mkdir copies
  head -n "$2" "$scope/search/library.txt" | awk -v copy="$1" -v from="$scope/structures/" '
    BEGIN { srand(copy); split("ALA ARG ASN ASP CYS GLN GLU GLY HIS ILE LEU LYS MET PHE PRO SER THR TRP TYR VAL", aa) }
    function shaken(at) { return substr(atom[k], at, 8) + (rand() - 0.5) * 0.58 }
    { n = 0; file = from $1 ".pdb"; out = "copies/" $1 "-" copy ".pdb"
      while ((getline line <file) > 0) if (line ~ /^ATOM/) atom[++n] = line
      last = n - int(rand() * n / 10)
      for (k = 1 + int(rand() * n / 10); k <= last; k++)
        printf "%s%s%s%8.3f%8.3f%8.3f\n", substr(atom[k], 1, 17), (rand() < 0.25 ? aa[1 + int(rand() * 20)] : substr(atom[k], 18, 3)),
          substr(atom[k], 21, 10), shaken(31), shaken(39), shaken(47) >out
      close(file); close(out) }'
}

[ -e lib.db ] || (
  export CREDENCE_DB=growing.db
  rm -f growing.db*
  load library "$scope/search/library.txt"
  for ((copy = 1, left = ${TEMPLATES:-200000} - 6000; left > 0; copy++, left -= 6000)); do
    vary $copy $left
    credence ingest structures copies --into library --quiet
  done
  measure library credence compute library --templates library
  mv growing.db lib.db
)
search_each lib.db
