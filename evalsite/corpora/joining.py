"""Finding each output's source: by its id, by a column of ids or texts, or by its position.

Files are read as streams. Of each cell only a hash is kept, so that a million rows fit in memory.
"""

import re
import unicodedata
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from evalsite.core.errors import InputError
from evalsite.core.wording import amount
from evalsite.corpora.records import OWN_CELLS, OutputRecord, SourceRecord

# Stand-ins for a column's name: all of a source's sentences, and its id. No header has a null.
_SENTENCES, _ID = "\0sentences", "\0id"
_NUMBER = re.compile(r"[\d\s.,+-]*")
_ID_TITLE = re.compile(r"(?i:(^|[^a-z])(q?id|uu?id|idx|index|key|no|number))$|[a-z]I[dD]$")
# Cells of this mean length are texts, and not labels.
TEXT_LENGTH = 15
# A column holds the sources' texts if this share of its cells are among them.
SAME_TEXTS = 0.75
MAX_SYSTEMS = 10_000
_SKIPPED = -1


class UnknownSource(InputError):
    """The file does not say which source an output belongs to."""

    def __init__(self, cause: str) -> None:
        super().__init__(cause)
        self.add_note("If a column holds the ids, name it with --column id=NAME.")


@dataclass(frozen=True)
class OutputFile:
    """`read` gives the file's outputs anew at each call; a row with no id has the key "". In a file
    that is `aligned` with a file of sources, each line is a source, whatever its text."""

    name: str
    read: Callable[[], Iterable[OutputRecord]]
    aligned: bool = False


class _Column:
    """The hash of each cell: `exact`, and `loose` for the same words however they are spaced."""

    def __init__(self, cells: Iterable[str] = ()) -> None:
        self.exact, self.loose = array("q"), array("q")
        self.length, self.numeric = 0, True
        for cell in cells:
            self.add(cell)

    def add(self, cell: str) -> None:
        self.exact.append(hash(cell))
        self.loose.append(hash(" ".join(unicodedata.normalize("NFC", cell).split())))
        self.length += len(cell)
        self.numeric = self.numeric and bool(_NUMBER.fullmatch(cell))

    @property
    def mean_length(self) -> float:
        return self.length / len(self.exact)


class _Index:
    """Sources, or the rows of a file, in their order."""

    def __init__(self) -> None:
        self.keys: list[str] = []
        self.sentence_counts = bytearray()
        self.columns: dict[str, _Column] = {}

    def __len__(self) -> int:
        return len(self.keys)

    def add(self, source: SourceRecord) -> None:
        cells = source.extra
        if source.sentences:
            cells = {_SENTENCES: " \0 ".join(map(str.strip, source.sentences)), **cells}
        for name in cells:
            if name not in self.columns:
                self.columns[name] = _Column([""] * len(self))
        for name, column in self.columns.items():
            column.add(cells.get(name, ""))
        self.keys.append(source.key)
        self.sentence_counts.append(len(source.sentences))

    def copy(self, other: "_Index", place: int, key: str) -> None:
        for name, column in self.columns.items():
            theirs = other.columns.get(name)
            column.exact.append(theirs.exact[place] if theirs else hash(""))
            column.loose.append(theirs.loose[place] if theirs else hash(""))
            column.length += round(theirs.mean_length) if theirs else 0
            column.numeric = column.numeric and (not theirs or theirs.numeric)
        self.keys.append(key)
        self.sentence_counts.append(other.sentence_counts[place])


class _Rows(_Index):
    """A file's outputs. A `series` is those of one system for one premise."""

    def __init__(self, file: OutputFile) -> None:
        super().__init__()
        self.file, self.numbers, self.series = file, array("i"), array("i")
        self.empty, self.series_numbers = bytearray(), dict[tuple[str, int], int]()
        for record in file.read():
            self.add(record.source)
            self.numbers.append(record.row)
            self.empty.append(not record.generated.text.strip())
            series = (record.system, record.generated.premise or 0)
            self.series.append(self.series_numbers.setdefault(series, len(self.series_numbers)))

    def at(self, row: int) -> str:
        return f"{self.file.name}, row {self.numbers[row]}"

    def positions(self) -> Iterator[int]:
        """Each output's position within its series."""
        seen = Counter[int]()
        for series in self.series:
            yield seen[series]
            seen[series] += 1


class Join:
    """The outputs of some files, each with the position of its source.

    The sources are those of a `corpus`, of this name. Without one they come from the first file,
    and later files may add to them.
    """

    def __init__(
        self,
        files: Sequence[OutputFile],
        corpus: tuple[str, Iterable[SourceRecord]] | None = None,
    ) -> None:
        self.files, self._sources, self._growing = files, _Index(), corpus is None
        self._holder = f"the corpus “{corpus[0]}”" if corpus else files[0].name
        for source in corpus[1] if corpus else ():
            self._sources.add(source)
        self._known = len(self._sources)
        self._by_key = {key: place for place, key in enumerate(self._sources.keys)}
        self._places: list[array[int]] = []
        self._numbered = False
        # Columns that differ between one source's rows, such as a score, are about the outputs.
        self._about_outputs: set[str] = set()
        self.columns: dict[str, None] = {}
        self.systems = Counter[str]()
        # For each file, the words for what it was joined by.
        self.joined_by: list[str] = []
        taken: dict[str, dict[int, int]] = defaultdict(dict)
        for file in files:
            self._add(_Rows(file), taken)
        self._by_key.clear()

    @property
    def keys(self) -> Sequence[str]:
        return self._sources.keys

    @property
    def sentence_counts(self) -> Sequence[int]:
        return self._sources.sentence_counts

    def new_sources(self) -> Iterator[SourceRecord]:
        """Those that the files bring, in the order of their positions."""
        names = [c for c in self._sources.columns if c not in {_SENTENCES, *self._about_outputs}]
        wanted = self._known
        for _, place, record in self._records():
            if wanted == len(self._sources):
                return
            if place == wanted:
                extra = {name: record.source.extra.get(name, "") for name in names}
                yield SourceRecord(self.keys[place], record.source.sentences, extra)
                wanted += 1

    def outputs(self) -> Iterator[tuple[str, int, OutputRecord]]:
        """A file's name, a source's position, and an output. Its details have the cells of its row
        that its source lacks."""
        shared = {c: v.exact for c, v in self._sources.columns.items()}
        for name in self._about_outputs if self._growing else ():
            del shared[name]
        for file, place, record in self._records():
            own = {
                name: cell
                for name, cell in record.source.extra.items()
                if name not in shared or shared[name][place] != hash(cell)
            }
            if own:
                details = record.generated.details
                details = {**details, OWN_CELLS: own | details.get(OWN_CELLS, {})}
                record = replace(record, generated=replace(record.generated, details=details))
            yield file, place, record

    def _records(self) -> Iterator[tuple[str, int, OutputRecord]]:
        for file, places in zip(self.files, self._places, strict=True):
            for place, record in zip(places, file.read(), strict=True):
                if place != _SKIPPED:
                    yield file.name, place, record

    def _add(self, rows: _Rows, taken: dict[str, dict[int, int]]) -> None:
        if not len(self._sources):
            self._sources.columns = {name: _Column() for name in rows.columns}
            how, found = "", self._first_file(rows)
        elif all(rows.keys):
            how, found = "their ids", (self._by_id(rows, row) for row in range(len(rows)))
        elif not rows.columns and not any(rows.keys):
            how, found = "their order", self._by_position(rows)
        else:
            theirs, ours = self._matching_columns(rows)
            how, found = _words(theirs), self._by_column(rows, theirs, ours)
        places = array("i", found)
        self._check_texts(rows, places)
        self._check_repeats(rows, places, taken)
        self._places.append(places)
        self.joined_by.append(how)
        self.columns |= dict.fromkeys(name for name in rows.columns if name != _SENTENCES)

    def _new_source(self, rows: _Rows, row: int) -> int:
        key = rows.keys[row] or str(len(self._sources) + 1)
        if key in self._by_key:
            raise InputError(
                f"{rows.at(row)}: it has no id, and another row uses its number, {key}."
            )
        self._by_key[key] = len(self._sources)
        self._sources.copy(rows, row, key)
        self._numbered = self._numbered or not rows.keys[row]
        return len(self._sources) - 1

    def _first_file(self, rows: _Rows) -> Iterator[int]:
        same = rows.numbers if rows.file.aligned or all(rows.keys) else _source_marks(rows)
        used = set() if all(rows.keys) else set(rows.keys)
        places: dict[int, int] = {}
        for row, key in enumerate(rows.keys):
            place = self._by_key.get(key) if key else places.get(same[row])
            if place is None:
                place = self._new_source(rows, row)
                if not key and self.keys[place] in used:
                    cause = f"it has no id, and another row uses its number, {self.keys[place]}"
                    raise InputError(f"{rows.at(row)}: {cause}.")
                if not key:
                    places[same[row]] = place
            yield place

    def _may_add(self, rows: _Rows) -> bool:
        """Whether this file's rows can be new sources, which needs the kind of text they have."""
        ours = {name for name, column in self._sources.columns.items() if not column.numeric}
        if not self._growing or (_SENTENCES in ours) != (_SENTENCES in rows.columns):
            return False
        return not ours or not ours.isdisjoint(rows.columns)

    def _by_id(self, rows: _Rows, row: int) -> int:
        if (place := self._by_key.get(key := rows.keys[row])) is not None:
            return place
        if self._numbered or not self._may_add(rows):
            raise InputError(f"{rows.at(row)}: {self._holder} has no source with the id “{key}”.")
        return self._new_source(rows, row)

    def _by_position(self, rows: _Rows) -> Iterator[int]:
        count, sizes = len(self._sources), Counter(rows.series)
        for row, position in enumerate(rows.positions()):
            size = sizes[rows.series[row]]
            if size < count or (position >= count and not rows.empty[row]):
                raise UnknownSource(
                    f"{rows.file.name} has {amount(size, 'output')}, and {self._holder} has "
                    f"{amount(count, 'source')}. Outputs with no id or source text are joined by "
                    "their order, which needs exactly one for each source. An empty line is an "
                    "empty output."
                )
            yield position if position < count else _SKIPPED

    def _matching_columns(self, rows: _Rows) -> tuple[str, str]:
        """The file's column that names sources, and the sources' column that it equals."""
        if _SENTENCES in rows.columns and _SENTENCES in self._sources.columns:
            return _SENTENCES, _SENTENCES
        scores: dict[tuple[str, str], tuple[bool, float, bool]] = {}
        for ours, column in ({_ID: _Column(self.keys)} | self._sources.columns).items():
            values = set(column.loose) - {hash("")}
            for theirs, cells in rows.columns.items():
                if cells.numeric and not self._may_be_ids(theirs, ours):
                    continue
                if 2 * len(values) <= len(self._sources) and cells.mean_length < TEXT_LENGTH:
                    continue  # A label, such as a topic.
                if found := sum(map(values.__contains__, cells.loose)):
                    size = found if cells.numeric else found * cells.mean_length
                    scores[theirs, ours] = (not cells.numeric, size, theirs == ours)
        best = sorted(scores, key=scores.__getitem__, reverse=True)
        if best and (scores[best[0]][0] or len({theirs for theirs, _ in best}) == 1):
            return best[0]
        raise UnknownSource(
            f"{rows.file.name} has no column id, and it is not clear that another of its columns "
            f"({', '.join(map(_title, rows.columns))[:200]}) holds the ids or the texts of "
            f"{self._holder}. Say which column holds the ids."
        )

    def _may_be_ids(self, theirs: str, ours: str) -> bool:
        """Numbers can equal the ids by chance, as a score does, so the title must say so too."""
        if theirs in self._sources.columns:
            return bool(ours == theirs and _ID_TITLE.search(theirs))
        return bool(ours == _ID and _ID_TITLE.search(theirs))

    def _by_column(self, rows: _Rows, theirs: str, ours: str) -> Iterator[int]:
        cells = rows.columns[theirs]
        column = _Column(self.keys) if ours == _ID else self._sources.columns[ours]
        first, repeated = dict[int, int](), defaultdict[int, list[int]](list)
        for place, value in enumerate(column.loose):
            if first.setdefault(value, place) != place:
                repeated[value].append(place)
        sizes = Counter(rows.series)
        for row, position in enumerate(rows.positions()):
            value = cells.loose[row]
            # Order tells only where the file has an output for every source.
            in_order = position if sizes[rows.series[row]] == len(self._sources) else None
            if rows.keys[row]:
                yield self._by_id(rows, row)
            elif value in repeated:
                if rows.file.aligned and in_order is not None and column.loose[in_order] == value:
                    yield in_order
                else:
                    yield self._one_of([first[value], *repeated[value]], rows, row, in_order)
            elif value in first:
                yield first[value]
            elif ours == theirs and self._may_add(rows):
                yield first.setdefault(value, self._new_source(rows, row))
            else:
                raise UnknownSource(
                    f"{rows.at(row)}: {self._holder} has no source with this row's "
                    f"{_title(theirs)}. Give each row its source's id, in a column id."
                )

    def _one_of(self, alike: list[int], rows: _Rows, row: int, position: int | None) -> int:
        """Of sources that have the same text, the one that the row's other cells tell apart. If
        nothing does, they are interchangeable, and are taken in their order."""
        for name, cells in rows.columns.items():
            if column := self._sources.columns.get(name):
                alike = [p for p in alike if column.exact[p] == cells.exact[row]] or alike
        if len(alike) == 1:
            return alike[0]
        if position is not None and position in alike:
            return position
        raise UnknownSource(
            f"{rows.at(row)}: {self._holder} has this row's text under the ids "
            f"“{self.keys[alike[0]]}” and “{self.keys[alike[1]]}”. Give each row its source's id, "
            "in a column id."
        )

    def _check_texts(self, rows: _Rows, places: Sequence[int]) -> None:
        """Refuse ids that contradict the texts, and note which columns are about the outputs."""
        for name, cells in rows.columns.items():
            ours = _SENTENCES if name == "source" and name not in self._sources.columns else name
            if not (column := self._sources.columns.get(ours)):
                if name == _SENTENCES and any(rows.keys):
                    raise InputError(
                        f"{rows.at(0)}: it has sentences, and {self._holder} has none."
                    )
                continue
            pairs = enumerate(zip(cells.loose, places, strict=True))
            row = next((row for row, (value, at) in pairs if value != column.loose[at]), None)
            if row is None:
                continue
            key = self.keys[places[row]]
            if name == _SENTENCES:
                where = f"in {self._holder}" if self._places or self._known else "in an earlier row"
                raise InputError(f"{rows.at(row)}: the id “{key}” has other sentences {where}.")
            moved = _moved_text(cells, column, places) if self._places or self._known else None
            if moved is not None and rows.keys[moved]:
                error = InputError(
                    f"{rows.at(moved)}: in {self._holder}, this row's {name} belongs to another id "
                    f"than “{rows.keys[moved]}”. To join by text, say that no column is the id."
                )
                error.add_note("That is --column id=")
                raise error
            if ours == name:
                self._about_outputs.add(name)

    def _check_repeats(
        self, rows: _Rows, places: Sequence[int], taken: dict[str, dict[int, int]]
    ) -> None:
        """`taken` has for each system and source a bit for each premise that has an output."""
        names = list(rows.series_numbers)
        for row, place in enumerate(places):
            if place == _SKIPPED:
                continue
            system, premise = names[rows.series[row]]
            bits, had = 1 << premise if premise else 0xFF, taken[system].get(place, 0)
            if bits & had:
                raise InputError(_repeated(rows, places, row, self.keys[place]))
            taken[system][place] = bits | had
            self.systems[system] += 1
            if len(self.systems) > MAX_SYSTEMS:
                raise InputError(f"{rows.at(row)}: past the limit of {MAX_SYSTEMS:,} systems.")


def _repeated(rows: _Rows, places: Sequence[int], row: int, key: str) -> str:
    names = [system for system, _ in rows.series_numbers]
    system = names[rows.series[row]]
    same = (r for r in range(row) if places[r] == places[row] and names[rows.series[r]] == system)
    earlier = next((f"row {rows.numbers[r]}" for r in same), "an earlier file")
    what = f"“{key}”" if rows.keys[row] else "the same source"
    hints = [] if rows.keys[row] else ["Sources with the same text need a column id."]
    if len(set(names)) == 1:
        hints.append(f"Several systems need a column system; these are all “{system}”.")
    return " ".join(
        [f"{rows.at(row)}: {earlier} already has this system's output for {what}.", *hints]
    )


def _source_marks(rows: _Rows) -> Sequence[int]:
    """For a file with no ids, a number for each output, which those of one source share."""
    for name in (_SENTENCES, "source"):
        if name in rows.columns:
            return rows.columns[name].exact
    longest, row_count = max(Counter(rows.series).values()), len(set(rows.numbers))
    if longest == row_count:  # One system, or a column for each.
        return rows.numbers
    shared = []
    for name, column in rows.columns.items():
        different = len(set(column.loose))
        if different == row_count or (column.numeric and not _ID_TITLE.search(name)):
            continue
        is_text = column.mean_length >= TEXT_LENGTH and 2 * different > longest
        once_a_system = len(set(map(hash, zip(rows.series, column.loose, strict=True)))) == len(
            rows
        )
        if once_a_system or is_text:
            shared.append(((once_a_system, -different, column.length), column.loose))
    return max(shared, key=lambda each: each[0])[1] if shared else rows.numbers


def _moved_text(cells: _Column, column: _Column, places: Sequence[int]) -> int | None:
    """If the file's column holds the sources' texts, the first row that has another source's."""
    values = set(column.loose)
    if cells.numeric or cells.mean_length < TEXT_LENGTH or 2 * len(values) <= len(column.loose):
        return None
    if sum(map(values.__contains__, cells.loose)) < SAME_TEXTS * len(places):
        return None
    pairs = enumerate(zip(cells.loose, places, strict=True))
    return next((row for row, (v, at) in pairs if v in values and v != column.loose[at]), None)


def _title(name: str) -> str:
    return "sentences" if name == _SENTENCES else name


def _words(name: str) -> str:
    return "their sentences" if name == _SENTENCES else f"the column {name}"
