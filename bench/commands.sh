#!/usr/bin/env bash
# Times every command on a small and a large input, beside a peer or a limit, and prints the table of docs/speed.md.
# Needs Debian's dssp, gemmi, gnuplot-nox, hhsuite, mafft, muscle, probcons, seqkit, sqlite3, t-coffee, time and tm-align.
#
#   bench/commands.sh [--keep-peers] [--tsv] [PATTERN]
#
#   PATTERN       measure only the rows whose "SECTION SIZE COMMAND" matches, as in '^study large' or export
#   --keep-peers  reuse the peers' times where an earlier run has left them
#   --tsv         print a line for each measurement, and not Markdown
#
# The table has all that has been measured of this binary so far, so a run can be made in parts.
# The rows are in commands/rows.sh, and their inputs in commands/inputs.sh.
source "$(dirname "$0")/lib.sh"
source "$repo/bench/commands/inputs.sh"
source "$repo/bench/commands/rows.sh"
export GOMAXPROCS=1 OMP_NUM_THREADS=1

keep_peers=false layout=markdown pattern=
for argument; do
  case $argument in
  --keep-peers) keep_peers=true ;;
  --tsv) layout=tsv ;;
  -*) echo "unknown option $argument" >&2 && exit 2 ;;
  *) pattern=$argument ;;
  esac
done
results=$work/results/$(sha256sum <bin/credence | cut -c1-12)
mkdir -p "$results" peers

# cost PREPARE COMMAND prints the least CPU seconds of three runs, or of fewer once they have taken a second,
# and the peak MB. COMMAND is a program with its arguments and redirections.
cost() {
  local TIMEFORMAT='%3U %3S'
  : >runs
  for _ in 1 2 3; do
    rm -rf out && mkdir out && $1
    { time eval "/usr/bin/time -o memory -f %M $2" >stdout 2>stderr; } 2>seconds || { echo "failed: $2" && tail stderr && return 1; } >&2
    echo "$(<seconds) $(<memory)" >>runs
    awk '{ spent += $1 + $2 } END { exit spent > 1 }' runs || break
  done
  awk 'NR == 1 || $1 + $2 < least { least = $1 + $2; peak = $3 } END { printf "%.3f\t%.0f\n", least, peak / 1024 }' runs
}

# time_peer KEY BESIDE keeps the cost of a row's peer, if it has one.
time_peer() {
  local kept=$work/peers/$1 measured
  [[ $2 != limit:* ]] && { ! $keep_peers || [ ! -s "$kept" ]; } || return 0
  echo "${2#*: }" >peer.sh
  measured=$(cost : 'bash -e peer.sh') || { cat peer.sh >&2 && return 1; }
  echo "$measured" >"$kept"
}

# measured_row KEY prints a line of the TSV table, if the row has been measured.
measured_row() {
  local label size beside
  [ -e "$results/$1" ] || return 0
  IFS=$'\t' read -r _ label size beside _ < <(grep "^$1"$'\t' "$work/rows.tsv")
  if [[ $beside == limit:* ]]; then beside=$'limit\t'${beside#*: }$'\t'; else beside=${beside%%:*}$'\t'$(<"$work/peers/$1"); fi
  printf '%s\t%s\t%s\t%s\n' "$label" "$size" "$(<"$results/$1")" "$beside"
}

# restore undoes what an earlier run has done to the section's database.
restore() {
  rm -f credence.db*
  [ ! -e kept.db ] || cp kept.db credence.db
}

# row KIND LABEL INPUT ARGUMENTS BESIDE is what the verbs of rows.sh do.
row() {
  local kind=$1 label=$2 input=$3 arguments=$4 key=$section-$size-${2//[^a-zA-Z0-9]/_} ours earlier
  if $listing; then
    [ "$kind" = given ] || printf '%s\t%s\t%s\t%s\t%s\n' "$key" "$label" "$size" "${5%%$'\n'*}" "$arguments"
    return
  elif [[ $kind == given || ! "$section $size $label" =~ $pattern ]]; then
    [[ $kind != step && $kind != given ]] || pending+=("$arguments")
    return
  fi
  for earlier in "${pending[@]}"; do
    eval "credence $earlier" >stdout 2>stderr || { echo "failed: $earlier" && tail stderr && return 1; } >&2
  done
  pending=()
  input=$(<"$work/in/$size/$input.about")
  case $kind in
  reads) ours=$(cost : "credence $arguments") ;;
  each)
    ours=$(for name in "${@:6}"; do
      measured=$(cost : "credence ${arguments/NAME/$name}") || exit
      printf '%s\t%s\n' "$measured" "${name%% *}"
    done | sort -rn | tee "$results/$key.each" | sed -n 1p)
    input="$input; \`${ours##*$'\t'}\`" ours=${ours%$'\t'*}
    ;;
  *)
    rm -f kept.db
    [ ! -e credence.db ] || mv credence.db kept.db
    ours=$(cost restore "credence $arguments")
    [ "$kind" = step ] || restore
    ;;
  esac
  time_peer "$key" "$5"
  printf '%s\t%s\n' "$input" "$ours" >"$results/$key"
  measured_row "$key" >&2
}

each_row() {
  for section in "${sections[@]}"; do
    for size in small large; do
      rm -rf "$work/run" && mkdir "$work/run" && cd "$work/run"
      ln -s "../in/$size" in
      pending=()
      "$section"
    done
  done
  cd "$work" && rm -r run
}

# commands [WORD...] lists the commands that --help knows, without the groups that do nothing themselves.
commands() {
  local help word
  help=$(credence "$@" --help)
  ! sed -n '/^Usage:/,/^$/p' <<<"$help" | grep -qv 'Usage:\|COMMAND$\|^$' || echo "$*"
  for word in $(sed -n '/^Commands:/,/^$/s/^  \([a-z]\+\) .*/\1/p' <<<"$help"); do commands "$@" "$word"; done
}

markdown() {
  echo '| command | small input | CPU s | MB | beside | large input | CPU s | MB | beside |'
  echo '|---|---|--:|--:|---|---|--:|--:|---|'
  awk -F'\t' '
    function seconds(s) { return sprintf(s < 0.0995 ? "%.3f" : s < 0.995 ? "%.2f" : s < 9.95 ? "%.1f" : "%.0f", s) }
    function cells(text) { return text == "" ? " | | | |" : text }
    !seen[$1]++ { order[++n] = $1 }
    { mark = $4 > $7 ? "**" : ""
      half[$1, $2] = sprintf(" %s | %s | %d | %s |", $3, mark seconds($4) mark, $5, $6 == "limit" ? "limit " $7 : $6 " " seconds($7)) }
    END { for (k = 1; k <= n; k++) print "| `" order[k] "` |" cells(half[order[k], "small"]) cells(half[order[k], "large"]) }'
}

tsv() {
  printf 'command\tsize\tinput\tcpu_s\tmb\tbeside\tits_cpu_s\tits_mb\n'
  cat
}

make_inputs
listing=true
each_row >rows.tsv
commands >commands.txt
while read -r command; do
  grep -q "^$command\( \|$\)" <(cut -f5 rows.tsv) || { echo "credence $command has no row in bench/commands/rows.sh" >&2 && exit 1; }
done <commands.txt
listing=false
each_row
cut -f1 rows.tsv | while read -r key; do measured_row "$key"; done | $layout
