"""Checks credence's SP, TC and precision against plain sets of residue pairs, and against T-Coffee's aln_compare.

usage: scores.py SCORES.tsv REFERENCES ALIGNMENTS
"""
import csv
import itertools
import pathlib
import subprocess
import sys
import tempfile


def read_fasta(path):
    records = (record.split("\n", 1) for record in pathlib.Path(path).read_text().split(">")[1:])
    return {title.split()[0]: "".join(text.split()).replace(".", "-") for title, text in records}


def residues_by_column(rows):
    columns = [[] for _ in next(iter(rows.values()))]
    for name in sorted(rows):
        for i, column in enumerate(c for c, letter in enumerate(rows[name]) if letter != "-"):
            columns[column].append((name, i, rows[name][column]))
    return columns


def core_columns(rows, core):
    return [[(name, i) for name, i, _ in column if (name, i) in core] for column in residues_by_column(rows)]


def plain_scores(wanted, got):
    pairs = [{pair for column in columns for pair in itertools.combinations(column, 2)} for columns in (wanted, got)]
    right = len(pairs[0] & pairs[1])
    place = {residue: c for c, column in enumerate(got) for residue in column}
    whole = [len({place[residue] for residue in column}) == 1 for column in wanted if len(column) > 1]
    return {"sp": right / len(pairs[0]), "tc": sum(whole) / len(whole), "precision": right / len(pairs[1]) if pairs[1] else None}


def aln_compare(wanted, got):
    """It has no notion of a core, and counts a lone residue as a column. So it gets only the residues that count."""
    counted = {residue for column in wanted if len(column) > 1 for residue in column}
    names = sorted({name for name, _ in counted})
    with tempfile.TemporaryDirectory() as folder:
        for file, columns in (("wanted", wanted), ("got", got)):
            held = [kept for column in columns if (kept := {name for name, i in column if (name, i) in counted})]
            text = "".join(f">s{k}\n{''.join('W' if name in column else '-' for column in held)}\n" for k, name in enumerate(names))
            pathlib.Path(folder, file + ".fasta").write_text(text)
        return {
            score: float(subprocess.run(
                ["t_coffee", "-other_pg", "aln_compare", "-al1", "wanted.fasta", "-al2", "got.fasta", "-compare_mode", mode],
                cwd=folder, capture_output=True, text=True, check=True).stdout.strip().splitlines()[-1].split()[3]) / 100
            for score, mode in (("sp", "sp"), ("tc", "tc"))
        }


scores, references, alignments = sys.argv[1:]
rows = list(csv.DictReader(open(scores), delimiter="\t"))
assert len(rows) == len(list(pathlib.Path(references).glob("*.fasta"))), "a family has no scores"
largest = {}
for row in rows:
    reference = read_fasta(f"{references}/{row['family']}.fasta")
    core = {(name, i) for column in residues_by_column(reference) for name, i, letter in column if letter.isupper()}
    wanted, got = core_columns(reference, core), core_columns(read_fasta(f"{alignments}/{row['family']}.fasta"), core)
    for peer in (plain_scores, aln_compare):
        for score, value in peer(wanted, got).items():
            gap = float(row[score] != "") if value is None else abs(value - float(row[score]))
            largest[peer.__name__, score] = max(largest.get((peer.__name__, score), (0, "")), (gap, row["family"]))
for (peer, score), (gap, family) in largest.items():
    print(f"{len(rows)} families, {score} against {peer}: the largest difference is {gap:.2g}, in {family}")
sys.exit(max(largest.values())[0] > 0.001)
