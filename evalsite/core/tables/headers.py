"""Which row is the header, and which of its cells is which of our columns."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from statistics import median_high

from evalsite.core.errors import InputError
from evalsite.core.tables.formats import Line

HEADER_WITHIN = 30
# Goes before the name of a user's column that would be taken for one of ours.
OWN_PREFIX = "source_"
PAIR = ("sentence1", "sentence2")
# What published data sets call the two sentences of a pair.
PAIR_NAMES = (
    ("premise", "hypothesis"),
    ("1string", "2string"),
    *((stem + a, stem + b) for stem in ("sentence", "sent") for a, b in ("12", "ab")),
)
# These say so only in a file that must hold pairs.
VAGUE_PAIR_NAMES = tuple(
    (stem + a, stem + b) for stem in ("s", "text", "string", "question") for a, b in ("12", "ab")
)

# For some of our columns, what the file calls each, or "" if it has none.
Columns = Mapping[str, str]


class NoHeader(InputError):
    """No row has all the required columns."""


@lru_cache(maxsize=4096)
def column_key(header: str) -> str:
    """What is left of a header without its case, spacing and punctuation."""
    return re.sub(r"[\W_]", "", trim(header).casefold())


def trim(cell: str) -> str:
    """For a name or an id, which must equal itself however it was typed."""
    return unicodedata.normalize("NFC", cell.strip())


def matching(wanted: str, names: Sequence[str]) -> list[int]:
    """Exactly if possible: Answer.q.1 and Answer.q.-1 differ only in punctuation."""
    alike = [place for place, name in enumerate(names) if column_key(name) == column_key(wanted)]
    return [place for place in alike if names[place] == wanted] or alike


@dataclass(frozen=True)
class Wanted:
    """`columns` is None where the user has no way to name any. `paths` may lead into cells that
    hold JSON, as may the required names and those in `columns`."""

    required: Sequence[str] = ()
    optional: Sequence[str] = ()
    columns: Columns | None = None
    paths: Sequence[str] = ()

    def titles(self, cells: Sequence[str]) -> list[str]:
        """The header's titles, and then the paths. A form's repeated question gets numbers."""
        names = [trim(cell) or f"column {place}" for place, cell in enumerate(cells, 1)]
        ours = {*self.required, *self.optional, *(self.columns or {}).values()}
        counts, seen, keys = Counter(names), Counter[str](), set(map(column_key, ours))
        for place, name in enumerate(names):
            if counts[name] > 1 and column_key(name) not in keys:
                seen[name] += 1
                names[place] = f"{name} {seen[name]}"
        return [*names, *self.roots(names)]

    def roots(self, names: Sequence[str]) -> dict[str, str]:
        """The names that are no column but a path into one, each with that column."""
        asked = (*self.required, *(self.columns or {}).values(), *self.paths)
        starts = {path: re.split(r"[.\[]", path)[0] for path in asked}
        return {
            path: root
            for path, root in starts.items()
            if root != path and root in names and not matching(path, names)
        }

    def places(self, cells: Sequence[str]) -> dict[int, str]:
        """The cells that are columns of ours, each with our name."""
        names, named = self.titles(cells), self.columns or {}
        spelling = {column_key(column): column for column in (*self.required, *self.optional)}
        found = {
            place: spelling.get(column_key(ours), ours)
            for ours, theirs in named.items()
            for place in (matching(theirs, names) if theirs else ())
        }
        taken = set(map(column_key, named))
        free = {column_key(name): at for at, name in enumerate(names) if at not in found}
        for place, key in enumerate(map(column_key, names)):
            if place not in found and key in taken:
                found[place] = OWN_PREFIX + names[place]
            elif place not in found and key in spelling:
                found[place] = spelling[key]
        if PAIR[0] in spelling and not {*PAIR, "sentence"} & {*found.values(), *named}:
            known = PAIR_NAMES + (VAGUE_PAIR_NAMES if PAIR[0] in self.required else ())
            pairs = [pair for pair in known if set(pair) <= set(free)]
            if len(pairs) == 1:
                found |= {free[key]: ours for key, ours in zip(pairs[0], PAIR, strict=True)}
        return found

    def missing(self, cells: Sequence[str]) -> list[str]:
        named, names = self.columns or {}, self.titles(cells)
        found = {*self.places(cells).values(), *map(column_key, named)}
        return [
            *(theirs for theirs in named.values() if theirs and not matching(theirs, names)),
            *(c for c in self.required if c not in found and column_key(c) not in found),
            *(c for c in self.required if named.get(c) == ""),
        ]

    def header_index(self, lines: Sequence[Line]) -> int | None:
        top = [cells for _, cells in lines[:HEADER_WITHIN]]
        if not self.required and top:  # A title is narrower than most rows.
            usual = median_high(map(len, top))
            return next(index for index, cells in enumerate(top) if len(cells) >= usual)
        found = [index for index, cells in enumerate(top) if not self.missing(cells)]
        # A title may be the very word that names a column, but it is narrower than the header.
        return max(found, key=lambda index: len(top[index]), default=None)

    def refusal(self, name: str, readings: Iterable[Sequence[Line]]) -> NoHeader:
        """`readings` are a file's sheets, or its lines by each separator, the likeliest first."""
        lines = (line for top in readings for line in (*top[Wanted().header_index(top) :], *top))
        number, cells = min(lines, key=lambda line: len(self.missing(line[1])), default=(1, []))
        missing = self.missing(cells)
        if not missing:
            return NoHeader(f"{name} has no rows.")
        error = NoHeader(
            f"{name}, row {number}: the header has no column {' or '.join(missing)}. "
            f"It needs {', '.join(self.required)}, and reads “{', '.join(cells)[:200]}”."
        )
        if self.columns is not None and (ours := [c for c in missing if c in self.required]):
            error.add_note(f"Name yours with {' '.join(f'--column {c}=NAME' for c in ours)}.")
        return error

    def check(self) -> None:
        for theirs, count in Counter((self.columns or {}).values()).items():
            if theirs and count > 1:
                raise InputError(f"The column “{theirs}” is named for {count} things. Choose one.")
