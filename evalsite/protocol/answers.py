"""One person's answers to one item: reading them from a form, and marking them."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from evalsite.core.errors import InputError
from evalsite.protocol.question import Question
from evalsite.protocol.questionnaire import Questionnaire


class Unanswered(ValueError):
    """These questions have no answer, or one that they do not offer."""

    def __init__(self, questions: Sequence[Question]) -> None:
        self.questions = list(questions)


def read_answers(
    questionnaire: Questionnaire, given: Mapping[str, Any], output: str | None
) -> dict[str, str]:
    """An answer to each question, blank where it is not required. At least one must be given."""
    answers = {}
    for question in questionnaire.questions:
        typed = str(given.get(question.name, "")).replace("\0", "")
        # A form sends an option's own value, and none of the other spellings that a file may have.
        offered = not question.buttons or typed in [option.value for option in question.buttons]
        if not typed.strip() and not question.required:
            answers[question.name] = ""
        elif typed.strip() and offered:
            with suppress(InputError):
                answers[question.name] = question.parse(typed, output)
    lacking = [question for question in questionnaire.questions if question.name not in answers]
    if lacking or not any(answers.values()):
        raise Unanswered(lacking or questionnaire.questions)
    return answers


def is_right(question: Question, answer: str, expected: Sequence[str]) -> bool:
    return bool(answer) and any(question.meets(answer, right) for right in expected)


def all_right(
    questionnaire: Questionnaire, answers: Mapping[str, str], expected: Mapping[str, Sequence[str]]
) -> bool:
    return all(
        is_right(questionnaire.question(name), answers[name], right)
        for name, right in expected.items()
    )
