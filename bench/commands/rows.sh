# The rows of commands.sh. Each section starts without a database, and is run once for each $size. A row is
#
#   VERB LABEL INPUT 'ARGUMENTS OF CREDENCE' BESIDE
#
# where BESIDE is 'PEER: its shell commands' or a limit. Both find the inputs in in/, and write into out/.
reads() { row reads "$@"; }     # leaves the database as it is
each() { row each "$@"; }       # likewise, and is the slowest with each further argument in place of NAME
step() { row step "$@"; }       # changes the database, for the rows that follow
aside() { row aside "$@"; }     # changes it, and is undone
given() { row given '' '' "$1"; } # a step that is not measured

sections=(files family batch study library sampler)

# sized_as SMALL LARGE prints the one for this size.
sized_as() { if [ "$size" = small ]; then echo "$1"; else echo "$2"; fi; }

# The limits of a command without a peer; docs/speed.md gives their reasons.
answer() { echo "limit: $(sized_as 0.1 1)"; }
change() { echo "limit: $(sized_as 0.1 10)"; }
job() { echo "limit: $(sized_as 1 10)"; }

files() {
  local tcs='t_coffee -infile in/trimmed.afa -evaluate -n_core 1 -quiet -run_name out/tcs -output'
  [ "$size" = large ] || reads '--version' none '--version' "$(answer)"
  [ "$size" = large ] || reads 'completion' none 'completion bash' "$(answer)"
  [ "$size" = large ] || reads 'demo' none 'demo out/demo' 'limit: 10'
  reads 'align' family 'align in/family.fasta -o out/a.afa' \
    "$(sized_as 'MUSCLE: muscle -align in/family.fasta -output out/a.afa -threads 1' 'MAFFT: mafft --auto --anysymbol in/family.fasta')"
  reads 'align FOLDER' sabre 'align in/sabre --dir out' 'MAFFT: for f in in/sabre/*; do mafft --auto --anysymbol $f; done'
  reads 'align --add' family 'align in/last.fasta --add in/first.afa -o out/a.afa' 'MAFFT: mafft --anysymbol --add in/last.fasta in/first.afa'
  reads 'score' family 'score in/family.afa -o out/a.sto' "$(sized_as "TCS: $tcs score_ascii" "$(job)")"
  reads 'score FOLDER' sabre 'score in/sabre-references --dir out' "$(job)"
  reads 'score --trim-columns' trimmed 'score in/trimmed.afa --trim-columns 0.3 -o out/a.afa' "TCS: $tcs tcs_column_filter3_fasta"
}

family() {
  aside 'ingest sequences' deep 'ingest sequences in/deep.fasta --into deep' "$(change)"
  step 'ingest family' deep 'ingest family deep in/deep.afa' "$(change)"
  reads 'export alignment' deep 'export alignment --method reference -o out/a.afa' "$(answer)"
  step 'compute confidence' deep 'compute confidence' "$(job)"
  each 'export alignment --format' deep 'export alignment --method reference:learned --format NAME -o out/a' "$(answer)" \
    a3m clustal fasta html jalview nexus phylip pir stockholm tsv
  reads 'export alignment --mask' deep 'export alignment --method reference:learned --trim-members 0.3 --trim-columns 0.5 --mask 0.5 -o out/a.afa' "$(answer)"
  each 'plot alignment' deep 'plot alignment --method reference:learned --trim-columns 0.5 --format NAME -o out/a' "$(job)" svg pdf png
  aside 'remove family' deep 'remove family deep --yes' "$(change)"
}

batch() {
  step 'score FOLDER --db' prefab 'score in/prefab --dir out --db credence.db' "$(job)"
  aside 'remove family NAME...' prefab 'remove family $(basename -s .fasta in/prefab/*) --yes' "$(change)"
}

study() {
  local pairs="SELECT * FROM aligned_pairs WHERE method = 'viterbi'" times="SELECT t, lambda FROM pair_fits"
  local context="SELECT ss, avg(in_reference) FROM pair_context WHERE method = 'mafft' GROUP BY ss"
  step 'ingest homstrad' homstrad 'ingest homstrad in/homstrad.tar.gz' "$(job)"
  step 'compute structure' homstrad 'compute structure --family $(paste -sd, in/homstrad.txt)' "$(job)"
  step 'ingest families' sabre 'ingest families in/sabre --reference in/sabre-references --set sabre' "$(change)"
  step 'ingest alignments' homstrad 'ingest alignments in/mafft --method mafft' "$(change)"
  step 'compute align' study 'compute align' 'MAFFT: for f in in/members/*; do mafft --auto --anysymbol $f; done'
  step 'compute pairwise' study 'compute pairwise' 'ProbCons: for f in in/members/*; do probcons -c 0 -ir 0 $f; done'
  step 'compute geometry' homstrad 'compute geometry --method learned' "$(job)"
  step 'compute recalibration' study 'compute recalibration' "$(job)"
  reads 'compute' study 'compute' "$(answer)"
  reads 'status' study 'status' "$(answer)"
  reads 'check' study 'check' "$(job)"
  each 'query QUESTION' study 'query NAME' "$(answer)" accuracy benchmark calibration calibration-intervals compare counts \
    distance-correlation distances families family-scores head-to-head methods most-probable-class quality recalibration \
    recalibration-bins scores sensitivity ss-calibration threshold
  reads 'query SQL' study 'query "$context"' "sqlite3: sqlite3 -readonly credence.db \"$context\""
  reads 'query SQL -o pairs.tsv' study 'query "$pairs" -o out/a.tsv' "sqlite3: sqlite3 -readonly -tabs credence.db \"$pairs\""
  each 'query SQL --format' study 'query "$pairs" --format NAME -o out/a' "$(job)" csv json parquet table xlsx
  reads 'shell' study 'shell <<<"$context;"' "sqlite3: sqlite3 -readonly credence.db <<<\"$context;\""
  each 'plot FIGURE' study 'plot NAME -o out/a.pdf' "$(answer)" accuracy benchmark calibration compare counts distances \
    family-scores head-to-head most-probable-class recalibration sensitivity ss-calibration
  reads 'plot SQL' study 'plot "$times" -o out/a.png' \
    "gnuplot: sqlite3 -readonly -tabs credence.db '$times' | gnuplot -e 'set term pngcairo size 2000,1500; plot \"-\"'"
  reads 'report' study 'report -o out/report.html' "$(job)"
  reads 'report --dir' study 'report --dir out/paper' "$(job)"
  reads 'export alignment --all' study 'export alignment --method learned --all --format stockholm --dir out' "$(answer)"
  reads 'export structures' homstrad 'export structures --method mafft --all --dir out' "$(job)"
  aside 'remove method' homstrad 'remove method mafft --yes' "$(change)"
  given "query --write \"VACUUM INTO 'computed.db'\""
  step 'remove request' study 'remove request pairwise --yes' "$(job)"
  step 'merge' study 'merge computed.db' "$(job)"
}

library() {
  local hh='-v 0 -maxres 1600' listed='tail -n +2 in/pairs.tsv | while read -r a b _; do'
  # hhsearch takes only the list of templates from the file of its prefilter.
  local hhsearch="for f in in/targets/*; do hhsearch $hh -cpu 1 -d in/hh -i \$f -o out/a.hhr; done"
  local hhmake="mkdir out/hhm; for f in in/profiles/*; do hhmake $hh -i \$f -o out/hhm/\${f##*/}; done
    rm -f in/hh_*; ffindex_build -s in/hh_hhm.ff{data,index} out/hhm; ffindex_build -s in/hh_a3m.ff{data,index} in/profiles
    ln -s hh_hhm.ffdata in/hh_cs219.ffdata; ln -s hh_hhm.ffindex in/hh_cs219.ffindex"
  aside 'ingest structures' chains 'ingest structures in/chains --into chains' 'mkdssp: for f in in/chains/*; do mkdssp --output-format dssp $f out/a.dssp; done'
  step 'ingest structures (Cα)' domains 'ingest structures in/structures --into domains' 'gemmi: for f in in/structures/*; do gemmi convert $f out/a.cif; done'
  step 'ingest profiles' domains 'ingest profiles in/profiles --into domains' "$(change)"
  step 'compute library' domains 'compute library --templates domains' "hhmake: $hhmake"
  reads 'search' search 'search in/targets --library credence.db --dir out --format hhr,pdb' "hhsearch: $hhsearch"
  step 'ingest table' table 'ingest table extra in/table.tsv' 'sqlite3: sqlite3 -tabs out/a.db ".import in/table.tsv extra"'
  step 'ingest pairs' pairs 'ingest pairs in/pairs.tsv --into pairs --from domains' "$(change)"
  aside 'compute threading' pairs 'compute threading --pairs pairs' "hhalign: $listed hhalign $hh -i in/profiles/\$a.a3m -t in/profiles/\$b.a3m -o out/a.hhr; done"
  aside 'compute structure --pairs' pairs 'compute structure --pairs pairs' "TM-align: $listed TMalign in/structures/\$a.pdb in/structures/\$b.pdb; done"
  reads 'train' pairs 'train --pairs pairs --epochs 1 -o out/a.weights' "limit: $(sized_as 10 60)"
  given 'ingest families in/sabre --reference in/sabre-references'
  reads 'train --aligner' pairs "train --aligner --pairs pairs --families 'sup_00*' --valid-families 'sup_01*' --epochs 1 --encoder-epochs 1 -o out/a.weights" \
    "limit: $(sized_as 10 60)"
  given 'ingest profiles in/targets --into targets'
  step 'ingest distances' targets 'ingest distances in/predicted --into targets' "$(change)"
  step 'remove distances' targets 'remove distances targets $(basename -s .pdb in/predicted/*) --yes' "$(change)"
  step 'compute search' search 'compute search --targets targets --templates domains' "hhsearch: $hhsearch"
  reads 'export hits' targets 'export hits --dir out --format hhr,html,tsv' "$(answer)"
  reads 'export model' targets 'export model --all --family targets-vs-domains --dir out' "$(answer)"
  given 'export hits --dir hits --format hhr'
  aside 'ingest hits' targets 'ingest hits hits --method other --targets targets --templates domains' "$(change)"
  aside 'remove profile' targets 'remove profile targets $(basename -s .pdb in/predicted/*) --yes' "$(change)"
  aside 'remove protein' targets 'remove protein targets $(basename -s .pdb in/predicted/*) --yes' "$(change)"
  aside 'remove collection' domains 'remove collection domains --yes' "$(change)"
  aside 'remove table' table 'remove table extra --yes' "$(change)"
}

sampler() {
  given 'ingest family sampled in/sampled.fasta'
  step 'compute mcmc' sampled "compute mcmc --all $(sized_as '' '--steps 1000')" 'limit: 10'
  for what in consensus trees samples trace; do reads "export $what" sampled "export $what -o out/a" "$(answer)"; done
}
