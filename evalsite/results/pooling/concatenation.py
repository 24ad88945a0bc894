"""Files whose names tell their rows apart, as one for each annotator, are parts of one table."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from evalsite.core.errors import InputError
from evalsite.results.pooling.scoring import check_alike
from evalsite.results.study import Study


def concatenated(studies: Sequence[Study]) -> Study:
    first, *others = studies
    [(name, times)] = Counter(Path(study.name).stem for study in studies).most_common(1)
    if times > 1:
        raise InputError(
            f"{times} files are called “{name}”, and here a file's name tells its ratings from "
            "the others'. Give each its own name."
        )
    for other in others:
        check_alike(first, other)
    rows = [row for study in studies for row in study.judgments()]
    rated = {row.get(c) for row in rows for c in first.scoring.questionnaire.system_columns}
    scorings = [study.scoring for study in studies]
    scoring = replace(
        first.scoring,
        planned={s: n for each in scorings for s, n in each.planned.items() if s not in rated},
        judges={judge: own for each in scorings for judge, own in each.judges.items()},
    )
    return Study(
        " + ".join(study.name for study in studies),
        scoring,
        lambda: rows,
        text_columns=list(dict.fromkeys(c for study in studies for c in study.text_columns)),
        details=list(dict.fromkeys(c for study in studies for c in study.details)),
        notes=[note for study in studies for note in study.notes],
    )
