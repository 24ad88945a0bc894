"""From one source's outputs to its items."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from typing import Any

from evalsite.core.errors import InputError
from evalsite.core.typography import is_blank
from evalsite.corpora.files import MAX_DOCUMENT_LENGTH, OWN_CELLS, all_cells
from evalsite.corpora.records import OutputRecord
from evalsite.protocol.columns import VIEW
from evalsite.protocol.questionnaire import SENTENCES, Questionnaire
from evalsite.studies import sql
from evalsite.studies.annotation.deletions import words_removed
from evalsite.studies.launch.positions import Positions
from evalsite.studies.models import FrozenSource, Item
from evalsite.studies.records import DETAILS, counts_deletions

Texts = dict[str, str]
Outputs = Sequence[OutputRecord]

_NOT_ALPHANUMERIC = bytes(code for code in range(128) if not chr(code).isalnum())


def originals(record: OutputRecord, questionnaire: Questionnaire) -> list[str]:
    """The sentences in which its output's deletions are marked, if any are."""
    if not questionnaire.marks_deletions:
        return []
    cells = all_cells(record)
    return [cells[column] for column in questionnaire.views or [VIEW] if column in cells]


def worth_rating(record: OutputRecord, questionnaire: Questionnaire) -> bool:
    """Nobody is asked about a shortening that removes nothing, or an empty output that the
    questionnaire skips."""
    text = record.generated.text
    if is_blank(text):
        return not questionnaire.skips_empty
    return all(_letters(text) != _letters(each) for each in originals(record, questionnaire))


class ItemMaker:
    """Makes the items of one source at a time, and notes on the source which systems tie.

    Spreadsheets often have a source's long texts on one of its rows only, and that row's output
    may not be rated. So it is given all the `rows` of the file.
    """

    def __init__(
        self, questionnaire: Questionnaire, rows: Outputs, *, baseline: str, seed: int
    ) -> None:
        self.questionnaire, self._baseline = questionnaire, baseline
        self._positions, self._shown = Positions(seed), questionnaire.shown
        self._counts_deletions = counts_deletions(
            questionnaire, views=len(questionnaire.views) or 1
        )
        self._rows: dict[str, list[OutputRecord]] = defaultdict(list)
        self._cells: dict[tuple[str, str], str] = {}
        for row in rows:
            self._rows[row.source.key].append(row)

    def all_items(self, source: FrozenSource, records: Outputs) -> list[Item]:
        """One item for each view and each distinct output, or each two, whoever wrote them."""
        items: list[Item] = []
        for view, column, own in self._views(records):
            screens: dict[tuple[tuple[str, str], ...], dict[str, Any]] = {}
            for record in own:
                texts = self._texts(source, record, column)
                details = self._details(record, texts)
                screens.setdefault(tuple(texts.items()), {})[record.system] = details
            # Longest first: of several that hold another view, the bare one is then last.
            made = sorted(screens.items(), key=lambda entry: -len(dict(entry[0])["output"]))
            singles = [
                _item(source, view=view, texts=dict(texts), systems=systems)
                for texts, systems in made
            ]
            items += self._pairs(source, singles) if self.questionnaire.pairwise else singles
        return self._flag_other_views(source, items)

    def in_positions(self, systems: Sequence[str]) -> list[str]:
        return self._positions.arrange(systems)

    def items_for(
        self, source: FrozenSource, records: Outputs, lineup: Sequence[str]
    ) -> list[Item]:
        """For each view, one item with these systems' outputs in this order."""
        items = []
        for view, column, own in self._lined_up(records, lineup):
            if self._is_tie(own):
                source.ties += [[view, *sorted(lineup)]]
                continue
            texts = [self._texts(source, record, column) for record in own]
            details = {} if own[1:] else self._details(own[0], texts[0])
            item = _item(source, view=view, texts=self._side_by_side(source, texts))
            item.systems, item.rivals = {own[0].system: details}, [r.system for r in own[1:]]
            items.append(item)
        return self._flag_other_views(source, items)

    def count_items(self, records: Outputs, lineup: Sequence[str]) -> int:
        """How many `items_for` would make."""
        return sum(not self._is_tie(own) for _, _, own in self._lined_up(records, lineup))

    def texts_for(
        self, segments: Sequence[tuple[FrozenSource, Outputs]], lineup: Sequence[str]
    ) -> list[Texts]:
        """What a screen shows of each segment of a document, whether that is rated or not."""
        found = []
        for source, _ in segments:
            own = {record.system: record for record in self._rows[source.key]}
            cells = all_cells(own[lineup[0]]) if lineup[0] in own else {}
            texts = {name: cells.get(name) or self._cell(source, name) for name in self._shown}
            for column, system in zip(self.questionnaire.output_columns, lineup, strict=False):
                texts[column] = own[system].generated.text if system in own else ""
            found.append(texts)
        return found

    def _views(self, records: Outputs) -> Iterator[tuple[int, str, Outputs]]:
        """The number, the column and the outputs of each view that the records' source has."""
        views = self.questionnaire.views
        if not views and (bound := [r.system for r in records if r.generated.premise]):
            raise InputError(
                f"The outputs of {bound[0]} each belong to one premise, but the questionnaire "
                f"{self.questionnaire.name} does not rate those apart. Leave that system out."
            )
        lacking = SENTENCES[max(2, len(records[0].source.sentences)) :] if records else views
        for view, column in enumerate(views or [VIEW], 1):
            if column not in lacking:
                yield view, column, [r for r in records if r.generated.premise in (None, view)]

    def _lined_up(
        self, records: Outputs, lineup: Sequence[str]
    ) -> Iterator[tuple[int, str, Outputs]]:
        """A ranking does without a system that has no output here, as long as two are left."""
        for view, column, own in self._views([r for r in records if r.system in lineup]):
            if len(own) >= min(self.questionnaire.outputs, 2):
                yield view, column, sorted(own, key=lambda record: lineup.index(record.system))

    def _is_tie(self, records: Outputs) -> bool:
        return self.questionnaire.pairwise and len({r.generated.text for r in records}) == 1

    def _cell(self, source: FrozenSource, column: str) -> str:
        """The text that a source's rows give, if they give just one."""
        if (source.key, column) not in self._cells:
            found = {all_cells(row).get(column, "") for row in self._rows[source.key]} - {""}
            self._cells[source.key, column] = found.pop() if len(found) == 1 else ""
        return self._cells[source.key, column]

    def _texts(self, source: FrozenSource, record: OutputRecord, view: str) -> Texts:
        """Only those that the source does not hold, so that a long article is stored once."""
        cells, texts = all_cells(record), {}
        for name in self._shown:
            column = view if name == VIEW else name
            text = cells.get(column) or self._cell(source, column)
            if name == VIEW and is_blank(text):
                raise InputError(f"The {column} of “{source.key}” is empty.")
            if len(text) > MAX_DOCUMENT_LENGTH:
                raise InputError(
                    f"The {column} of “{source.key}” is past the limit of {MAX_DOCUMENT_LENGTH:,} "
                    "characters."
                )
            if name == VIEW or text != source.cells.get(name, ""):
                texts[name] = text
        return texts | {"output": record.generated.text}

    def _details(self, record: OutputRecord, texts: Texts) -> dict[str, Any]:
        given = record.generated.details
        details = {name: given[name] for name in (*DETAILS, OWN_CELLS) if name in given}
        if self._counts_deletions and "words_removed" not in details:
            details["words_removed"] = words_removed(texts[VIEW], texts["output"])
        return details

    def _flag_other_views(self, source: FrozenSource, items: list[Item]) -> list[Item]:
        views = {_letters(self._cell(source, column)) for column in self.questionnaire.views}
        for item in items if views else ():
            others = views - {_letters(item.texts[VIEW]), ""}
            outputs = [_letters(output) for output in item.outputs]
            item.shows_other = any(other in output for other in others for output in outputs)
        return items

    def _side_by_side(self, source: FrozenSource, screens: Sequence[Texts]) -> Texts:
        """The texts of one screen, from those that each of its outputs would have alone."""
        above = [{c: text for c, text in texts.items() if c != "output"} for texts in screens]
        if any(each != above[0] for each in above):
            raise InputError(
                f"The outputs of “{source.key}” have different texts to show above them, so "
                "they cannot stand side by side."
            )
        outputs = (texts["output"] for texts in screens)
        return above[0] | dict(zip(self.questionnaire.output_columns, outputs, strict=False))

    def _pairs(self, source: FrozenSource, singles: list[Item]) -> Iterator[Item]:
        def meet(a: str, b: str) -> bool:
            return not self._baseline or self._baseline in (a, b)

        for one in singles:
            tied = (pair for pair in combinations(sorted(one.systems), 2) if meet(*pair))
            source.ties += [[one.view, *pair] for pair in tied]
        for one, other in combinations(singles, 2):
            if not (pairs := [(a, b) for a in one.systems for b in other.systems if meet(a, b)]):
                continue
            sides = [(one, [a for a, _ in pairs]), (other, [b for _, b in pairs])]
            swapped = self._positions.swaps(pairs)
            (left, systems), (right, rivals) = sides[::-1] if swapped else sides
            yield _item(
                source,
                view=one.view,
                texts=self._side_by_side(source, [left.texts, right.texts]),
                systems={system: {} for system in systems},
                rivals=sorted(set(rivals)),
            )


def _item(source: FrozenSource, **values: Any) -> Item:
    return sql.unsaved(Item, values, source=source)


@lru_cache(maxsize=16)  # A sentence is compared with several systems' outputs in a row.
def _letters(text: str) -> str:
    """Its letters and digits, in lower case."""
    if text.isascii():
        return text.lower().encode().translate(None, _NOT_ALPHANUMERIC).decode()
    return "".join(filter(str.isalnum, text.casefold()))
