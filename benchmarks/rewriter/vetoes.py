"""How many wrong and how many right texts each veto stops, when it is applied on its own.

    python benchmarks/rewriter/vetoes.py FILE...

Each file has sentence1, sentence2 and perhaps more. Its `intersection` is a right text, and its
`near_miss` a wrong one. Either may be empty. A label that adds a "reportedly" is not counted.
"""

import sys
from collections import Counter

from evalsite.core.tables import read_table
from generation.rewriter import vetoes
from generation.rewriter.checker import normalized

SENTENCES = [f"sentence{number}" for number in range(1, 7)]
WRONG, RIGHT = "near_miss", "intersection"


def has_hedge(text):
    return "reportedly" in text.lower()


def main(*paths):
    stopped = Counter()
    for path in paths:
        for row in read_table(path, required=[*SENTENCES[:2], WRONG, RIGHT]).rows:
            sentences = [normalized(row[column]) for column in SENTENCES if row.get(column)]
            for kind in filter(row.get, (WRONG, RIGHT)):
                if kind == RIGHT and has_hedge(row[kind]) and not any(map(has_hedge, sentences)):
                    continue
                rules = {rule for rule, _ in vetoes.objections(normalized(row[kind]), sentences)}
                stopped.update((rule, kind) for rule in rules)
                stopped["any veto", kind] += bool(rules)
                stopped["all texts", kind] += 1
    names = [rule.__name__ for rule in (*vetoes.SENTENCE_RULES, *vetoes.TEXT_RULES)]
    print("| veto | wrong texts | right texts |")
    for name in (*names, "any veto", "all texts"):
        print(f"| {name} | {stopped[name, WRONG]} | {stopped[name, RIGHT]} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
