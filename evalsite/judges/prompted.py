"""An annotator's screen as a prompt, and the reply as answers."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from evalsite.core.errors import InputError
from evalsite.core.tables import column_key
from evalsite.corpora.files import MAX_DOCUMENT_LENGTH, Settings
from evalsite.llm.chat import Ask, Reply, Request, Sampling
from evalsite.protocol.formats import read_chat
from evalsite.protocol.question import Question, object_schema
from evalsite.protocol.questionnaire import Questionnaire
from evalsite.studies.annotation import screens

Screen = Mapping[str, str]
Answers = dict[str, Any]
MAX_OBJECTS = 200
# An edit repeats its text, with escapes.
MAX_REPLY_LENGTH = 3 * MAX_DOCUMENT_LENGTH
# A screen's key for the part of the prompt that gives its neighbours. No column has this name.
_CONTEXT = "\0context"
_FORMAT_NOTES = {"markdown": " (Markdown, which people see rendered)", "code": " (code)"}


@dataclass(frozen=True)
class PromptedJudge:
    """With `schema`, the server is asked to hold its reply to the questions' answers."""

    sampling: Sampling
    schema: bool = True

    @property
    def settings(self) -> Settings:
        return self.sampling.model_dump(exclude_none=True) | {"schema": self.schema}

    def check(self, questionnaire: Questionnaire) -> None:
        """It can answer any."""

    def requests(self, questionnaire: Questionnaire, shown: Sequence[Screen]) -> list[Request]:
        before, after = _introduction(questionnaire), _questions(questionnaire)
        more = {"response_format": _response_format(questionnaire)} if self.schema else {}
        items = (_item(questionnaire, screen) for screen in shown)
        return [self.sampling.request(f"{before}\n\n{item}\n\n{after}", **more) for item in items]

    def answer(
        self, questionnaire: Questionnaire, shown: Sequence[Screen], ask: Ask
    ) -> Iterator[Answers | InputError]:
        requests = self.requests(questionnaire, shown)
        for screen, request, reply in zip(shown, requests, ask(requests), strict=True):
            try:
                if not isinstance(reply, Reply):
                    raise reply
                yield _read(reply.answer_to(request), questionnaire, screen)
            except InputError as error:
                yield error


def with_neighbours(
    questionnaire: Questionnaire, shown: Screen, before: Sequence[Screen], after: Sequence[Screen]
) -> Screen:
    """A screen with the segments around it in its document, as people see them."""
    parts = []
    for place, segments in (("before", before), ("after", after)):
        if segments:
            parts.append(f"## The segments {place} the item, which are only context")
            for texts in screens.neighbours(questionnaire, shown, segments):
                parts.append("\n".join(_fenced(*each) for each in texts))
    return {**shown, _CONTEXT: "\n\n".join(parts)} if parts else shown


def _item(questionnaire: Questionnaire, screen: Screen) -> str:
    own = {column: text for column, text in screen.items() if column != _CONTEXT}
    texts = _texts(questionnaire, screens.texts(questionnaire, own))
    return "\n\n".join(filter(None, [screen.get(_CONTEXT), "## The item to rate", texts]))


def _introduction(questionnaire: Questionnaire) -> str:
    parts = [f"# {questionnaire.title}", questionnaire.instructions.strip()]
    for number, example in enumerate(screens.examples(questionnaire), 1):
        parts += [f"## Example {number}", _texts(questionnaire, example)]
        for answer in example["answers"]:
            parts.append(f"{answer['text']} {' / '.join(r or 'Nothing' for r in answer['right'])}")
        parts.append(example["explanation"])
    return "\n\n".join(filter(None, parts))


def _texts(questionnaire: Questionnaire, screen: Mapping[str, Any]) -> str:
    quotes_output = any(each.marks or each.needs_output for each in questionnaire.questions)
    parts = []
    for entry in (*screen["above"], *screen["outputs"]):
        heading = entry["heading"] + _FORMAT_NOTES.get(entry["format"], "")
        # Marks and corrections refer to the raw text.
        if entry["format"] == "chat" and not (quotes_output and entry["column"] == "output"):
            turns = read_chat(entry["text"]) or ()
            parts += [_fenced(f"{heading}, {json.dumps(role)}", content) for role, content in turns]
            continue
        text = "".join(
            re.sub(r"\S(?s:.*\S)?", r"~~\g<0>~~", run) if deleted else run
            for run, deleted in entry["runs"]
        )
        parts.append(_fenced(heading + (" (empty)" if entry["empty"] else ""), text))
    return "\n".join(parts)


def _fenced(heading: str, text: str) -> str:
    """In a fence that the text cannot close."""
    fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", text))])
    return f"{heading}:\n{fence}\n{text}\n{fence}"


def _questions(questionnaire: Questionnaire) -> str:
    lines = ["## Questions", ""]
    for question in questionnaire.questions:
        lines.append(f"{_quoted(question.name)}: {question.text}")
        lines += [f"- {line}" for line in question.reply_format()[0]]
        if question.when:
            lines.append(f"- answer only if {questionnaire.condition(question)}; otherwise null")
        if not question.required:
            lines.append("- or null, for no answer")
        lines.append("")
    keys = ", ".join(f"{_quoted(question.name)}: ..." for question in questionnaire.questions)
    return "\n".join([*lines, f"Reply with this JSON object and nothing else: {{{keys}}}"])


def _response_format(questionnaire: Questionnaire) -> dict[str, Any]:
    def schema(question: Question) -> dict[str, Any]:
        own = question.reply_format()[1]
        return (
            own if question.required and not question.when else {"anyOf": [own, {"type": "null"}]}
        )

    answers = object_schema({each.name: schema(each) for each in questionnaire.questions})
    named = {"name": "answers", "strict": True, "schema": answers}
    return {"type": "json_schema", "json_schema": named}


def _quoted(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _read(text: str, questionnaire: Questionnaire, screen: Screen) -> Answers:
    text, questions = text.strip()[-MAX_REPLY_LENGTH:], questionnaire.questions
    given = _last_object(text, {each.name for each in questions}) or _plain_answers(text, questions)
    if not given:
        raise InputError(f"The reply holds no JSON with the answers: “{text[:200]}”")
    answers: Answers = {}
    for question in questions:
        if not questionnaire.asks(question, answers):
            continue  # A person would not have been shown this question.
        if (answer := given.get(question.name)) not in (None, ""):
            answers[question.name] = question.from_reply(answer, screen)
        elif question.required:
            raise InputError(f"The reply has no answer to {question.name}.")
    if not any(answers.values()):
        raise InputError("The reply answers no question.")
    return answers


def _last_object(text: str, names: set[str]) -> dict[str, Any] | None:
    """Models put a code fence around it, or give their reasons before it."""
    for brace in [*re.finditer(r'\{\s*"', text)][::-1][:MAX_OBJECTS]:
        with suppress(ValueError, RecursionError):
            found = json.JSONDecoder().raw_decode(text, brace.start())[0]
            if names & found.keys():
                return found
    return None


def _plain_answers(text: str, questions: Sequence[Question]) -> dict[str, str]:
    """From lines such as “Quality: 95”, or from the bare answer to the only question.

    Free text is never read like this, since a remark could be taken for the answer.
    """
    closed = [q.name for q in questions if q.level and not (q.marks or q.needs_output)]
    lines, found = [line.partition(":") for line in text.splitlines()], {}
    for name in closed:
        given = {
            _bare(value) for key, _, value in lines if column_key(_bare(key)) == column_key(name)
        }
        if len(given) == 1:
            found[name] = given.pop()
    return found or ({closed[0]: _bare(text)} if len(closed) == len(questions) == 1 else {})


def _bare(text: str) -> str:
    return text.strip("\"'*. ")
