#!/usr/bin/env bash
# Samples every HOMSTRAD family of 3 to 10 members on one core. Each argument is a
# limit on steps, to which the runs that have not yet converged are extended.
# Needs Debian's sqlite3 and time.
source "$(dirname "$0")/lib.sh"

rm -f credence.db*
mapfile -t folders < <(grep -c '^>P1' "$data"/homstrad/*/*.ali | awk -F: '$NF >= 3 && $NF <= 10 { sub("/[^/]*$", ""); print }')
credence ingest homstrad "${folders[@]}"

for steps in "${@:-100000}"; do
  left=$(sqlite3 credence.db "SELECT group_concat(family) FROM families WHERE family NOT IN (SELECT family FROM mcmc_runs WHERE converged)")
  [ -z "$left" ] && break
  measure "up-to-$steps" credence compute mcmc --family "$left" --max-steps "$steps" --jobs 1 2> >(grep -v ': not converged\|: going on' >&2)
  sqlite3 -column -header credence.db "
    SELECT iif(identity < 0.3, 'under 30%', '30% or more') AS identity, count(*) AS families, sum(converged) AS converged,
           sum(disagreement <= 0.03) AS agreed, round(avg(disagreement), 3) AS mean_disagreement
    FROM mcmc_runs JOIN families USING (family) GROUP BY 1"
  credence query accuracy
  credence query accuracy --param unconverged=true
done
echo "file: $(megabytes credence.db) MB"
