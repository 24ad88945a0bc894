"""What the annotator's templates need in order to show items and questions."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any
from unicodedata import east_asian_width

from evalsite.protocol.answers import is_right
from evalsite.protocol.columns import VIEW
from evalsite.protocol.question import Option, Question
from evalsite.protocol.questionnaire import Example, Questionnaire
from evalsite.studies.annotation.deletions import mark_deletions
from evalsite.studies.annotation.hotkeys import keys

# A scale stands in a row only on a screen that has this much room, in rem. rate.css has the rest.
ROW_WIDTHS = (17, 30, 44)
# More characters than this would fill a phone. Such a text above the output scrolls by itself, and
# such an output does not stay in view beside the questions.
LONG = 600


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


def texts(questionnaire: Questionnaire, shown: Mapping[str, str]) -> dict[str, Any]:
    """An example may have other columns than the batch's items, and shows those that it has."""
    outputs = questionnaire.output_columns
    columns = dict.fromkeys([*questionnaire.shown, *sorted(shown)])

    def entry(column: str) -> dict[str, Any]:
        text, struck = shown[column], questionnaire.marks_deletions and column == VIEW
        runs = mark_deletions(text, shown["output"]) if struck else [(text, False)]
        heading = questionnaire.heading(column)
        return {"heading": heading, "text": text, "runs": runs, "long": len(text) > LONG}

    above = [entry(column) for column in columns if shown.get(column) and column not in outputs]
    long = sum(len(shown[column]) for column in outputs) > LONG
    return {"above": above, "outputs": list(map(entry, outputs)), "long": long}


def item_texts(questionnaire: Questionnaire, shown: Mapping[str, str]) -> dict[str, Any]:
    """An output that the first question marks comes next anyway."""
    return texts(questionnaire, shown) | (
        {"outputs": []} if questionnaire.questions[0].marks else {}
    )


def screen(
    questionnaire: Questionnaire,
    shown: Mapping[str, str],
    chosen: Mapping[str, Any] | None = None,
    missing: Collection[Question] = (),
) -> dict[str, Any]:
    """One item's texts and questions."""
    asked, example = questionnaire.questions, item_texts(questionnaire, shown)
    questions = [
        {
            "question": question,
            "buttons": list(zip(question.buttons, own, strict=True)),
            "row": row_width(question),
            "chosen": (chosen or {}).get(question.name, ""),
            "missing": question in missing,
            "output": shown.get("output") if question.marks else None,
            "heading": questionnaire.heading("output"),
        }
        for question, own in zip(asked, keys(asked), strict=True)
    ]
    return {"example": example, "questions": questions}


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
) -> dict[str, Any]:
    """`known` has `worked` items, each after its use."""
    return {
        "questionnaire": questionnaire,
        "examples": examples(questionnaire),
        "screens": [screen(questionnaire, shown) for shown in items],
        "known": list(known),
    }
