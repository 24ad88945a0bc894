"""Putting a batch's items before a judge. The batch may be a draft."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pkgutil import resolve_name
from typing import Any, Protocol

from evalsite.core.errors import InputError
from evalsite.core.extensions import JUDGES
from evalsite.core.names import NAME_LENGTH
from evalsite.corpora.files import Settings
from evalsite.judges.prompted import Answers, PromptedJudge, Screen, with_neighbours
from evalsite.llm.chat import Ask, Request, Sampling
from evalsite.protocol.questionnaire import Questionnaire
from evalsite.results.statistics.ratings import COUNTS, item_columns
from evalsite.results.statistics.table import Row
from evalsite.studies import records
from evalsite.studies.models import Batch, Item


class BuiltInJudge(Protocol):
    """A judge that another app registers in `extensions.JUDGES`."""

    description: str

    @property
    def settings(self) -> Settings: ...

    def fits(self, questionnaire: Questionnaire) -> bool: ...

    def check(self, questionnaire: Questionnaire) -> None: ...

    def requests(self, questionnaire: Questionnaire, shown: Sequence[Screen]) -> list[Request]: ...

    def answer(
        self, questionnaire: Questionnaire, shown: Sequence[Screen], ask: Ask
    ) -> Iterator[Answers | InputError]: ...


AnyJudge = PromptedJudge | BuiltInJudge
_SWAPPED = {"output_a": "output_b", "system_a": "system_b"}
_SWAPPED |= {b: a for a, b in _SWAPPED.items()}


def built_in_judges() -> dict[str, BuiltInJudge]:
    return {name: resolve_name(path)() for name, path in JUDGES.items()}


def judge_of(settings: Mapping[str, Any]) -> AnyJudge:
    if "built_in" in settings:
        return built_in_judges()[settings["built_in"]]
    keys = {key: value for key, value in settings.items() if key != "schema"}
    return PromptedJudge(Sampling.read(keys), settings.get("schema", True))


def requests(judge: AnyJudge, batch: Batch, items: Iterable[Item]) -> list[Request]:
    return judge.requests(batch.questionnaire, [screen for *_, screen in _screens(batch, items)])


def answer(
    judge: AnyJudge, batch: Batch, items: Sequence[Item], ask: Ask, texts: Sequence[str] = ()
) -> tuple[list[Row], list[tuple[str, str]]]:
    """Rows for a `Judge`, with these columns of `texts`, and what failed with why. A preference
    counts only if it was answered in both orders."""
    screens, rows = _screens(batch, items), []
    columns = (*item_columns(batch.questionnaire), *COUNTS, *texts)
    answers = list(judge.answer(batch.questionnaire, [screen for *_, screen in screens], ask))
    failed: dict[int, tuple[str, str]] = {}
    for (item, _, _), given in zip(screens, answers, strict=True):
        if isinstance(given, InputError):
            about = ", ".join([*item.systems, *item.rivals]) + (
                f", premise {item.view}" if batch.views > 1 else ""
            )
            failed[item.number] = (f"{item.source} ({about})", str(given))
    for (item, swapped, _), given in zip(screens, answers, strict=True):
        if item.number not in failed and isinstance(given, dict):
            own = ({c: row[c] for c in columns if c in row} for row in records.rows_of(batch, item))
            rows += [_turned(row, swapped) | given for row in own]
    return rows, list(failed.values())


def orders(questionnaire: Questionnaire) -> tuple[bool, ...]:
    """For each time that an item is asked, whether its two outputs are swapped."""
    return (False, True) if questionnaire.pairwise else (False,)


def _screens(batch: Batch, items: Iterable[Item]) -> list[tuple[Item, bool, Screen]]:
    return [
        (item, swapped, _screen(batch.questionnaire, item, swapped))
        for item in items
        for swapped in orders(batch.questionnaire)
    ]


def _screen(questionnaire: Questionnaire, item: Item, swapped: bool) -> Screen:
    before, after = ([_turned(s, swapped) for s in side] for side in item.neighbours())
    return with_neighbours(
        questionnaire, _turned(item.shown(questionnaire), swapped), before, after
    )


def _turned(cells: Row, swapped: bool) -> Row:
    return {_SWAPPED.get(key, key): cell for key, cell in cells.items()} if swapped else cells


def usual_name(judge: AnyJudge) -> str:
    return str(judge.settings.get("model") or judge.settings["built_in"])[-NAME_LENGTH:]
