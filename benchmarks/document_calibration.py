"""Do intervals hold where sources are the segments of documents?

    python benchmarks/document_calibration.py [--studies 400] [--documents 8 30]

Two equal systems translate documents of 5 to 40 segments. A document's difficulty, and how well
each system does on it, are shared by its segments. One of ten annotators rates a whole translation.
"""

import argparse

import numpy as np

from evalsite.protocol.library import read_questionnaire
from evalsite.results.statistics.report import Report
from evalsite.results.statistics.scoring import Scoring

ASKED = read_questionnaire(
    {"questions": {"q": {"text": "?", "kind": "slider"}}, "measures": {"q": {"question": "q"}}}
)
TRUTH, PEOPLE = 50, 10
DOCUMENT_SD, TRANSLATION_SD, SEGMENT_SD, ANNOTATOR_SD = 6, 5, 10, 3


def study(random, documents):
    strictness = random.normal(0, ANNOTATOR_SD, PEOPLE)
    for document in range(documents):
        level, segments = random.normal(TRUTH, DOCUMENT_SD), random.integers(5, 41)
        for system in "ab":
            who = random.integers(PEOPLE)
            mean = random.normal(level + strictness[who], TRANSLATION_SD)
            for segment, score in enumerate(random.normal(mean, SEGMENT_SD, segments).clip(0, 100)):
                keys = {"id": f"{document}-{segment}", "system": system, "doc": str(document)}
                yield keys | {"annotator": f"p{who}", "q": f"{score:.0f}"}


def outcome(rows, document, seed):
    tables = Report.of(rows, Scoring(ASKED, document=document).with_plan(seed=seed)).by_system
    covered = np.mean([figure.low <= TRUTH <= figure.high for figure in tables.figures.values()])
    return covered, tables.tests[0].significant


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--studies", type=int, default=400)
    parser.add_argument("--documents", type=int, nargs="+", default=[8, 30])
    arguments = parser.parse_args()
    for documents in arguments.documents:
        random = np.random.default_rng(documents)
        studies = (list(study(random, documents)) for _ in range(arguments.studies))
        found = [[outcome(rows, c, seed) for c in ("doc", "")] for seed, rows in enumerate(studies)]
        means = np.mean(found, axis=0)
        for unit, (covered, differ) in zip(("documents", "segments"), means, strict=True):
            print(
                f"{documents:3} documents, resampling {unit:9}: {covered:.1%} covered, "
                f"{differ:.1%} called different"
            )


if __name__ == "__main__":
    main()
