"""An annotator's screen as a prompt, and the reply as answers."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from evalsite.core.errors import InputError
from evalsite.core.validation import storable
from evalsite.corpora.files import MAX_DOCUMENT_LENGTH, Settings
from evalsite.llm.chat import Ask, Reply, Request, Sampling
from evalsite.protocol.kinds.slider import Slider
from evalsite.protocol.kinds.spans import Spans, find_words
from evalsite.protocol.question import Question
from evalsite.protocol.questionnaire import Questionnaire
from evalsite.studies.annotation import screens

Screen = Mapping[str, str]
Answers = dict[str, Any]
MOST_OBJECTS = 200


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
        more = {"response_format": _format(questionnaire)} if self.schema else {}
        items = (_texts(screens.texts(questionnaire, screen)) for screen in shown)
        return [
            self.sampling.request(f"{before}\n\n## The item to rate\n\n{item}\n\n{after}", **more)
            for item in items
        ]

    def answer(
        self, questionnaire: Questionnaire, shown: Sequence[Screen], ask: Ask
    ) -> Iterator[Answers | InputError]:
        for screen, reply in zip(shown, ask(self.requests(questionnaire, shown)), strict=True):
            try:
                yield _read(reply, questionnaire, screen) if isinstance(reply, Reply) else reply
            except InputError as error:
                yield error


def _introduction(questionnaire: Questionnaire) -> str:
    parts = [f"# {questionnaire.title}", questionnaire.instructions.strip()]
    for number, example in enumerate(screens.examples(questionnaire), 1):
        parts += [f"## Example {number}", _texts(example)]
        for answer in example["answers"]:
            parts.append(f"{answer['text']} {' / '.join(r or 'Nothing' for r in answer['right'])}")
        parts.append(example["explanation"])
    return "\n\n".join(filter(None, parts))


def _texts(screen: Mapping[str, Any]) -> str:
    """Each in a fence that it cannot close."""
    parts = []
    for entry in (*screen["above"], *screen["outputs"]):
        text = "".join(
            re.sub(r"\S(?s:.*\S)?", r"~~\g<0>~~", run) if deleted else run
            for run, deleted in entry["runs"]
        )
        fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", text))])
        parts.append(f"{entry['heading']}:\n{fence}\n{text}\n{fence}")
    return "\n".join(parts)


def _questions(questionnaire: Questionnaire) -> str:
    lines = ["## Questions", ""]
    for question in questionnaire.questions:
        lines.append(f"{_quoted(question.name)}: {question.text}")
        lines += [f"- {line}" for line in _form(question)[0]]
        lines += (["- or null, for no answer"] if not question.required else []) + [""]
    keys = ", ".join(f"{_quoted(question.name)}: ..." for question in questionnaire.questions)
    return "\n".join([*lines, f"Reply with this JSON object and nothing else: {{{keys}}}"])


def _form(question: Question) -> tuple[list[str], dict[str, Any]]:
    """How it is answered, in words and as a JSON schema."""
    if isinstance(question, Slider):
        anchors = (
            f". From lowest to highest: {'; '.join(question.anchors)}" if question.anchors else ""
        )
        return [f"a number from {' to '.join(question.ends)}{anchors}"], {"type": "number"}
    options = question.labels if isinstance(question, Spans) else question.buttons
    lines = [
        f"{_quoted(o.value)}"
        + (f": {o.label}" if o.label != o.value else "")
        + (f" ({o.hint})" if o.hint else "")
        for o in options
    ]
    choice = {"type": "string", "enum": [option.value for option in options]}
    if not isinstance(question, Spans):
        return (lines, choice) if options else (["your own words"], {"type": "string"})
    how = 'a list of {"text": the exact words that you mark, "label": ...}, or [] to mark nothing'
    omissions = ['for something that is missing, "text" is empty'] if question.omissions else []
    span = _object({"text": {"type": "string"}, "label": choice})
    return [how, *omissions, *(f"label {line}" for line in lines)], {"type": "array", "items": span}


def _format(questionnaire: Questionnaire) -> dict[str, Any]:
    def schema(question: Question) -> dict[str, Any]:
        return _form(question)[1] if question.required else {"anyOf": [_form(question)[1], _NULL]}

    answers = _object({question.name: schema(question) for question in questionnaire.questions})
    named = {"name": "answers", "strict": True, "schema": answers}
    return {"type": "json_schema", "json_schema": named}


_NULL = {"type": "null"}


def _object(keys: dict[str, Any]) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": keys,
        "required": [*keys],
        "additionalProperties": False,
    }


def _quoted(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _read(reply: Reply, questionnaire: Questionnaire, screen: Screen) -> Answers:
    text, questions = reply.whole_text()[-MAX_DOCUMENT_LENGTH:], questionnaire.questions
    given = _last_object(text, {question.name for question in questions})
    if given is None and len(questions) == 1 and questions[0].level and not questions[0].marks:
        given = {questions[0].name: text.strip("\"'*. ")}
    if given is None:
        raise InputError(f"The reply holds no JSON with the answers: “{text[:200]}”")
    answers, output = {}, screen.get("output")
    for question in questions:
        if (answer := given.get(question.name)) not in (None, ""):
            typed = _marks(answer, output or "") if question.marks else str(answer)
            answers[question.name] = question.parse(storable(typed), output)
        elif question.required:
            raise InputError(f"The reply has no answer to {question.name}.")
    if not any(answers.values()):
        raise InputError("The reply answers no question.")
    return answers


def _last_object(text: str, names: set[str]) -> dict[str, Any] | None:
    """Models put a fence around it, or think aloud before it."""
    for brace in [*re.finditer(r'\{\s*"', text)][::-1][:MOST_OBJECTS]:
        with suppress(ValueError, RecursionError):
            found = json.JSONDecoder().raw_decode(text, brace.start())[0]
            if names & found.keys():
                return found
    return None


def _marks(given: Any, output: str) -> str:
    """Models quote better than they count, so they give words, and these are found."""
    spans = []
    for mark in given if isinstance(given, list) else [None]:
        if not isinstance(mark, dict) or not isinstance(words := mark.get("text") or "", str):
            raise InputError("The reply's marks are no list of texts and labels.")
        if (start := find_words(words, output)) < 0:
            raise InputError(f"The reply marks {words[:80]!r}, which is not in the output.")
        place = {"start": start, "end": start + len(words)}
        spans.append((place if words else dict.fromkeys(place)) | {"label": mark.get("label")})
    return json.dumps(spans)
