#!/usr/bin/env bash
# Loads every structure and profile of scope40, and then its training pairs.
source "$(dirname "$0")/lib.sh"

rm -f credence.db
measure structures credence ingest structures "$data/scope40/structures" --into scope40
measure profiles credence ingest profiles "$data/scope40/alignments" --into scope40
echo "structures and profiles: $(calc "$(cpu structures) + $(cpu profiles)") CPU s, $(megabytes credence.db) MB on disk"
measure pairs credence ingest pairs "$data/scope40/pairs/train.tsv" --into train --from scope40
echo "with the pairs: $(megabytes credence.db) MB on disk"
