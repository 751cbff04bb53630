#!/usr/bin/env bash
# Samples every HOMSTRAD family of 3 to 10 members on one core with the default settings, fits
# the calibration maps, and samples every tenth family again with another seed.
# Needs Debian's sqlite3 and time.
source "$(dirname "$0")/lib.sh"
go build -C "$repo" -o "$work/bin" ./bench/disagreement

rm -f credence.db* again.db*
mapfile -t folders < <(grep -c '^>P1' "$data"/homstrad/*/*.ali | awk -F: '$NF >= 3 && $NF <= 10 { sub("/[^/]*$", ""); print }')
credence ingest homstrad "${folders[@]}"
cp credence.db again.db

measure sampling credence compute mcmc --all --jobs 1
echo "file: $(megabytes credence.db) MB"
sqlite3 -column -header credence.db "
  SELECT iif(identity < 0.3, 'under 30%', '30% or more') AS identity, count(*) AS families, sum(converged) AS converged,
         sum(converged AND tree_converged) AS tree_too, sum(steps <= 1000) AS within_1000, sum(steps <= 10000) AS within_10000
  FROM mcmc_runs JOIN families USING (family) GROUP BY 1"
credence query accuracy
credence query accuracy --param unconverged=true
credence compute recalibration
credence query recalibration

tenth=$(sqlite3 credence.db "
  SELECT family FROM (SELECT family, row_number() OVER (ORDER BY family) AS n FROM mcmc_runs WHERE converged) WHERE n % 10 = 0")
measure seed-2 credence compute mcmc --family "${tenth//$'\n'/,}" --seed 2 --jobs 1 --db again.db
for family in $tenth; do
  echo "$(disagreement <(credence export samples --family "$family") <(credence export samples --family "$family" --db again.db)) $family"
done | sort -rn >seeds.txt
echo "the seeds disagree most on: $(head -n 3 seeds.txt | paste -s -d,), of $(wc -l <seeds.txt) families"
