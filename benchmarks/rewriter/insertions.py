"""How well the checker finds the major insertions and substitutions that people labelled.

python benchmarks/rewriter/insertions.py DATA/judgments/insertions.csv
"""

import sys

import numpy as np
from sklearn.metrics import roc_auc_score

from evalsite.core.tables import read_table
from generation.rewriter.checker import entailment

NONE, MAJOR = 0, 2


def main(path):
    rows = read_table(path, required=["sentence", "output", "insertion", "substitution"]).rows
    doubt = 1 - np.array(entailment([(row["sentence"], row["output"]) for row in rows]))
    worst = np.array([max(int(row["insertion"]), int(row["substitution"])) for row in rows])
    print("| major errors against | major | others | AUC |")
    for name, others in (("no error", worst == NONE), ("no or a minor error", worst < MAJOR)):
        used = others | (worst == MAJOR)
        auc = roc_auc_score(worst[used] == MAJOR, doubt[used])
        print(f"| {name} | {np.sum(worst == MAJOR)} | {np.sum(others)} | {auc:.3f} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
