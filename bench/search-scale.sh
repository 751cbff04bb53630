#!/usr/bin/env bash
# Time and memory of a search as the library grows to 60,000 templates: ten
# copies of the 6,000, each moved a little so that no two have the same content.
# It needs 6 GB of disk.
source "$(dirname "$0")/lib.sh"
source "$repo/bench/scope40.sh"

rm -f credence.db*
head -n 3 "$scope/search/targets.txt" >targets.txt
for copy in {1..10}; do
  mkdir -p copies
  sed "s|.*|$scope/structures/&.pdb|" "$scope/search/library.txt" | xargs awk -v copy="$copy" '
    FNR == 1 { close(out); out = FILENAME; sub(/.*\//, "copies/" copy "-", out) }
    /^ATOM/ { printf "%s%8.3f%s\n", substr($0, 1, 30), substr($0, 31, 8) + copy, substr($0, 39) >out }'
  credence ingest structures copies --into library --quiet
  rm -r copies
  case $copy in 1 | 5 | 10)
    # The first run encodes the new templates. Its scores go, so that the second computes them all.
    load targets targets.txt
    measure "encode-$((copy * 6000))" credence compute search --targets targets --templates library --quiet
    credence remove request search --yes 2>/dev/null
    measure "3-targets-$((copy * 6000))" credence compute search --targets targets --templates library --quiet
    ;;
  esac
done
echo "file: $(megabytes credence.db) MB"
