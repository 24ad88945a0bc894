"""One `Scoring` for several studies, or the reason why there can be none."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from evalsite.core.errors import InputError
from evalsite.protocol.columns import VIEW
from evalsite.protocol.study_file import differences
from evalsite.results.pooling.matching import Part
from evalsite.results.statistics.scoring import Scoring
from evalsite.results.statistics.table import Row
from evalsite.results.study import Study

DIFFERENCES_SHOWN = 3


def check_alike(first: Study, other: Study) -> None:
    if bool(first.scoring.judges) != bool(other.scoring.judges):
        judged, rated = (first, other) if first.scoring.judges else (other, first)
        mixed = InputError(
            f"“{judged.name}” holds a model's ratings, which are never scored together with "
            f"people's, such as those of “{rated.name}”."
        )
        mixed.add_note("To compare them, give the model's after --judges.")
        raise mixed
    one, two = _asked(first.scoring), _asked(other.scoring)
    if not (first.scoring.premises and other.scoring.premises):  # A file from elsewhere.
        one["screen"] = two["screen"] = None
    if found := list(differences(one, two))[:DIFFERENCES_SHOWN]:
        raise InputError(
            f"“{first.name}” and “{other.name}” did not ask the same, and so cannot be scored "
            f"together. From the first to the second, {'; '.join(found)}."
        )


def pooled_scoring(parts: Sequence[Part], rows: Iterable[Row]) -> Scoring:
    """Under the first study's plan, which departs from that of any that had another."""
    scorings = [part.study.scoring for part in parts]
    first = scorings[0]
    plans = (replace(s.frozen_plan, seed=first.plan.seed) for s in scorings if s.frozen_plan)
    return replace(
        first,
        **_counts(parts, _rated(rows, first)),
        frozen_plan=next((plan for plan in plans if plan != first.plan), first.frozen_plan),
        premises=next((each.premises for each in scorings if each.premises), None),
        interim=any(each.interim for each in scorings),
        simulated=any(each.simulated for each in scorings),
        closed_at=_closed_at(parts),
        rules=_rules(parts),
        judges=_partial_to(parts),
        system_settings={
            part.systems.get(system, system): settings
            for part in parts
            for system, settings in part.study.scoring.system_settings.items()
        },
    )


def _asked(scoring: Scoring) -> dict[str, Any]:
    asked = scoring.questionnaire
    questions = {
        question.name: {
            "kind": question.kind,
            "text": question.text,
            "answers": question.summary(),
            "scores": [[option.value, option.score] for option in question.options],
            "when": {name: list(answers) for name, answers in question.when.items()},
        }
        for question in sorted(asked.questions, key=lambda question: question.name)
    }
    measures = sorted(asked.all_measures, key=lambda measure: measure.name)
    return {
        "questions": questions,
        "document": scoring.document,
        "measures": {each.name: each.model_dump(exclude={"label"}) for each in measures},
        "screen": {"views": scoring.premises, "show": [c for c in asked.shown if c != VIEW]},
    }


def _rated(rows: Iterable[Row], scoring: Scoring) -> dict[str, set[str]]:
    """By system, the sources on which it has a row."""
    rated: dict[str, set[str]] = defaultdict(set)
    for row in rows:
        for column in scoring.questionnaire.system_columns:
            if row[column]:
                rated[row[column]].add(row["id"])
    return rated


def _counts(parts: Sequence[Part], rated: dict[str, set[str]]) -> dict[str, Any]:
    """An export only counts the outputs that have no judgment. So those of a source that an
    earlier study also had for that system are taken to be counted already."""
    counts: dict[str, dict[str, int]] = {"empty": {}, "unchanged": {}, "planned": {}}
    covered: dict[str, set[str]] = defaultdict(set)
    sources: set[str] = set()
    unseen = 0
    for part in parts:
        scoring, own = part.study.scoring, set(part.sources.values())
        hidden = max(0, scoring.sources - len(own))
        shared_hidden = min(hidden, unseen) if own & sources else 0
        own_rated = _rated(map(part.renamed, part.rows), scoring)
        for system, name in part.systems.items():
            gaps = own - own_rated[name]
            waiting = scoring.planned.get(system, 0) - len(own_rated[name])
            left = {
                "empty": scoring.empty.get(system),
                "unchanged": scoring.unchanged.get(system),
                "planned": max(0, waiting - len(gaps & rated[name])),
            }
            again = len(gaps & covered[name] - rated[name]) + (
                shared_hidden if covered[name] else 0
            )
            for key, count in left.items():
                if count is not None:
                    counts[key][name] = counts[key].get(name, 0) + max(0, count - again)
                    again = max(0, again - count)
            covered[name] |= own
        sources |= own
        unseen += hidden - shared_hidden
    planned = {name: len(rated[name]) + waiting for name, waiting in counts["planned"].items()}
    return counts | {"planned": planned, "sources": len(sources) + unseen}


def _closed_at(parts: Sequence[Part]) -> tuple[int, int] | None:
    if not any(part.study.scoring.closed_at for part in parts):
        return None
    totals: Counter[int] = Counter()
    for part in parts:
        counted = (row for row in part.rows if row["annotator"] and not row["excluded"])
        had = len({(row["id"], row.get("item"), row["annotator"]) for row in counted})
        totals.update(dict(enumerate(part.study.scoring.closed_at or (had, had))))
    return totals[0], totals[1]


def _partial_to(parts: Sequence[Part]) -> dict[str, tuple[str, ...]]:
    found: dict[str, set[str]] = defaultdict(set)
    for part in parts:
        for judge, systems in part.study.scoring.judges.items():
            found[judge].update(part.systems.get(system, system) for system in systems)
    return {judge: tuple(sorted(systems)) for judge, systems in found.items()}


def _rules(parts: Sequence[Part]) -> dict[str, tuple[int, int]]:
    """They are of a system's whole corpus, so equal counts are of the same one."""
    found: dict[str, set[tuple[int, int]]] = defaultdict(set)
    for part in parts:
        for system, counts in part.study.scoring.rules.items():
            found[part.systems.get(system, system)].add(counts)
    return {s: (sum(r for r, _ in own), sum(n for _, n in own)) for s, own in found.items()}
