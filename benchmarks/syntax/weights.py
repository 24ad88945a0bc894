"""Learn the weights of `syntax`'s doubts from the training pairs. It needs the extra [neural].

EVALSITE_NLI_MODEL=cross-encoder/nli-deberta-v3-base python benchmarks/syntax/weights.py DATA
"""

import argparse
import json
from pathlib import Path

from generation.intersection.syntax import doubts, training
from generation.intersection.verified import entailment
from generation.tables import read_table


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    columns = "sentence1", "sentence2"
    rows = read_table(parser.parse_args().data / "pairs/train.csv", required=columns).rows
    pairs = [[row[column] for column in columns] for row in rows]
    labelled = list(training.examples(pairs, entailment))
    weights = training.fit(labelled)
    doubts.SHIPPED_WEIGHTS.write_text(json.dumps(weights, indent=1) + "\n", encoding="utf-8")
    print(f"Learned {len(weights)} weights from {len(labelled):,} outputs of {len(pairs):,} pairs.")


if __name__ == "__main__":
    main()
