"""What counts when one person has several rows about one item."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from evalsite.core.errors import InputError
from evalsite.results.statistics.table import Row

Keep = Literal["first", "last"]
Key = tuple[object, ...]
Numbered = tuple[int, Row]


class Repeated(InputError):
    """Two different judgments of one item by one person, and no word on which counts."""

    def __init__(self, fact: str) -> None:
        way_on = (
            'Remove one of the two, or say in a mapping which counts: repeats = "first" or "last".'
        )
        super().__init__(f"{fact} {way_on}")
        self.fact = fact


@dataclass(frozen=True)
class Repeats:
    """With `partial`, a row answers only some questions, and other rows add to it."""

    keep: Keep | None = None
    partial: bool = False

    def one_each(
        self, file: str, rows: Iterable[tuple[Key, Numbered]], names: Sequence[str]
    ) -> list[Numbered]:
        """A row for each key. An excluded one gives way to the row that replaced it."""
        kept: dict[Key, Numbered] = {}
        added: dict[tuple[int, str], int] = {}
        for key, (number, row) in rows:
            first, earlier = kept.setdefault(at := (*key, row["excluded"]), (number, row))
            if earlier is row:
                continue
            for name in names:
                if self.partial and not row[name]:
                    continue
                if self.partial and (self.keep == "last" or not earlier[name]):
                    earlier[name], added[first, name] = row[name], number
                elif earlier[name] != row[name] and not (self.keep or row["excluded"]):
                    raise Repeated(
                        f"{file}, row {number}: “{row['annotator']}” judged the same id, system "
                        f"and premise otherwise in row {added.get((first, name), first)}."
                    )
            if self.keep == "last" and not self.partial:
                kept[at] = number, row
        return [each for at, each in kept.items() if not (at[-1] and (*at[:-1], False) in kept)]
