"""Do published studies of three designs, read through mappings, give their published figures?

    python benchmarks/published_designs.py DATA

DATA holds designs/gec2015-*.csv, designs/asset-sliders.csv and designs/esa-*.csv. Each file is read
unedited. The script ends with an error if a figure is further off than its tolerance.
"""

import csv
import io
import sys
import time
from pathlib import Path

from evalsite.results.exports.methods import methods_paragraph
from evalsite.results.reading import read_study

MAPPINGS = Path(__file__).parents[1] / "examples" / "mappings"
# Of fluency, meaning and simplicity, by arithmetic and by the package krippendorff.
ASSET_MEANS, ASSET_ALPHAS = (56.72, 49.26, 39.60), (0.561, 0.587, 0.435)


def by_system(rows):
    return {row["system"]: row for row in rows}


def reference(file):
    return by_system(csv.DictReader(io.StringIO(file.read_text())))


def against(found, column, expected, theirs, sign=1):
    return [(found[name][column], sign * float(row[theirs])) for name, row in expected.items()]


def gec(folder):
    start = time.process_time()
    list(csv.DictReader(io.StringIO((folder / "gec2015-preferences.csv").read_text())))
    parsing, start = time.process_time() - start, time.process_time()
    study = read_study(folder / "gec2015-preferences.csv", mapping=MAPPINGS / "gec2015.toml")
    report = study.report()
    tables = {name: report.table(name) for name in report.tables}
    methods_paragraph(study, report)
    seconds = time.process_time() - start
    print(
        f"GEC 2015: reading {len(report.ratings):,} rows and making all {len(tables)} tables took "
        f"{seconds:.1f} s of CPU time, {seconds / parsing:.0f} times that of csv.DictReader alone"
    )
    found, expected = by_system(tables["systems"].rows), reference(folder / "gec2015-reference.csv")
    wins = against(found, "preference_wins", expected, "published_expected_wins")
    yield "GEC 2015, expected wins", wins, 0.001
    yield "GEC 2015, strengths", against(found, "preference", expected, "bt_ties_half"), 0.01


def asset(folder):
    report = read_study(folder / "asset-sliders.csv", mapping=MAPPINGS / "asset.toml").report()
    [row] = report.table("systems").rows
    means = [row[name] for name in ("fluency", "meaning", "simplicity")]
    alphas = [
        r["value"] for r in report.table("agreement").rows if r["statistic"] == "interval_alpha"
    ]
    yield "ASSET, means", list(zip(means, ASSET_MEANS, strict=True)), 0.005
    yield "ASSET, interval alphas", list(zip(alphas, ASSET_ALPHAS, strict=True)), 0.0005


def esa(folder):
    expected = reference(folder / "esa-reference.csv")
    for kept, excluded in ((1, 2), (2, 1)):
        text = (MAPPINGS / "esa.toml").read_text().replace("round = 2", f"round = {excluded}")
        mapping = io.BytesIO(text.encode())
        mapping.name = "esa.toml"
        study = read_study(
            folder / "esa-scores.csv", mapping=mapping, spans=folder / "esa-spans.csv"
        )
        found = by_system(study.report().table("systems").rows)
        scores = against(found, "score", expected, f"score_round{kept}")
        penalties = against(found, "errors", expected, f"span_penalty_round{kept}", sign=-1)
        yield f"ESA round {kept}, scores", scores, 0.0001
        yield f"ESA round {kept}, span penalties", penalties, 0.0001


def main():
    folder, missed = Path(sys.argv[1]) / "designs", False
    for study in (gec, asset, esa):
        for name, pairs, tolerance in study(folder):
            worst = max(abs(ours - theirs) for ours, theirs in pairs)
            print(
                f"{name:32} {len(pairs):2} figures, at most {worst:.5f} off (allowed: {tolerance})"
            )
            missed |= worst > tolerance
    sys.exit(missed)


if __name__ == "__main__":
    main()
