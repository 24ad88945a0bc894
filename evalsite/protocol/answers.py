"""One person's answers to one item: reading them from a form, and checking them against gold."""

from collections.abc import Mapping, Sequence
from typing import Any

from evalsite.core.errors import InputError
from evalsite.protocol.question import Question, Texts
from evalsite.protocol.questionnaire import Questionnaire


class Unanswered(ValueError):
    """These questions have no answer, or one that they do not offer."""

    def __init__(self, questions: Sequence[Question]) -> None:
        self.questions = list(questions)


def read_answers(
    questionnaire: Questionnaire, form: Mapping[str, Any], texts: Texts
) -> dict[str, str]:
    """An answer to each question about the item with these `texts`. It is blank where the question
    is hidden, or is optional and was left open. At least one answer must be given."""
    answers, lacking = {question.name: "" for question in questionnaire.questions}, []
    for question in questionnaire.questions:
        if not questionnaire.asks(question, answers):
            continue
        typed = question.typed(form, texts).replace("\0", "")
        if typed.strip():
            try:
                answers[question.name] = question.from_screen(typed, texts)
            except InputError:
                lacking.append(question)
        elif question.required:
            lacking.append(question)
    if lacking or not any(answers.values()):
        raise Unanswered(lacking or [q for q in questionnaire.questions if not q.when])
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
