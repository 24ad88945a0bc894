"""Items with known answers: a researcher's own, or made as the questionnaire's `checks` say."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import cycle, islice
from pathlib import Path
from random import Random
from typing import Any

from evalsite.core.errors import InputError
from evalsite.core.tables import Table, column_key
from evalsite.core.typography import is_blank
from evalsite.core.validation import within
from evalsite.core.wording import amount
from evalsite.corpora.files import MAX_DOCUMENT_LENGTH
from evalsite.protocol.columns import CHECK_COLUMNS, VIEW
from evalsite.protocol.gold_makers import MAKERS
from evalsite.protocol.questionnaire import SENTENCES, Example, Questionnaire
from evalsite.protocol.rules import Rules
from evalsite.studies.models import Item

MAX_GOLD = 100
USES = (Item.Kind.GOLD, Item.Kind.QUALIFICATION, Item.Kind.PRACTICE)
# Made up, for batches whose corpus has no sentences to spare.
SPARE_SENTENCES = Path(__file__).with_name("spare_sentences.txt")

Checks = dict[str, list[Example]]


class MadeGold(Example):
    """With the neighbouring segments of the real item that it was made from."""

    context: dict[str, Any] = {}


def choose_checks(
    rules: Rules,
    questionnaire: Questionnaire,
    own: Mapping[str, Sequence[Example]],
    made: Iterator[Example],
    items: Sequence[Item],
) -> dict[str, Sequence[Example]]:
    """The practice, test and gold items: the researcher's `own`, or else those that are `made`."""
    given = {use: [as_shown(each, questionnaire) for each in some] for use, some in own.items()}
    test = given.get("qualification") or list(islice(made, rules.qualification_items))
    if len(test) < rules.qualification_items:
        raise InputError(
            f"The qualification test would have only {amount(len(test), 'item')}. Upload your own."
        )
    gold: Sequence[Example] = ()
    if rules.gold_every:
        # Enough for somebody who takes packet after packet, and so rates one view of everything.
        most = max(Counter(item.view for item in items).values())
        wanted = min(MAX_GOLD, math.ceil(most / (rules.gold_every - 1)))
        gold = given.get("gold") or list(islice(made, max(wanted, rules.gold_misses)))
    practice = (given.get("practice") or questionnaire.practice) if rules.practice else ()
    return {"practice": practice, "qualification": test, "gold": gold}


def minimum_gold(rules: Rules, pool: int) -> int:
    """The gold items that everybody must see, so that the rule can exclude whoever misses them."""
    if not rules.gold_every or not pool:
        return 0
    if pool < rules.gold_misses:
        raise InputError(
            f"Exclusion takes {rules.gold_misses} missed gold items, but there would be only "
            f"{pool}. Launch with more gold items of your own, with gold_misses = {pool}, or with "
            "no checks."
        )
    return rules.gold_misses


def make_gold(
    questionnaire: Questionnaire,
    outside: Iterable[str],
    seed: int,
    *,
    items: Sequence[Item] = (),
    english: bool = True,
    at_least: int = 0,
) -> Iterator[Example]:
    """Until there is no sentence `outside` the batch or no output of its `items` left to use.

    An output is spoiled more than once only to make `at_least` so many. A check that cannot fill
    the screen's columns makes none, since people could tell its items from real ones.
    """
    random = Random(f"gold {seed}")
    usable = sorted(s for s in set(outside) if 10 <= len(s.split()) <= 40)
    spare = SPARE_SENTENCES.read_text("utf-8").splitlines()
    sentences = iter(random.sample(usable, len(usable)) + random.sample(spare, len(spare)))
    # A real item's texts would show one view to people who were given another.
    originals = _originals(() if questionnaire.views else items, random, at_least)
    for check in cycle(questionnaire.checks):
        maker, context = MAKERS[check.make], {}
        if maker.from_output:
            if (original := next(originals, None)) is None:
                return
            item, outputs = original
            texts, context = item.above(questionnaire) | maker.make(random, *outputs), item.context
        elif english and (sentence := next(sentences, None)):
            texts = _with_sentences(maker.make(random, sentence), questionnaire, items, random)
        else:
            return
        if set(questionnaire.shown) - set(texts):
            return
        marked = texts.pop("marked", "")
        expected = {
            name: tuple(answer.replace("{marked}", marked) for answer in right)
            for name, right in check.expected.items()
        }
        yield MadeGold(texts=texts, expected=expected, context=context)


def _with_sentences(
    texts: dict[str, str], questionnaire: Questionnaire, items: Sequence[Item], random: Random
) -> dict[str, str]:
    """With only as many sentences as some real item has."""
    if SENTENCES[-1] not in texts:
        return texts
    source = random.choice(items).source if items else None
    surplus = SENTENCES[max(2, len(source.sentences) if source else 0) :]
    blank = {column: "" for column in surplus if column in questionnaire.shown}
    return {column: text for column, text in texts.items() if column not in surplus} | blank


def _originals(
    items: Sequence[Item], random: Random, at_least: int
) -> Iterator[tuple[Item, list[str]]]:
    """Items with their outputs, of which the first is long enough to be spoiled."""
    found: dict[str, tuple[Item, list[str]]] = {}
    for item in random.sample(items, len(items)):
        outputs = sorted(
            random.sample(item.outputs, len(item.outputs)), key=lambda o: not _spoilable(o)
        )
        # Beside an empty output, a spoiled one need not be the worst.
        if _spoilable(outputs[0]) and outputs[0] not in found and not any(map(is_blank, outputs)):
            found[outputs[0]] = item, outputs
            yield item, outputs
    yield from islice(cycle(found.values()), max(0, at_least - len(found)))


def _spoilable(output: str) -> bool:
    words = output.split()
    return len(set(words)) >= 8 and len(words) <= 200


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
            if (use := row.get("use", "").strip().casefold() or Item.Kind.GOLD.value) not in USES:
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
    texts = dict.fromkeys(SENTENCES[2:], "")
    texts |= {column_key(column): text for column, text in example.texts.items()}
    columns = (*questionnaire.shown, *questionnaire.output_columns)
    if lacking := [column for column in columns if column_key(column) not in texts]:
        raise InputError(
            f"Your own gold items lack the column {lacking[0]}, which the screen shows."
        )
    return example.changed(texts={column: texts[column_key(column)] for column in columns})
