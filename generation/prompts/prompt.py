"""A prompt file, and the outputs that it gives."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Self

import tomli_w
from pydantic import StrictBool, StringConstraints, model_validator

from evalsite.core.errors import InputError
from evalsite.core.names import NAME_LENGTH
from evalsite.core.tables import column_key, read_text
from evalsite.core.validation import Fault, Text, parse_toml, within
from evalsite.corpora.files import (
    MAX_DOCUMENT_LENGTH,
    MAX_SENTENCES,
    SENTENCE_COLUMNS,
    source_cells,
)
from evalsite.corpora.records import Generated, SourceRecord
from evalsite.llm.chat import Ask, Reply, Request, Sampling

BUILT_IN = {path.stem: path for path in sorted(Path(__file__).with_name("builtin").glob("*.toml"))}
ALL_SENTENCES = "sentences"
MAX_LENGTH = 20_000  # An export has it in one cell.
# Only a name between braces is a column, so that a prompt can show JSON as it is.
_NAME = r"[^\W\d][\w .-]*"
_PLACE = re.compile(rf"\{{(\{{{_NAME}\}})\}}|\{{({_NAME})\}}")


class Prompt(Sampling):
    """`nothing` is the reply by which the model says that it has no output. With `check`, the
    entailment checker marks the outputs that do not follow from every sentence."""

    name: Annotated[Text, StringConstraints(strip_whitespace=True, max_length=NAME_LENGTH)]
    prompt: Annotated[Text, StringConstraints(max_length=MAX_LENGTH)]
    nothing: Text | None = None
    check: StrictBool | None = None

    @model_validator(mode="after")
    def _can_run(self) -> Self:
        if not self.name:
            raise Fault(["name"], "it is empty")
        if not self.model:
            raise Fault(["model"], "it is missing. Name it in the file, or by --model")
        if not self.columns:
            raise Fault(["prompt"], "it names no column of the source, as {sentence1} would")
        return self

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(name for _, name in _PLACE.findall(self.prompt) if name))

    @property
    def settings(self) -> dict[str, Any]:
        return self.model_dump(exclude={"name"}, exclude_none=True)

    def to_toml(self) -> str:
        return tomli_w.dumps({"name": self.name, **self.settings}, multiline_strings=True)

    def for_sentences(self, count: int) -> Self:
        """For more than two, the built-in prompt for pairs gives way to the one for groups."""
        if count > 2 and self.prompt.strip() == read_keys("intersection")["prompt"].strip():
            return self.changed(prompt=read_keys("group-intersection")["prompt"])
        return self

    def lacking(self, offered: Sequence[str]) -> list[str]:
        keys = set(map(column_key, [*offered, *([ALL_SENTENCES] if _sentences(offered) else [])]))
        return [column for column in self.columns if column_key(column) not in keys]

    def misfit(self, offered: Sequence[str]) -> str:
        """Why it cannot run on sources with these columns, or nothing if it can."""
        if lacking := self.lacking(offered):
            have = ", ".join(offered) or "no texts"
            return f"asks for {{{lacking[0]}}}, but the sources have {have}"
        if self.check and not _sentences(offered):
            return "has its outputs checked against sentences, but the sources have none"
        named = set(map(column_key, self.columns))
        left_out = [column for column in _sentences(offered) if column not in named]
        if left_out and {"sentence1", "sentence2"} <= named and ALL_SENTENCES not in named:
            return f"leaves out {left_out[0]}. Write {{{ALL_SENTENCES}}} for all of them"
        return ""

    def check_columns(self, offered: Sequence[str]) -> None:
        if cause := self.misfit(offered):
            raise InputError(f"The prompt “{self.name}” {cause}.")

    def text_for(self, source: SourceRecord) -> str:
        listed = "\n".join(f"Sentence {n}: {text}" for n, text in enumerate(source.sentences, 1))
        cells = {column_key(c): v for c, v in source_cells(source.sentences, source.extra).items()}
        cells.setdefault(ALL_SENTENCES, listed)
        return _PLACE.sub(lambda at: at[1] or cells.get(column_key(at[2]), ""), self.prompt)

    def requests(self, sources: Iterable[SourceRecord]) -> list[Request]:
        return [self.request(self.text_for(source)) for source in sources]

    def generate_all(
        self, sources: Sequence[SourceRecord], ask: Ask
    ) -> list[list[Generated] | Exception]:
        requests = self.requests(sources)
        results: list[list[Generated] | Exception] = []
        for request, reply in zip(requests, ask(requests), strict=True):
            try:
                results.append(
                    [self._output(request, reply)] if isinstance(reply, Reply) else reply
                )
            except InputError as error:
                results.append(error)
        if self.check:
            _mark_unsupported(sources, results)
        return results

    def _output(self, request: Request, reply: Reply) -> Generated:
        text = reply.answer_to(request)
        if len(text) > MAX_DOCUMENT_LENGTH:
            raise InputError(f"The reply is past the limit of {MAX_DOCUMENT_LENGTH:,} characters.")
        if self.nothing and _bare(text) == _bare(self.nothing):
            return Generated("", details={"note": f"The model answered {self.nothing}."})
        return Generated(text)


def _bare(text: str) -> str:
    return column_key(text.strip().rstrip("."))


def _sentences(columns: Sequence[str]) -> list[str]:
    return [c for c in columns if c in (*SENTENCE_COLUMNS[1], *SENTENCE_COLUMNS[MAX_SENTENCES])]


def _mark_unsupported(
    sources: Sequence[SourceRecord], results: Sequence[list[Generated] | Exception]
) -> None:
    """Add the checker's verdict to each output's details. No text is changed."""
    from generation.rewriter.checker import check_all  # Web processes load no model.

    written = [
        (outputs, source)
        for outputs, source in zip(results, sources, strict=True)
        if isinstance(outputs, list) and outputs[0].text
    ]
    verdicts = check_all([(outputs[0].text, source.sentences) for outputs, source in written])
    for (outputs, _), verdict in zip(written, verdicts, strict=True):
        details: dict[str, Any] = {"supported": verdict.passed, "confidence": verdict.confidence}
        if not verdict.passed:
            details["note"] = f"Failed the entailment check. {verdict.reason}"
        outputs[0] = replace(outputs[0], details=details)


def read_keys(file: Path | str) -> dict[str, Any]:
    """Of a prompt file, or of the built-in prompt of this name."""
    name, text = read_text(BUILT_IN.get(str(file), file))
    with within(name):
        return {"name": Path(name).stem} | parse_toml(text)


def read_prompt(file: Path | str, model: str | None = None) -> Prompt:
    keys = read_keys(file)
    with within(Path(file).name):
        return Prompt.read(keys | ({"model": model} if model else {}))
