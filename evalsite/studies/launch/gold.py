"""Items with known answers: a researcher's own, or made as the questionnaire's `checks` say."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import cycle
from pathlib import Path
from random import Random

from evalsite.core.errors import InputError
from evalsite.core.tables import Table, column_key
from evalsite.core.validation import within
from evalsite.corpora.files import MAX_DOCUMENT_LENGTH
from evalsite.protocol.columns import CHECK_COLUMNS, VIEW
from evalsite.protocol.gold_makers import MAKERS
from evalsite.protocol.questionnaire import Example, Questionnaire
from evalsite.studies.models import Item

USES = (Item.Kind.GOLD, Item.Kind.QUALIFICATION, Item.Kind.PRACTICE)
# Made up, for batches whose corpus has no sentences to spare.
SPARE_SENTENCES = Path(__file__).with_name("spare_sentences.txt")

Checks = dict[str, list[Example]]


def make_gold(
    questionnaire: Questionnaire,
    outside: Iterable[str],
    seed: int,
    *,
    items: Sequence[Item] = (),
    english: bool = True,
) -> Iterator[Example]:
    """Until there is no sentence `outside` the batch or no output of its `items` left to use.
    A check that cannot fill the screen's columns makes none, since people would tell it apart."""
    random = Random(f"gold {seed}")
    usable = sorted(s for s in set(outside) if 10 <= len(s.split()) <= 40)
    spare = SPARE_SENTENCES.read_text().splitlines()
    sentences = random.sample(usable, len(usable)) + random.sample(spare, len(spare))
    materials = {
        False: iter([(sentence, {}) for sentence in sentences] if english else ()),
        # A real item's texts would show one view to people who were given the other.
        True: iter(()) if questionnaire.views else _outputs(questionnaire, items, random),
    }
    for check in cycle(questionnaire.checks):
        maker = MAKERS[check.make]
        if (material := next(materials[maker.from_output], None)) is None:
            return
        texts = material[1] | maker.make(material[0], random)
        if set(questionnaire.shown) - set(texts):
            return
        marked = texts.pop("marked", "")
        expected = {
            name: tuple(answer.replace("{marked}", marked) for answer in right)
            for name, right in check.expected.items()
        }
        yield Example(texts=texts, expected=expected)


def _outputs(
    questionnaire: Questionnaire, items: Sequence[Item], random: Random
) -> Iterator[tuple[str, dict[str, str]]]:
    seen = set()
    for item in random.sample(items, len(items)):
        output = random.choice(item.outputs)
        if output not in seen and len(set(words := output.split())) >= 8 and len(words) <= 200:
            seen.add(output)
            yield output, item.above(questionnaire)


def read_checks(table: Table, questionnaire: Questionnaire) -> Checks:
    """A researcher's own items by their use. "1|2" accepts either answer, and "" tests nothing."""
    rows = ((f"{table.name}, row {row.number}", row) for row in table.rows)
    return checks_from(rows, questionnaire)


def checks_from(rows: Iterable[tuple[str, Mapping[str, str]]], asked: Questionnaire) -> Checks:
    """Each row comes with the words that say where it stands."""
    names = [question.name for question in asked.questions]
    known = {column_key(c): c for c in (*names, *CHECK_COLUMNS, *asked.output_columns, VIEW)}
    checks: Checks = {}
    for where, written in rows:
        row = {known.get(column_key(column), column): cell for column, cell in written.items()}
        with within(where):
            if (use := row.get("use", "").casefold() or Item.Kind.GOLD.value) not in USES:
                raise InputError(f"use must be {', '.join(USES)} or empty, not “{use}”.")
            texts = {c: cell for c, cell in row.items() if c not in (*names, *CHECK_COLUMNS)}
            needed = (*asked.output_columns, *([VIEW] if VIEW in asked.shown else []))
            if (
                not all(map(texts.get, needed))
                or max(map(len, texts.values())) > MAX_DOCUMENT_LENGTH
            ):
                limit = f"1 to {MAX_DOCUMENT_LENGTH:,} characters"
                raise InputError(f"it needs {' and '.join(needed)}, of {limit}.")
            if not (expected := asked.expectations(row, row.get("output"))):
                raise InputError(f"it gives no right answer under {' or '.join(names)}.")
            example = {
                "texts": texts,
                "expected": expected,
                "explanation": row.get("explanation", ""),
            }
            checks.setdefault(use, []).append(Example.read(example))
    return checks


def as_shown(example: Example, questionnaire: Questionnaire) -> Example:
    """With just the texts that real items have, or it could be told from them."""
    texts = {column_key(column): text for column, text in example.texts.items()}
    columns = (*questionnaire.shown, *questionnaire.output_columns)
    if lacking := [column for column in columns if column_key(column) not in texts]:
        raise InputError(
            f"Your own gold items lack the column {lacking[0]}, which the screen shows."
        )
    return example.changed(texts={column: texts[column_key(column)] for column in columns})
