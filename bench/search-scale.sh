#!/usr/bin/env bash
# Time and memory of a search as the library grows to 60,000 templates. It copies
# the 6,000 that search.sh has encoded under new names, and each copy is then
# loaded and scored like any other template. Needs Debian's sqlite3, and 5 GB of disk.
source "$(dirname "$0")/lib.sh"
source "$repo/bench/scope40.sh"

rm -f credence.db*
cp ../search/encoded.db credence.db
head -n 4 "$scope/search/targets.txt" >targets.txt
load targets targets.txt
for copy in {1..10}; do
  ((copy == 1)) || sqlite3 credence.db "
    PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;
    CREATE TEMP TABLE copy AS
      SELECT id AS old, id + $copy * 1000000 AS new FROM protein
      WHERE id < 1000000 AND collection_id = (SELECT id FROM collection WHERE name = 'library');
    INSERT INTO protein SELECT new, collection_id, name || '-$copy', position, description, length, chain, superposed, hash, sequence, states
      FROM copy JOIN protein ON id = old;
    INSERT INTO structure SELECT new, atoms FROM copy JOIN structure ON protein_id = old;
    INSERT INTO profile SELECT new, kind, homologues, hash, sequence, content FROM copy JOIN profile ON protein_id = old;
    INSERT INTO template_encoding SELECT new, model, basis, sketch, encoding FROM copy JOIN template_encoding ON protein_id = old" >/dev/null
  case $copy in 1 | 5 | 10)
    credence remove request search --yes 2>/dev/null
    measure "4-targets-$((copy * 6000))" credence compute search --targets targets --templates library --quiet
    ;;
  esac
done
echo "file: $(megabytes credence.db) MB"
rm credence.db
