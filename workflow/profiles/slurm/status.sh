#!/usr/bin/env bash
# Tells Snakemake how a Slurm job stands, so that one that was killed is tried again.
job=${1%%;*}
state=$(squeue --noheader --states=all --jobs="$job" --format=%T 2>/dev/null)
# The queue forgets a job some minutes after its end; the accounts, if kept, do not.
[ -n "$state" ] || state=$(sacct --noheader --allocations --parsable2 --jobs="$job" --format=State 2>/dev/null)
case $state in
  COMPLETED*) echo success ;;
  PENDING* | CONFIGURING* | RUNNING* | COMPLETING* | SUSPENDED* | REQUEUE*) echo running ;;
  *) echo failed ;;
esac
