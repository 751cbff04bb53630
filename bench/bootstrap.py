#!/usr/bin/env python3
"""Prints the mean of each column of a TSV on stdin, with a 95% bootstrap interval.

Each row is one target and each column a paired difference. Empty cells are passed over.
"""
import csv
import random
from statistics import fmean, quantiles
import sys

rows = list(csv.DictReader(sys.stdin, delimiter="\t"))
for column in rows[0]:
    values = [float(row[column]) for row in rows if row[column]]
    draw = random.Random(1)
    cuts = quantiles([fmean(draw.choices(values, k=len(values))) for _ in range(5000)], n=40)
    print(f"{column:12} {fmean(values):+.3f} ({cuts[0]:+.3f} to {cuts[-1]:+.3f}) over {len(values)} targets")
