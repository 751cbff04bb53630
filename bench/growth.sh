#!/usr/bin/env bash
# How the store grows: HOMSTRAD, one more family of five, and ten copies of HOMSTRAD. Needs 5 GB of disk.
source "$(dirname "$0")/lib.sh"

# copy PATTERN N links the files of some families under N new names each, in a new folder, copies.
copy() {
  rm -rf copies
  mkdir copies
  perl -e '($families, $n) = @ARGV;
    for $path (glob "$families/*") {
      ($old, $file) = $path =~ m|([^/]*)/([^/]*)$|;
      for $k (1 .. $n) {
        mkdir "copies/$old-$k";
        symlink $path, "copies/$old-$k/" . $file =~ s/^\Q$old\E(?=\.|-sup)/$old-$k/r;
      }
    }' "$data/homstrad/$1" "$2"
}

study() {
  local name=$1
  export CREDENCE_DB=$name.db
  measure "$name-ingest" credence ingest homstrad "${@:2}"
  measure "$name-compute" credence compute pairwise
  for question in families accuracy calibration ss-calibration most-probable-class sensitivity distances counts; do
    measure "$name-$question" credence query "$question" -o "$name-$question.tsv"
  done
}

rm -f ./*.db*
study once "$data/homstrad"
size=$(megabytes once.db)

five=$(credence query --format tsv "SELECT family FROM families WHERE members = 5 AND mean_length > 200 ORDER BY mean_length LIMIT 1" | tail -n 1)
copy "$five" 1
measure one-more-family bash -c 'credence ingest homstrad copies && credence compute && credence query calibration -o /dev/null'

copy '*' 10
study tenfold copies

for step in ingest compute; do
  echo "$step: $(calc "$(cpu "tenfold-$step") / $(cpu "once-$step")") times the CPU time," \
    "$(calc "$(memory "tenfold-$step") / $(memory "once-$step")") times the memory"
done
echo "file: $(calc "$(megabytes tenfold.db) / $size") times the size"
