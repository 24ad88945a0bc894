"""What the adapter learns from, read from labelled intersections, claims and reductions."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path
from random import Random

from evalsite.core.errors import InputError
from evalsite.core.tables import Columns, Row, Table, read_table
from evalsite.core.typography import plain
from evalsite.corpora.sentences import check_sentence
from generation.catalogue import MAX_SENTENCES
from generation.rewriter import prompts
from generation.rewriter.spelling import Spelling

_TOKEN = re.compile(r"\w+|\S")
_SENTENCES = tuple(f"sentence{number}" for number in range(1, MAX_SENTENCES + 1))
_SHORT_SENTENCE = 120  # characters
_FILLED_SHARE = 0.15


@dataclass(frozen=True)
class LabelledGroup:
    """Two to six sentences. `intersection` is empty where they share no claim.

    `near_miss` is a tempting intersection that says too much, if one is known.
    """

    sentences: tuple[str, ...]
    intersection: str
    near_miss: str = ""


@dataclass(frozen=True)
class LabelledClaim:
    premise: str
    hypothesis: str
    entailed: bool


@dataclass(frozen=True)
class Example:
    prompt: prompts.Prompt
    answer: str
    near_miss: str


@dataclass(frozen=True)
class Shortening:
    """`kept` holds the positions of the characters that the reference keeps."""

    sentence: str
    kept: frozenset[int]


def read_groups(path: Path, columns: Columns | None = None) -> list[LabelledGroup]:
    table = _read_group_table(path, columns)
    return [_group(table, row) for row in table.rows]


def _read_group_table(path: Path, columns: Columns | None) -> Table:
    optional = (*_SENTENCES[2:], "near_miss", "unsupported_by")
    return read_table(
        path, required=(*_SENTENCES[:2], "intersection"), optional=optional, columns=columns
    )


def _group(table: Table, row: Row) -> LabelledGroup:
    filled = [*_SENTENCES[:2], *filter(row.get, _SENTENCES[2:])]
    labels = (_text(table, row, c) if row.get(c) else "" for c in ("intersection", "near_miss"))
    return LabelledGroup(tuple(_text(table, row, column) for column in filled), *labels)


def read_near_misses(path: Path, columns: Columns | None = None) -> list[LabelledClaim]:
    """From a file of groups: each near miss, and the true intersection beside it."""
    table = _read_group_table(path, columns)
    claims = []
    for row in table.rows:
        if not row.get("near_miss"):
            continue
        named = [f"sentence{digit}" for digit in row.get("unsupported_by", "")]
        if not named or not all(map(row.get, named)):
            raise table.error(
                row,
                "unsupported_by must number the sentences that lack the near miss, as in 2 or 12.",
            )
        for premise in (_text(table, row, column) for column in named):
            claims.append(LabelledClaim(premise, _text(table, row, "near_miss"), entailed=False))
            if intersection := _group(table, row).intersection:
                claims.append(LabelledClaim(premise, intersection, entailed=True))
    return claims


def read_claims(path: Path, columns: Columns | None = None) -> list[LabelledClaim]:
    table = read_table(path, required=("premise", "hypothesis", "entailed"), columns=columns)
    claims = []
    for row in table.rows:
        if (answer := row["entailed"].lower()) not in ("yes", "no"):
            raise table.error(row, f"entailed must be yes or no, not “{row['entailed']}”.")
        texts = _text(table, row, "premise"), _text(table, row, "hypothesis")
        claims.append(LabelledClaim(*texts, entailed=answer == "yes"))
    return claims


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


def writer_example(group: LabelledGroup, random: Random) -> Example:
    """The group's sentences in a random order, with its intersection as the answer.

    Labelled groups of more than three are rare, so some short groups are filled up with repeats of
    their own sentences. That also teaches that a claim of most sentences is not a claim of all.
    """
    sentences = list(group.sentences)
    if max(map(len, sentences)) <= _SHORT_SENTENCE and random.random() < _FILLED_SHARE:
        size = random.randint(len(sentences), MAX_SENTENCES)
        sentences += random.choices(sentences, k=size - len(sentences))
    random.shuffle(sentences)
    hide = Spelling([*sentences, group.intersection, group.near_miss]).hide
    answer = hide(group.intersection) or prompts.NOTHING
    return Example(prompts.intersect(list(map(hide, sentences))), answer, hide(group.near_miss))
