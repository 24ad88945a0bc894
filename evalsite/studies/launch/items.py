"""From one source's outputs to its items."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from random import Random
from typing import Any

from evalsite.core.errors import InputError
from evalsite.corpora.files import MAX_DOCUMENT_LENGTH, OWN_CELLS, all_cells
from evalsite.corpora.records import OutputRecord
from evalsite.protocol.columns import VIEW
from evalsite.protocol.questionnaire import Questionnaire
from evalsite.studies.annotation.deletions import words_removed
from evalsite.studies.models import FrozenSource, Item
from evalsite.studies.records import DETAILS, counts_deletions

Texts = dict[str, str]


def originals(record: OutputRecord, questionnaire: Questionnaire) -> list[str]:
    """The sentences in which its output's deletions are marked, if any are."""
    if not questionnaire.marks_deletions:
        return []
    return [all_cells(record).get(column, "") for column in questionnaire.views or [VIEW]]


def worth_rating(record: OutputRecord, questionnaire: Questionnaire) -> bool:
    """Nobody is asked about an empty output, or about a shortening that removes nothing."""
    text = record.generated.text
    return bool(text) and all(
        _letters(text) != _letters(original) for original in originals(record, questionnaire)
    )


class Sides:
    """Puts two outputs left and right, so that each two systems take turns from a seeded start."""

    def __init__(self, seed: int) -> None:
        self._random = Random(f"sides {seed}")
        self._on_the_left: Counter[tuple[str, str]] = Counter()

    def swaps(self, pairs: Sequence[tuple[str, str]]) -> bool:
        """For one item, given the pairs of systems that share it."""
        lead = sum(self._on_the_left[a, b] - self._on_the_left[b, a] for a, b in pairs)
        swap = lead > 0 if lead else self._random.random() < 0.5
        self._on_the_left.update((b, a) if swap else (a, b) for a, b in pairs)
        return swap


class ItemMaker:
    """Makes one item for each view and distinct screen, whichever systems wrote its texts.

    Spreadsheets often have a source's long texts on one of its rows only, and that row's output
    may not be rated. So it is given all the `rows` of the file.
    """

    def __init__(
        self,
        questionnaire: Questionnaire,
        rows: Sequence[OutputRecord],
        *,
        baseline: str,
        seed: int,
    ) -> None:
        self.questionnaire, self.baseline, self.sides = questionnaire, baseline, Sides(seed)
        self._rows: dict[str, list[OutputRecord]] = defaultdict(list)
        for row in rows:
            self._rows[row.source.key].append(row)

    def _cell(self, source: FrozenSource, column: str) -> str:
        """The text that a source's rows give, if they give just one."""
        found = {all_cells(row).get(column, "") for row in self._rows[source.key]} - {""}
        return found.pop() if len(found) == 1 else ""

    def items(self, source: FrozenSource, records: Sequence[OutputRecord]) -> list[Item]:
        """Notes on the source the `ties` of systems that wrote the same."""
        views, items = self.questionnaire.views, []
        for view, column in enumerate(views or [VIEW], 1):
            if not views and (tied := [r.system for r in records if r.generated.premise]):
                raise InputError(
                    f"The outputs of {tied[0]} each belong to one premise, but the questionnaire "
                    f"{self.questionnaire.name} does not rate those apart. Leave that system out."
                )
            screens: dict[tuple[tuple[str, str], ...], dict[str, Any]] = {}
            for record in (r for r in records if r.generated.premise in (None, view)):
                texts = self._texts(source, record, column)
                details = self._details(record, texts)
                screens.setdefault(tuple(texts.items()), {})[record.system] = details
            others = {self._cell(source, v) for v in views} - {self._cell(source, column), ""}
            # Longest first: of several that hold the other view, the bare one is then last.
            made = sorted(screens.items(), key=lambda entry: -len(dict(entry[0])["output"]))
            singles = [
                Item(source=source, view=view, texts=dict(texts), systems=systems)
                for texts, systems in made
            ]
            for item in self._pairs(source, singles) if self.questionnaire.pairwise else singles:
                outputs = [_letters(output) for output in item.outputs]
                item.shows_other = any(_letters(o) in output for o in others for output in outputs)
                items.append(item)
        return items

    def _texts(self, source: FrozenSource, record: OutputRecord, view: str) -> Texts:
        """Those that the source does not hold under that name, so that a document is kept once."""
        cells, texts = all_cells(record), {}
        for name in self.questionnaire.shown:
            column = view if name == VIEW else name
            text = cells.get(column) or self._cell(source, column)
            if name == VIEW and not text:
                raise InputError(f"The {column} of “{source.key}” is empty.")
            if len(text) > MAX_DOCUMENT_LENGTH:
                raise InputError(
                    f"The {column} of “{source.key}” is past the limit of {MAX_DOCUMENT_LENGTH:,} "
                    "characters."
                )
            if name == VIEW or text != source.cells.get(name):
                texts[name] = text
        return texts | {"output": record.generated.text}

    def _details(self, record: OutputRecord, texts: Texts) -> dict[str, Any]:
        given = record.generated.details
        details = {name: given[name] for name in (*DETAILS, OWN_CELLS) if name in given}
        if counts_deletions(self.questionnaire, views=len(self.questionnaire.views) or 1):
            details.setdefault("words_removed", words_removed(texts[VIEW], texts["output"]))
        return details

    def _pairs(self, source: FrozenSource, singles: list[Item]) -> Iterator[Item]:
        def meet(a: str, b: str) -> bool:
            return not self.baseline or self.baseline in (a, b)

        for one in singles:
            tied = (pair for pair in combinations(sorted(one.systems), 2) if meet(*pair))
            source.ties += [[one.view, *pair] for pair in tied]
        for one, other in combinations(singles, 2):
            above, below = (
                {c: t for c, t in i.texts.items() if c != "output"} for i in (one, other)
            )
            if above != below:
                raise InputError(
                    f"The outputs of “{source.key}” have different texts to show above them, so "
                    "they cannot stand side by side."
                )
            if not (pairs := [(a, b) for a in one.systems for b in other.systems if meet(a, b)]):
                continue
            sides = [(one, [a for a, _ in pairs]), (other, [b for _, b in pairs])]
            (left, systems), (right, rivals) = sides[::-1] if self.sides.swaps(pairs) else sides
            yield Item(
                source=source,
                view=one.view,
                texts=above | {"output_a": left.texts["output"], "output_b": right.texts["output"]},
                systems={system: {} for system in systems},
                rivals=sorted(set(rivals)),
            )


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
