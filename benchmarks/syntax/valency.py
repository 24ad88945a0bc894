"""Count what follows each word, and write the table that `syntax` ships with.

python benchmarks/syntax/valency.py DATA
"""

import argparse
import json
from itertools import chain
from pathlib import Path

from generation.intersection.syntax import valency
from generation.intersection.syntax.tree import build_tree
from generation.language import training_text
from generation.language.parser import nlp


def news(folder):
    for path in sorted(folder.glob("*.jsonl")):
        with path.open(encoding="utf-8") as file:
            for line in file:
                for paragraph in json.loads(line)["text"].splitlines():
                    yield from training_text.split_sentences(paragraph)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    corpora = training_text.sentences(), news(parser.parse_args().data / "news")
    sentences = chain.from_iterable(map(dict.fromkeys, corpora))
    docs = nlp().pipe(sentences, batch_size=128, disable=["ner"])
    table = valency.count(map(build_tree, docs))
    rows = ",\n".join(f"{json.dumps(word)}: {json.dumps(kinds)}" for word, kinds in table.items())
    valency.SHIPPED_TABLE.write_text(f"{{\n{rows}\n}}\n", encoding="utf-8")
    print(f"Wrote {len(table):,} entries to {valency.SHIPPED_TABLE}.")


if __name__ == "__main__":
    main()
