#!/usr/bin/env bash
# How soon two chains agree, beside BAli-Phy. Each of its chains gets 120 CPU
# seconds. Needs Debian's bali-phy, sqlite3 and time.
source "$(dirname "$0")/lib.sh"
go build -C "$repo" -o "$work/bin" ./bench/disagreement

rm -f credence.db*
credence ingest homstrad "$data"/homstrad/{sh2,subt}
cp credence.db empty.db

# baliphy FAMILY CHAIN runs until the limit on CPU time ends it.
baliphy() {
  local name=baliphy-$1-$2
  [ -s "$name.cost" ] && report "$name" && return
  rm -rf "$name-1"
  measure "$name" bash -c "(ulimit -t 120; exec bali-phy $1.fasta -A Amino-Acids -S pam --set alignment-extra-subsample=1 \
    --seed $2 --name $name) >$name.log 2>&1 || true"
}

# ours FAMILY SEED TARGET prints the CPU seconds a chain of the shortest run that disagrees by no
# more than the target. Each run starts from nothing, and its time includes storing the results.
ours() {
  for steps in 50 100 200 400 800 1600 3200 6400 12800 25600; do
    cp empty.db run.db
    measure run credence compute mcmc --db run.db --family "$1" --seed "$2" --steps "$steps" --jobs 1 2>/dev/null
    if [ "$(sqlite3 run.db "SELECT disagreement <= $3 FROM mcmc_runs")" = 1 ]; then
      echo "$(calc "$(cpu run) / 2") CPU s a chain: seed $2 reaches $(sqlite3 run.db 'SELECT round(disagreement, 4) FROM mcmc_runs') in $steps steps"
      return
    fi
  done
  echo "999 CPU s a chain: seed $2 does not reach it"
}

# The lower of BAli-Phy's disagreement here and in an earlier run with other seeds is the one to reach.
declare -A earlier=([sh2]=0.037 [subt]=0.084)
for family in sh2 subt; do
  sqlite3 credence.db "SELECT '>' || name || char(10) || sequence FROM proteins WHERE collection = '$family'" >"$family.fasta"
  baliphy "$family" 1
  baliphy "$family" 2
  theirs=$(disagreement -burn-in 0.25 baliphy-"$family"-[12]-1/C1.P1.fastas)
  target=$(printf '%s\n' "$theirs" "${earlier[$family]}" | sort -g | head -n 1)
  echo "$family: BAli-Phy reaches $theirs; the target is $target, and the middle line is the median"
  for seed in 1 2 3; do ours "$family" "$seed" "$target"; done | sort -g
done
