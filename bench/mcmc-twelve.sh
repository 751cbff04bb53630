#!/usr/bin/env bash
# The twelve families of Miklós et al. (2008), sampled with two seeds. Arguments
# go to `credence compute mcmc`. Needs Debian's sqlite3 and time.
source "$(dirname "$0")/lib.sh"
go build -C "$repo" -o "$work/bin" ./bench/disagreement

twelve=(xia annexin parv CBM_20 ghf22 ltn cys subt sh2 msb Haloperoxidase response_reg)
rm -f credence.db*
credence ingest homstrad "${twelve[@]/#/$data/homstrad/}"
measure seed-1 credence compute mcmc --all "$@"
credence compute pairwise --jobs 1
credence query convergence
credence query accuracy

# How well each method's probabilities of secondary structure are calibrated, over all classes.
credence query ss-calibration -o ss-calibration.tsv
sqlite3 -column -header -cmd '.mode tabs' -cmd '.import ss-calibration.tsv bins' :memory: "
  SELECT method, round(sum(n * abs(mean_probability - share_correct)) / sum(n), 4) AS ss_ece FROM bins WHERE bin <> '' GROUP BY 1"

measure seed-2 credence compute mcmc --all --seed 2 --tag again "$@"
credence query convergence --method mpd:again
credence query accuracy --method mpd:again,bayesian:again
for family in "${twelve[@]}"; do
  echo "$family: the seeds disagree by $(disagreement <(credence export samples --family "$family") \
    <(credence export samples --family "$family" --method mpd:again))"
done
