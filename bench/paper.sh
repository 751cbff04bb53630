#!/usr/bin/env bash
# What the author of an aligner does, on all of HOMSTRAD with five methods: every named question,
# precision and recall by context, the queries of paper.sql, the report, and its tables in two columns.
# Needs Debian's sqlite3 and texlive-latex-recommended.
#
#   bench/paper.sh [METHOD...]     learned and four imported aligners by default
source "$(dirname "$0")/lib.sh"
(($#)) || set -- learned clustalo famsa mafft muscle
export CREDENCE_DB=$(IFS=-; echo "$*").db

rm -f "$CREDENCE_DB"
credence ingest homstrad "$data/homstrad" --quiet
for method; do
  case $method in
  learned) credence compute align --quiet ;;
  viterbi) credence compute pairwise --quiet ;;
  *) credence ingest alignments "$data/aligners/$method" --method "$method" 2>/dev/null ;;
  esac
done

# least COMMAND... prints the least CPU time of three runs.
least() {
  local TIMEFORMAT='%3U %3S'
  for _ in $(seq "${runs:-3}"); do { time "$@" >/dev/null 2>errors.log || echo "failed: $*" >&3; } 3>&2 2>&1; done | awk 'NR == 1 || $1 + $2 < t { t = $1 + $2 } END { printf "%.2f", t }'
}

echo "CPU s of the slowest named questions:"
for question in $(credence query --format tsv | tail -n +2 | cut -f1); do
  credence query "$question" >/dev/null 2>&1 || continue # it needs a parameter, or a table of labels
  echo "$(least credence query "$question") $question"
done | sort -rn | tee questions.txt | sed -n 1,8p

for asked in 'pair_context in_reference' 'reference_pairs found'; do
  for context in ss 'accessibility < 0.25' 'min(gap_distance, 10)'; do
    sql="SELECT $context, count(*), avg(${asked#* }) FROM ${asked% *} WHERE method = '$1' GROUP BY 1"
    echo "$(least credence query "$sql") $sql"
    sqlite3 -readonly "$CREDENCE_DB" "$sql" >/dev/null
  done
done
credence query "SELECT avg(accessibility IS NULL) AS without_accessibility FROM pair_context WHERE method = '$1'"

if [ "$1" = learned ]; then
  grep -v '^--' "$repo/bench/paper.sql" | while read -r sql; do echo "$(runs=1 least credence query "$sql") ${sql:0:150}"; done
fi

rm -rf paper
measure report credence report --baseline "${@: -1}" --replace
measure report-with-files credence report --baseline "${@: -1}" --dir paper
{
  echo '\documentclass[twocolumn]{article}\usepackage{booktabs}\begin{document}'
  grep '^\\input' paper/all.tex | sed 's/$/\\clearpage/'
  echo '\end{document}'
} >paper/tables.tex
(cd paper && pdflatex -halt-on-error -interaction=nonstopmode tables.tex >tables.out)
echo "$(grep -c '^\\input' paper/tables.tex) tables in two columns: $(grep -c 'Overfull\|too large' paper/tables.out) are too large"
