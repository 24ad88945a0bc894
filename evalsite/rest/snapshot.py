"""A study that can be scored away from its database, with the same results: in memory, or as plain
data for another machine."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from evalsite.protocol.questionnaire import Questionnaire
from evalsite.results.statistics.judges import Judge
from evalsite.results.statistics.scoring import Scoring
from evalsite.results.statistics.table import Table
from evalsite.results.study import Study

_AS_THEY_ARE = ("name", "text_columns", "details", "design", "study_file", "notes")


def in_memory(study: Study) -> Study:
    """The study as it is now, with every row read."""
    if study.answers:
        streamed = study.answers()
        answers = Table(streamed.columns, list(streamed.rows))
        study = replace(study, answers=lambda: answers)
    return replace(
        study,
        judgments=list(study.judgments()).copy,
        items=study.items and list(study.items()).copy,
        exclusions=list(study.exclusions()).copy,
        judges=[replace(judge, rows=list(judge.rows)) for judge in study.judges()].copy,
        parts=list(map(in_memory, study.parts)),
    )


def to_data(study: Study) -> dict[str, Any]:
    answers = study.answers and study.answers()
    return {key: getattr(study, key) for key in _AS_THEY_ARE} | {
        "scoring": study.scoring.to_json(),
        "questionnaire": study.scoring.questionnaire.to_data(),  # With its instructions.
        "judgments": list(study.judgments()),
        "items": study.items and list(study.items()),
        "exclusions": list(study.exclusions()),
        "answers": answers and {"columns": answers.columns, "rows": list(answers.rows)},
        "judges": [
            {"name": judge.name, "rows": list(judge.rows), "settings": judge.settings}
            for judge in study.judges()
        ],
        "parts": list(map(to_data, study.parts)),
    }


def from_data(data: Mapping[str, Any]) -> Study:
    asked, judges = Questionnaire.read(data["questionnaire"]), [Judge(**j) for j in data["judges"]]
    return Study(
        **{key: data[key] for key in _AS_THEY_ARE},
        scoring=replace(Scoring.from_json(data["scoring"]), questionnaire=asked),
        judgments=lambda: data["judgments"],
        items=None if data["items"] is None else lambda: data["items"],
        exclusions=lambda: data["exclusions"],
        answers=data["answers"] and (lambda: Table(**data["answers"])),
        judges=lambda: judges,
        parts=list(map(from_data, data["parts"])),
    )
