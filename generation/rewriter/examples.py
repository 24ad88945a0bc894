"""What the adapter learns from, read from files of labelled pairs and reductions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path
from random import Random

from evalsite.core.errors import InputError
from evalsite.core.tables import Columns, Row, Table, read_table
from evalsite.core.typography import plain
from evalsite.corpora.sentences import check_sentence
from generation.rewriter import prompts
from generation.rewriter.spelling import Spelling

_TOKEN = re.compile(r"\w+|\S")


@dataclass(frozen=True)
class LabelledPair:
    """`unsupported_by` holds the positions of the sentences that do not entail `near_miss`."""

    sentences: tuple[str, str]
    intersection: str
    near_miss: str
    unsupported_by: tuple[int, ...]


@dataclass(frozen=True)
class Lesson:
    prompt: str
    answer: str


@dataclass(frozen=True)
class Shortening:
    """`kept` holds the positions of the characters that the reference keeps."""

    sentence: str
    kept: frozenset[int]


def read_pairs(path: Path, columns: Columns | None = None) -> list[LabelledPair]:
    table = read_table(
        path,
        required=("sentence1", "sentence2", "intersection"),
        optional=("near_miss", "unsupported_by"),
        columns=columns,
    )
    return [_pair(table, row) for row in table.rows]


def _pair(table: Table, row: Row) -> LabelledPair:
    first, second = (_text(table, row, column) for column in ("sentence1", "sentence2"))
    intersection, near_miss = (
        _text(table, row, column) if row.get(column) else ""
        for column in ("intersection", "near_miss")
    )
    cell = re.sub(r"[.,]0+$", "", row.get("unsupported_by", ""))
    if near_miss and cell not in ("1", "2", "12"):
        raise table.error(row, f"a near_miss needs 1, 2 or 12 in unsupported_by, not “{cell}”.")
    doubters = tuple(int(digit) - 1 for digit in cell) if near_miss else ()
    return LabelledPair((first, second), intersection, near_miss, doubters)


def read_shortenings(path: Path, columns: Columns | None = None) -> list[Shortening]:
    table = read_table(path, required=("sentence", "reference"), columns=columns)
    return [
        shortening(_text(table, row, "sentence"), _text(table, row, "reference"))
        for row in table.rows
    ]


def _text(table: Table, row: Row, column: str) -> str:
    try:
        check_sentence(row[column])
    except InputError as error:
        raise table.error(row, f"{column}: {error}") from None
    return " ".join(plain(row[column]).split())


def shortening(sentence: str, reference: str) -> Shortening:
    """Words of the reference that the sentence lacks are passed over."""
    tokens = list(_TOKEN.finditer(sentence))
    words = [token[0].lower() for token in tokens], _TOKEN.findall(reference.lower())
    blocks = SequenceMatcher(None, *words, autojunk=False).get_matching_blocks()
    kept = (token for start, _, size in blocks for token in tokens[start : start + size])
    return Shortening(sentence, frozenset(at for token in kept for at in range(*token.span())))


def lessons(pair: LabelledPair, random: Random) -> Iterator[Lesson]:
    """The intersection, and where there is a near miss, one "no" and a "yes" that is like it."""
    hide = Spelling([*pair.sentences, pair.intersection, pair.near_miss]).hide
    sentences = list(map(hide, pair.sentences))
    intersection, near_miss = hide(pair.intersection), hide(pair.near_miss)
    yield Lesson(prompts.intersect(*random.sample(sentences, 2)), intersection or prompts.NOTHING)
    if not near_miss:
        return
    doubter = sentences[random.choice(pair.unsupported_by)]
    yield Lesson(prompts.entails(doubter, near_miss), prompts.NO)
    # Mostly the intersection, since a near miss is often a mere copy of the sentence that has it.
    sound = [(doubter, intersection)] * 3 if intersection else []
    sound += [(s, near_miss) for at, s in enumerate(sentences) if at not in pair.unsupported_by]
    if sound:
        yield Lesson(prompts.entails(*random.choice(sound)), prompts.YES)
