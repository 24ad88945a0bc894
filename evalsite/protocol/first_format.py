"""Upgrading a questionnaire that was stored in the first format.

That format had one sentence and one output on a screen, and only questions with options. Its
measures and checks followed from the questionnaire's name, so they are frozen here: editing a
built-in must not rescore old ratings. A migration calls this module. It therefore imports nothing
of ours, and what it returns must never change.
"""

from copy import deepcopy
from typing import Any

_TWO_VIEWS = {"views": ["sentence1", "sentence2"]}
_IMPLIED: dict[str, dict[str, Any]] = {
    "intersection": {
        **_TWO_VIEWS,
        "skips_empty": True,
        "measures": [
            {
                "name": "validity",
                "label": "Validity",
                "question": "new_information",
                "views": "planned",
            },
            {
                "name": "fluency",
                "label": "Fluency",
                "question": "grammaticality",
                "views": "pooled",
            },
            {
                "name": "harmonic_mean",
                "label": "Harmonic mean",
                "statistic": "harmonic",
                "of": ["validity", "fluency"],
            },
        ],
        "oracle_by": "fluency",
        "checks": [
            {"make": "same", "expected": {"new_information": ["no"]}},
            {"make": "added-fact", "expected": {"new_information": ["yes"]}},
            {"make": "scrambled", "expected": {"grammaticality": ["1", "2"]}},
        ],
    },
    "reduction": {
        "views": [],
        "skips_empty": True,
        "measures": [
            {
                "name": "mean_rank",
                "label": "Mean rank",
                "question": "quality",
                "views": "pooled",
                "weight": "words_removed",
            },
            {"name": "precision", "label": "Precision", "statistic": "share", "of": ["mean_rank"]},
        ],
        "oracle_by": "",
        "checks": [
            {"make": "filler-removed", "expected": {"quality": ["3"]}},
            {"make": "gutted", "expected": {"quality": ["1", "2"]}},
        ],
    },
}


def upgraded(data: Any) -> Any:
    """The questionnaire in today's format. Data in any later format is returned as it is."""
    if not isinstance(data, dict) or "premise_label" not in data:
        return data
    data = dict(data)
    headings = {"sentence": data.pop("premise_label"), "output": data.pop("hypothesis_label", "")}
    implied = deepcopy(_IMPLIED.get(str(data.get("name")), _TWO_VIEWS))
    for key, upgrade in (("questions", _question), ("examples", _example), ("practice", _example)):
        if isinstance(data.get(key), list):
            data[key] = [upgrade(**each) if isinstance(each, dict) else each for each in data[key]]
    return data | implied | {"show": ["sentence"], "headings": headings}


def _question(options: Any = None, ordered: Any = True, **rest: Any) -> dict[str, Any]:
    return rest | {"kind": "scale" if ordered else "choice", "answers": options}


def _example(premise: Any = None, hypothesis: Any = None, **rest: Any) -> dict[str, Any]:
    return rest | {"texts": {"sentence": premise, "output": hypothesis}}
