#!/usr/bin/env bash
# The cost of a step against family size and length. Needs Debian's sqlite3 and time.
source "$(dirname "$0")/lib.sh"
go build -C "$repo" -o "$work/bin" ./bench/sweep

rm -f credence.db*
credence ingest homstrad "$data"/homstrad/{glob,sh2,parv,cys,subt,ltn,annexin,xia,Haloperoxidase,ghf22,msb}

for members in 2 3 5 10 20 41; do
  sqlite3 credence.db "SELECT '>' || name || char(10) || sequence FROM proteins
                       WHERE collection = 'glob' ORDER BY name LIMIT $members" >"glob-$members.fasta"
done

# Long proteins are made by joining the first five members of several families end to end.
for families in 1 2 5 10; do
  sqlite3 credence.db "SELECT '>joined' || position || char(10) || group_concat(sequence, '') FROM (
                         SELECT position, sequence FROM proteins
                         WHERE position <= 5 AND collection IN (SELECT family FROM families WHERE family <> 'glob' ORDER BY mean_length LIMIT $families)
                         ORDER BY position, collection)
                       GROUP BY position" >"joined-$families.fasta"
done
sweep glob-{2,3,5,10,20,41}.fasta joined-{1,2,5,10}.fasta

# The two largest as whole runs, for their memory.
credence ingest family joined joined-10.fasta
measure glob credence compute mcmc --family glob --max-steps 1000 "$@"
measure joined credence compute mcmc --family joined --max-steps 1000 "$@"
credence query convergence
