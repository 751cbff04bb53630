#!/usr/bin/env bash
# The pairwise study of HOMSTRAD beside ProbCons, which makes one pair-HMM pass
# a pair and fits nothing. Needs Debian's probcons, sqlite3 and time.
#
#   bench/pairwise.sh [EARLIER_BINARY]     whose ingest is then timed too
earlier=${1:+$(realpath "$1")}
source "$(dirname "$0")/lib.sh"

rm -f credence.db*
find -L "$data/homstrad" -type f -exec cat {} + >/dev/null # so that no timed command is the first to read the disk
if [ -n "$earlier" ]; then
  measure earlier-ingest "$earlier" ingest homstrad "$data/homstrad"
  rm credence.db*
fi
measure ingest credence ingest homstrad "$data/homstrad"

if [ -s probcons.cost ]; then
  report probcons
else
  mkdir -p fasta
  sqlite3 credence.db "SELECT writefile('fasta/' || collection, group_concat('>' || name || char(10) || sequence || char(10), ''))
                       FROM proteins GROUP BY collection" >/dev/null
  measure probcons bash -c 'for family in fasta/*; do probcons -c 0 -ir 0 "$family"; done >probcons.out 2>probcons.log'
fi

CREDENCE_CPU_PROFILE=cpu.prof measure compute credence compute pairwise
measure compute-again credence compute
for question in families accuracy calibration ss-calibration most-probable-class sensitivity distances counts; do
  measure "$question" credence query "$question" -o "$question.tsv"
done
measure ss-calibration-100-bins credence query ss-calibration --bins 100 -o /dev/null

# The share of the profile's samples that have a function on their stack.
share() {
  go tool pprof -top -nodefraction=0 -focus "$1" cpu.prof 2>/dev/null | awk '/^Showing nodes/ { print $6 / 100 }'
}
cells=$(sqlite3 credence.db "SELECT sum(a.length * b.length) FROM proteins a JOIN proteins b USING (collection) WHERE a.position < b.position")
echo "ingest:                    $(cpu ingest) CPU s${earlier:+, $(calc "$(cpu ingest) / $(cpu earlier-ingest)") of the earlier time}"
echo "CPU time against ProbCons: $(calc "$(cpu compute) / $(cpu probcons)")"
echo "the store's share of it:   $(share 'credence/schema')"
echo "fit and alignment:         $(calc "$(cpu compute) * $(share 'credence/internal/model/tkf92') * 1e9 / $cells") ns a cell of $cells"
echo "passes a pair:             $(sqlite3 credence.db 'SELECT round(avg(passes), 2) FROM pair_fits')"
echo "file:                      $(megabytes credence.db) MB"
credence query accuracy
