"""What the annotator's templates need in order to show items and questions."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain, repeat
from typing import Any
from unicodedata import east_asian_width

from evalsite.protocol.answers import is_right
from evalsite.protocol.columns import OUTPUT_COLUMNS, VIEW
from evalsite.protocol.formats import read_chat
from evalsite.protocol.question import Option, Question, Texts
from evalsite.protocol.questionnaire import Example, Questionnaire
from evalsite.studies.annotation.deletions import mark_deletions
from evalsite.studies.annotation.hotkeys import keys

# A scale stands in a row only on a screen that has this much room, in rem. rate.css has the rest.
ROW_WIDTHS = (17, 30, 44)
# More characters than this would fill a phone. Such a text above the output scrolls by itself, and
# such an output does not stay in view beside the questions.
LONG = 600
MANY_LINES = 10


def row_width(question: Question) -> int | None:
    """The narrowest room in which the options fit side by side with no word broken, if any."""

    def cell(option: Option) -> float:
        # A wide character is a whole em, and a line may break after any of them.
        word = max(
            min(len(word), 4) if east_asian_width(word[0]) == "W" else len(word) * 0.62
            for word in f"{option.label} {option.hint}".split()
        )
        return max(word + 1.6, 8 if option.hint or " " in option.label else 2.9)

    needed = sum(map(cell, question.buttons))
    return next((width for width in ROW_WIDTHS if needed <= width), None)


def texts(questionnaire: Questionnaire, shown: Texts) -> dict[str, Any]:
    """An example may have other columns than the batch's items, and shows those that it has."""

    def entry(column: str) -> dict[str, Any]:
        text, struck = shown[column], questionnaire.marks_deletions and column == VIEW
        form = questionnaire.format_of(column)
        if form == "chat" and not read_chat(text):
            form = "text"
        return {
            "column": column,
            "heading": questionnaire.heading(column),
            "text": text,
            "runs": mark_deletions(text, shown["output"]) if struck else [(text, False)],
            "long": _is_long(text),
            "empty": not text.strip(),
            "format": form,
            "formatted": form in ("markdown", "chat"),
        }

    columns = dict.fromkeys([*questionnaire.shown, *sorted(shown)])
    above = [entry(c) for c in columns if shown.get(c) and c not in OUTPUT_COLUMNS]
    outputs = [entry(column) for column in questionnaire.output_columns if column in shown]
    long = _is_long("\n".join(output["text"] for output in outputs))
    return {
        "above": above,
        "outputs": outputs,
        "long": long or len(outputs) > 2,
        "wide": long and len(outputs) > 1,
        "formatted": any(each["formatted"] for each in (*above, *outputs)),
    }


def _is_long(text: str) -> bool:
    return len(text) > LONG or text.count("\n") > MANY_LINES


def item_texts(questionnaire: Questionnaire, shown: Texts) -> dict[str, Any]:
    """Where the first question holds the output, it is not shown twice, unless it has a formatted
    form. Nothing is then pinned above it, since that could be taken for the text to work on."""
    found = texts(questionnaire, shown)
    if not questionnaire.questions[0].shows_output:
        return found
    return found | {"outputs": [o for o in found["outputs"] if o["formatted"]], "long": True}


def neighbours(
    questionnaire: Questionnaire, shown: Texts, segments: Sequence[Texts]
) -> list[list[tuple[str, str]]]:
    """Each segment's texts with their headings, without those that the whole document shares.

    A single output's heading is left blank, since "Text to rate" would be untrue of a neighbour.
    """
    own = [c for c in questionnaire.shown if any(s.get(c) != shown.get(c) for s in segments)]
    columns = (*own, *questionnaire.output_columns)
    headings = {c: "" if c == "output" else questionnaire.heading(c) for c in columns}
    return [[(headings[c], s[c]) for c in columns if c in s] for s in segments]


def screen(
    questionnaire: Questionnaire,
    shown: Texts,
    chosen: Mapping[str, Any] | None = None,
    missing: Collection[Question] = (),
) -> dict[str, Any]:
    """One item's texts and questions. `chosen` is a form that was sent, or stored answers."""
    headings = {column: questionnaire.heading(column) for column in OUTPUT_COLUMNS}

    def entry(question: Question, hotkeys: list[str]) -> dict[str, Any]:
        typed = question.typed(chosen or {}, shown)
        when = {n: questionnaire.question(n).trigger_rules(a) for n, a in question.when.items()}
        return question.widget_context(typed, shown) | {
            "question": question,
            "buttons": list(zip(question.buttons, hotkeys, strict=True)),
            "row": row_width(question),
            "chosen": typed,
            "missing": question in missing,
            "output": shown.get("output") if question.shows_output else None,
            "format": questionnaire.format_of("output") if question.shows_output else "text",
            "heading": headings["output"],
            "headings": headings,
            "when": json.dumps(when) if when else "",
        }

    asked = questionnaire.questions
    questions = list(map(entry, asked, keys(asked)))
    return {"example": item_texts(questionnaire, shown), "questions": questions}


def worked(
    questionnaire: Questionnaire,
    shown: Mapping[str, str],
    expected: Mapping[str, Sequence[str]],
    explanation: str,
    given: Mapping[str, str] | None = None,
) -> dict[str, Any]:
    """An example with its right answers, and with those `given` where it was practice."""
    output = shown.get("output", "")
    answers = [
        {
            "text": question.text,
            "right": [question.describe_expected(each, output) for each in right],
            "wrong": given and not is_right(question, given[question.name], right),
            "said": given
            and given[question.name]
            and question.describe(given[question.name], output),
        }
        for question in questionnaire.questions
        if (right := expected.get(question.name))
    ]
    return {**texts(questionnaire, shown), "answers": answers, "explanation": explanation}


def examples(questionnaire: Questionnaire) -> list[dict[str, Any]]:
    return [solved(questionnaire, each) for each in questionnaire.examples]


def solved(questionnaire: Questionnaire, example: Example) -> dict[str, Any]:
    expected = questionnaire.expected_of(example)
    return worked(questionnaire, example.texts, expected, example.explanation)


def preview(
    questionnaire: Questionnaire,
    items: Iterable[Mapping[str, str]],
    known: Iterable[tuple[str, dict[str, Any]]],
    segments: Iterable[tuple[Sequence[Texts], Sequence[Texts]]] = (),
) -> dict[str, Any]:
    """`known` has `worked` items, each after its use. `segments` has those before and after each
    item in its document."""

    def entry(shown: Texts, around: Sequence[Sequence[Texts]]) -> dict[str, Any]:
        before, after = (neighbours(questionnaire, shown, side) for side in around)
        return screen(questionnaire, shown) | {"before": before, "after": after}

    return {
        "questionnaire": questionnaire,
        "examples": examples(questionnaire),
        "screens": list(map(entry, items, chain(segments, repeat(((), ()))))),
        "known": list(known),
    }
