"""Train the checker's head, and write it where the rewriter ships it.

    python benchmarks/rewriter/train_checker.py DATA SPLIT

SPLIT is the folder that split.py wrote. The head is a logistic regression on RoBERTa's frozen
state. It learns to tell intersections from near misses, which claim a little too much.
"""

import sys
from pathlib import Path
from random import Random

import numpy as np
from sklearn.linear_model import LogisticRegression

from evalsite.core.tables import read_table
from generation.rewriter import adapter, model
from generation.rewriter.checker import normalized

LEADS = 400
INVERSE_REGULARIZATION = 0.1


def rows(path):
    return read_table(path, required=["id"]).rows


def examples(data, split):
    """Each is a premise, a hypothesis, and whether the first entails the second."""
    random = Random(0)
    training = {row["id"] for row in rows(split / "pairs.csv")}
    made_up = Path(__file__).with_name("made-up-pairs.csv")
    for row in [*rows(data / "pairs/intersections-train.csv"), *rows(made_up)]:
        hedged = "reportedly" in row["intersection"] + row["near_miss"]
        if row["id"] in training and row["near_miss"] and not hedged:
            premise = row[f"sentence{random.choice(row['unsupported_by'])}"]
            yield premise, row["near_miss"], False
            if row["intersection"]:
                yield premise, row["intersection"], True
    for row in [row for row in rows(split / "leads.csv") if row["intersection"]][:LEADS]:
        yield row[f"sentence{random.choice('12')}"], row["intersection"], True


def main(data, split):
    found = list(examples(data, split))
    states = model.entailment_model().states([(normalized(p), normalized(h)) for p, h, _ in found])
    head = LogisticRegression(C=INVERSE_REGULARIZATION, max_iter=1000)
    head.fit(np.array(list(states.values())), [found[at][2] for at in states])
    weights = {"head.weight": head.coef_, "head.bias": head.intercept_}
    adapter.save(weights, adapter.file_in(adapter.SHIPPED, adapter.CHECKER))
    print(f"Learned from {len(states):,} claims.")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
