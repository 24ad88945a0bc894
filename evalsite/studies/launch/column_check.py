"""Fitting a questionnaire to a file of outputs: which columns it shows, and what looks amiss."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random
from statistics import median

from evalsite.core.errors import InputError
from evalsite.core.namesakes import namesakes
from evalsite.core.tables import column_key
from evalsite.corpora.files import all_cells, own_cells
from evalsite.corpora.records import OutputRecord
from evalsite.protocol.columns import OUTPUT_COLUMNS, SHOWN_UNASKED, VIEW
from evalsite.protocol.formats import format_advice
from evalsite.protocol.question import Question, number
from evalsite.protocol.questionnaire import SENTENCES, Questionnaire
from evalsite.studies.annotation.deletions import adds_words
from evalsite.studies.launch.items import originals

_FOR_THE_SCREEN = re.compile(
    r"(sentence|text|source|src|reference|ref|document|doc|article|context|passage|input|original"
    r"|prompt|question)s?\d*"
)
_OUTLET = re.compile(r"outlet\d")
# Evalsite reads this one for coverage, and it would give the answer away.
_NEVER_SHOWN = "union"
WORDS_OF_PROSE = 8
# A system may mend an article now and then, and still only delete.
SHARE_OF_REWRITES = 0.2
SAMPLE = 2000


def fitted(questionnaire: Questionnaire, records: Sequence[OutputRecord]) -> Questionnaire:
    """With its `show` and `views` settled, and spelled as the file spells them."""
    columns = _columns(records)
    spelling = {column_key(column): column for column in columns}

    def find(column: str) -> str:
        if column_key(column) not in spelling:
            there = f"only {', '.join(columns)}" if columns else "no texts"
            raise InputError(
                f"The questionnaire shows the column {column}, but these outputs come with "
                f"{there}. Choose another questionnaire, or change what it shows."
            )
        return spelling[column_key(column)]

    count = max(len(record.source.sentences) for record in records)
    sentences = (VIEW,) if count == 1 else SENTENCES[:count]
    questionnaire = questionnaire.for_sentences(count)
    views = questionnaire.views
    if VIEW in columns and not any(column_key(view) in spelling for view in views):
        views = ()
    elif not views and VIEW in questionnaire.shown and count >= 2:
        views = sentences
    views = tuple(map(find, views))
    show = questionnaire.shown
    if questionnaire.show is None and not show:
        show = sentences or tuple(column for column in SHOWN_UNASKED if column in spelling)
    show = tuple(column if views and column == VIEW else find(column) for column in show)
    spelling |= {column_key(column): column for column in OUTPUT_COLUMNS}
    headings = {
        spelling.get(column_key(c), c): words for c, words in questionnaire.headings.items()
    }
    formats = {spelling.get(column_key(c), c): form for c, form in questionnaire.formats.items()}
    settled = questionnaire.changed(show=show, views=views, headings=headings, formats=formats)
    return settled.for_systems(len({record.system for record in records})).ready()


def find_warnings(
    questionnaire: Questionnaire, records: Sequence[OutputRecord], document: str = ""
) -> Iterator[str]:
    """What a researcher may not have meant. `document` is the column that names documents."""
    some = Random(0).sample(records, min(len(records), SAMPLE))
    columns = _columns(records)
    # These only say where a text comes from. `group` writes an `article1` beside each `outlet1`.
    origins = {document, *(c.replace("outlet", "article") for c in columns if _OUTLET.fullmatch(c))}
    yield from _unseen(questionnaire, [c for c in columns if c not in origins], some)
    yield from _idle_headings(questionnaire)
    yield from format_advice(
        questionnaire, (all_cells(r) | {"output": r.generated.text} for r in some)
    )
    yield from _rewrites(questionnaire, some)
    yield from namesakes({record.system for record in records})
    for question in questionnaire.questions:
        yield from _words_among_numbers(question)


def _unseen(
    questionnaire: Questionnaire, columns: list[str], some: Sequence[OutputRecord]
) -> Iterator[str]:
    cells = [all_cells(record) for record in some]
    for column in columns:
        texts = [found[column] for found in cells if found.get(column)]
        if not texts or column in (*questionnaire.shown, *questionnaire.views, _NEVER_SHOWN):
            continue
        prose = median(len(text.split()) for text in texts) >= WORDS_OF_PROSE
        if prose or _FOR_THE_SCREEN.fullmatch(column_key(column)):
            yield (
                f"Annotators will not see the column {column}. If they should, name it among the "
                "columns to show."
            )


def _idle_headings(questionnaire: Questionnaire) -> Iterator[str]:
    known = (*questionnaire.examples, *questionnaire.practice)
    used = {*questionnaire.shown, *questionnaire.output_columns}.union(*(e.texts for e in known))
    for column in sorted(set(questionnaire.headings) - used - {VIEW}):
        yield f"There is a heading for {column}, but no screen has that column."


def _rewrites(questionnaire: Questionnaire, some: Sequence[OutputRecord]) -> Iterator[str]:
    outputs = Counter(record.system for record in some)
    rewrites = Counter(
        record.system
        for record in some
        if any(adds_words(o, record.generated.text) for o in originals(record, questionnaire))
    )
    if systems := [s for s in sorted(rewrites) if rewrites[s] > SHARE_OF_REWRITES * outputs[s]]:
        yield (
            f"“{questionnaire.title}” is for outputs that only delete words, but those of "
            f"{', '.join(systems)} have new ones. Another questionnaire may suit them better."
        )


def _words_among_numbers(question: Question) -> Iterator[str]:
    """As in [1, 2, 3, "Cannot say"], whose last answer would get the best score."""
    values = [option.value for option in question.buttons]
    words = [value for value in values if not re.search(r"\d", value)]
    by_place = list(map(question.score, values)) == list(range(1, len(values) + 1))
    if words and by_place and any(number(value) is not None for value in values):
        yield (
            f"The answers to {question.name} score 1 to {len(values)} in their order, and so "
            f"“{words[-1]}” scores {values.index(words[-1]) + 1}."
        )


def _columns(records: Sequence[OutputRecord]) -> list[str]:
    """In the order in which they first occur. Most records have the same ones."""
    kinds = {(len(r.source.sentences), *own_cells(r.source, r.generated)): r for r in records}
    return list(dict.fromkeys(column for record in kinds.values() for column in all_cells(record)))
