#!/usr/bin/env bash
# What the NEON kernels cover, and how many instructions they save. It times nothing on arm64,
# since emulation cannot. Needs Debian 12's qemu-user and gcc, and about 9 CPU minutes.
#
#   bench/arm64.sh [shares] [kernels] [commands]     all of them by default
source "$(dirname "$0")/lib.sh"
source "$repo/bench/scope40.sh"
gcc -O2 -shared -fPIC -o count.so "$repo/bench/qemu/count.c"
mapfile -t targets < <(head -n 5 "$scope/search/targets.txt")

library() {
  [ -e library.db ] || ( # delete it after a change of the weights
    export CREDENCE_DB=library.db
    load library "$scope/search/library.txt"
    credence compute library --templates library --quiet
  )
  for target in "${targets[@]}"; do head -n 2 "$scope/alignments/$target.a3m" >"$target.fasta"; done
}

# sources TAGS lists the Go files of a build for arm64.
sources() { GOARCH=arm64 go list -C "$repo" -tags "$1" -f '{{range .GoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}' ./... | sort; }

# share NAME ARGUMENTS... profiles the pure-Go build on this CPU. It prints the share of the
# time that was spent under the functions of $replaced, and then that of each with over 1%.
share() {
  CREDENCE_CPU_PROFILE=cpu.prof bin/credence-noasm "${@:2}" --jobs 1 --quiet
  go tool pprof -top -nodefraction 0 -show "$replaced" bin/credence-noasm cpu.prof | awk -v name="$1" '
    /^Showing nodes/ { share = $6; total = $(NF - 1) }
    $6 ~ /^credence/ && $2 + 0 >= 1 { sub(/.*[.]/, "", $6); each = each sprintf(" %s %.0f%%", $6, $2) }
    END { printf "%-22s %7s of %-7s%s\n", name, share, total, each }'
}

shares() {
  heading "Time with -tags noasm in code that NEON kernels replace"
  # The files that an arm64 build leaves out, for those that call the assembly.
  replaced=$(comm -23 <(sources noasm) <(sources '') | paste -s -d '|')
  if comm -13 <(sources noasm) <(sources '') | xargs grep -nE '\b(plain[A-Z]\w*|\w+Plain)\('; then
    echo "On arm64 these still call plain Go, and would be counted." >&2
    exit 1
  fi
  go build -C "$repo" -tags noasm -o "$work/bin/credence-noasm" .
  rm -rf small aligned scored
  mkdir small
  awk '$1 == "homstrad" && $3 == "test" && n++ < 30 { print $2 }' "$data/families/splits.tsv" |
    while read -r family; do cp "$data/families/homstrad/in/$family.fasta" small; done
  share "align 30 small" align small --dir aligned
  share "score 30 small" score aligned --dir scored
  awk '/^>/ && ++k > 100 { exit } 1' "$data/families/balifam10000/in/PF13393.fasta" >family.fasta
  share "align 100" align family.fasta -o family.afa
  share "score 100" score family.afa -o family.tsv
  library
  cat "${targets[@]/%/.fasta}" >targets.fasta
  share "search 1 in 6,000" search "${targets[0]}.fasta" --library library.db -o hits.tsv -o model.pdb
  share "search 5 in 6,000" search targets.fasta --library library.db -o hits.tsv
}

# count PROGRAM ARGUMENTS... prints the instructions that it executes, and leaves those of each function in functions.tsv.
count() {
  qemu-aarch64 -cpu "${CPU:-neoverse-n1}" -plugin ./count.so -d plugin -D blocks.tsv "$@" >/dev/null
  awk -F'\t' '{ sum[$2] += $1 } END { for (f in sum) printf "%.0f\t%s\n", sum[f], f }' blocks.tsv | sort -rn >functions.tsv
  awk '{ sum += $1 } END { printf "%.0f\n", sum }' functions.tsv
}

# per_call TEST_PROGRAM KERNEL takes the difference of two runs, in credence's functions and those of package math.
per_call() {
  for calls in 1 51; do
    count "$1" -test.run '^$' -test.bench "Kernel/^$2\$" -test.benchtime "${calls}x" >/dev/null
    awk -F'\t' '$2 ~ /^(credence\/|math[.])/ { sum += $1 } END { printf "%.0f ", sum }' functions.tsv
  done | awk '{ printf "%.0f\n", ($2 - $1) / 50 }'
}

row() { printf '%-26s %14s %14s %6.1f\n' "$1" "$2" "$3" "$(calc "$2 / $3")"; }

kernels() {
  heading "Instructions in a call of each BenchmarkKernel: pure Go, NEON, and their ratio"
  for folder in $(find "$repo" -name kernel_arm64.s -printf '%h\n' | sort); do
    GOARCH=arm64 go test -C "$folder" -c -o "$work/neon.test"
    GOARCH=arm64 go test -C "$folder" -c -o "$work/noasm.test" -tags noasm
    for name in $(qemu-aarch64 neon.test -test.run '^$' -test.bench 'Kernel$' -test.benchtime 1x -test.cpu 1 | sed -n 's|^BenchmarkKernel/\(\w*\).*|\1|p' | sort); do
      plain=$(per_call noasm.test "$name")
      row "${folder##*/} $name" "$plain" "$(per_call neon.test "$name")"
      [[ $name != Filter* ]] || row "  without dot products" "$plain" "$(CPU=cortex-a72 per_call neon.test "$name")"
    done
  done
}

# both NAME ARGUMENTS... counts a command in both builds, and lists what is left outside the kernels.
both() {
  local plain neon
  plain=$(count bin/arm64-noasm "${@:2}" --jobs 1 --quiet)
  neon=$(count bin/arm64 "${@:2}" --jobs 1 --quiet)
  row "$1" "$plain" "$neon"
  awk -F'\t' -v all="$neon" '$2 ~ /(NEON|DotProduct)/ { kernels += $1; next }
    n++ < 5 { printf "  %5.1f%% %s\n", 100 * $1 / all, $2 } END { printf "  %5.1f%% in kernels\n", 100 * kernels / all }' functions.tsv
}

commands() {
  heading "Instructions in whole commands: pure Go, NEON, and their ratio"
  GOARCH=arm64 go build -C "$repo" -o "$work/bin/arm64" .
  GOARCH=arm64 go build -C "$repo" -o "$work/bin/arm64-noasm" -tags noasm .
  both "align 7" align "$repo/testdata/demo/proteases.fasta" -o family.afa
  both "score 7" score "$repo/testdata/demo/mafft.afa" -o family.tsv
  library
  both "search 1 in 6,000" search "${targets[0]}.fasta" --library library.db -o hits.tsv -o model.pdb
}

for step in ${@:-shares kernels commands}; do $step; done
