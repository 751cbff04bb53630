#!/usr/bin/env bash
# How soon two chains agree, beside BAli-Phy. Each of its chains gets 120 CPU
# seconds. Needs Debian's bali-phy, sqlite3 and time.
source "$(dirname "$0")/lib.sh"

rm -f credence.db*
credence ingest homstrad "$data"/homstrad/{sh2,subt}

# baliphy FAMILY CHAIN runs until the limit on CPU time ends it.
baliphy() {
  local name=baliphy-$1-$2
  [ -s "$name.cost" ] && report "$name" && return
  rm -rf "$name-1"
  measure "$name" bash -c "(ulimit -t 120; exec bali-phy $1.fasta -A Amino-Acids -S pam --set alignment-extra-subsample=1 \
    --seed $2 --name $name) >$name.log 2>&1 || true"
}

for family in sh2 subt; do
  sqlite3 credence.db "SELECT '>' || name || char(10) || sequence FROM proteins WHERE collection = '$family'" >"$family.fasta"
  baliphy "$family" 1
  baliphy "$family" 2
done
