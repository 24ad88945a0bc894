"""The reduction systems as commands and jobs call them."""

import hashlib
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from evalsite.core.errors import InputError
from evalsite.core.typography import plain
from evalsite.corpora.records import Generated
from evalsite.jobs import runner
from evalsite.jobs.models import Job
from generation.interface import Sources
from reduction import models
from reduction.mining.sentence import Sentence, parse
from reduction.rules.catalogue import IGNORE_RATIO, SYSTEMS
from reduction.rules.deletion import Reduction
from reduction.rules.ruleset import BUILT_IN, RuleSet

if TYPE_CHECKING:
    from reduction.rules.application import Reducer


def generated(reduction: Reduction, *, by_rules: bool = True) -> Generated:
    """`deleted` holds character spans of the input, and `rules` the rule behind each."""
    reasons = [f"“{reduction.sentence[d.start : d.end]}” by {d.rule}" for d in reduction.deletions]
    details = {
        "words_removed": reduction.words_removed,
        **({"rules_matched": reduction.rules_matched} if by_rules else {}),
        "deleted": [[d.start, d.end] for d in reduction.deletions],
        "rules": [d.rule for d in reduction.deletions],
        "note": "; ".join(reasons) or "Nothing deleted.",
    }
    return Generated(reduction.text, details=details)


def _generate_all(
    system: str, sources: Sources, rule_set: int | Path | None = None, ratio: float | None = None
) -> list[list[Generated]]:
    chosen, sentences = reducer(rule_set), _parsed(tuple(text for (text,) in sources))
    return [[generated(chosen.apply(sentence, system, ratio))] for sentence in sentences]


def trim_all(sources: Sources, ratio: float | None = None, **_: Any) -> list[list[Generated]]:
    from reduction import trimming

    trimmed = trimming.trim([text for (text,) in sources], ratio)
    return [[generated(one, by_rules=False)] for one in trimmed]


def _one(many: Callable[..., Any], sentences: Sequence[str], **options: Any) -> list[Generated]:
    return many([sentences], **options)[0]


cases_all, rules_all, guarded_all = (partial(_generate_all, name) for name in SYSTEMS)
cases, rules, guarded, trim = (
    partial(_one, many) for many in (cases_all, rules_all, guarded_all, trim_all)
)


def settings(
    system: str, rule_set: int | Path | None = None, ratio: float | None = None
) -> dict[str, Any]:
    """The options that this system heeds, in words that outlast the rule set."""
    heeded: dict[str, Any] = {"rule_set": _in_words(rule_set)} if system in SYSTEMS else {}
    return heeded if system in IGNORE_RATIO else heeded | {"ratio": ratio}


def _in_words(rule_set: int | Path | None) -> str:
    if isinstance(rule_set, Path):
        return f"{rule_set.name} (SHA-256 {hashlib.sha256(rule_set.read_bytes()).hexdigest()[:12]})"
    return str(models.RuleSet.objects.get(pk=rule_set)) if rule_set else "built-in"


@lru_cache(maxsize=1)
def _parsed(texts: tuple[str, ...]) -> list[Sentence]:
    """Kept, because the systems take turns at the same sentences."""
    return list(parse(texts))


def reducer(rule_set: int | Path | None) -> "Reducer":
    """For a stored rule set's number, for a file, or with None for the built-in rule set."""
    if not isinstance(rule_set, int):
        path = rule_set or BUILT_IN
        return _load(path, path.stat().st_mtime_ns if path.is_file() else None)
    row = models.RuleSet.objects.filter(pk=rule_set).first()
    if row is None:
        raise InputError("The rule set that was chosen has been deleted.")
    return _load(row.pk, row.created_at)


@lru_cache(maxsize=4)
def _load(rule_set: int | Path, written: object) -> "Reducer":
    """The time tells apart rule sets that share a name, or a number, as after a restore."""
    from reduction.rules.application import Reducer

    if isinstance(rule_set, Path):
        return Reducer(RuleSet.load(rule_set))
    return Reducer(RuleSet.from_json(models.RuleSet.objects.get(pk=rule_set).data))


def start_trial(*, rule_set: models.RuleSet, sentence: str, ratio: float | None) -> Job:
    params = {"rule_set": rule_set.pk, "sentence": sentence, "ratio": ratio}
    return runner.start(TRIAL, title="Try a sentence", params=params)


def _trial(job: Job, _: None) -> list[dict[str, Any]]:
    chosen = reducer(job.params["rule_set"])
    text, ratio = plain(job.params["sentence"]), job.params["ratio"]
    results = []
    for system in reversed(SYSTEMS):
        (reduction,) = chosen.reduce([text], system, ratio)
        results.append({"system": system, "text": reduction.text, "runs": reduction.runs()})
    return results


TRIAL = runner.register(runner.Kind("reduction.trial", _trial, queue=runner.INTERACTIVE))
