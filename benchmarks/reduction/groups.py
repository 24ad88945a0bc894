"""Group a file of news, and draw groups at random for somebody to grade."""

import argparse
import random
import time
from collections import Counter
from pathlib import Path

from evalsite.core.tables import write_table
from evalsite.corpora.files import SENTENCE_COLUMNS, source_cells
from reduction.mining.events import as_sources, find_events, summary
from reduction.mining.news import read_material


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("news", type=Path)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--groups", type=int, default=50)
    options = parser.parse_args()

    articles, started = list(read_material(options.news)), time.process_time()
    events = list(find_events(articles))
    print(summary(events), f"It took {time.process_time() - started:.1f} s of processor time.")
    sources = as_sources(events)
    sizes = Counter(len(source.sentences) for source in sources)
    print("Groups by their number of sentences:", dict(sorted(sizes.items())))
    drawn = random.Random(0).sample(sources, min(options.groups, len(sources)))
    rows = ({"id": each.key, **source_cells(each.sentences, each.extra)} for each in drawn)
    write_table(["id", "cluster", *SENTENCE_COLUMNS[max(sizes, default=2)]], rows, options.out)


if __name__ == "__main__":
    main()
