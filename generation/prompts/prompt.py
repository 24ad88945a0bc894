"""A prompt file, and the outputs that it gives."""

import re
import tomllib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated, Any, Self

import tomli_w
from pydantic import StringConstraints, model_validator

from evalsite.core.errors import InputError
from evalsite.core.names import NAME_LENGTH
from evalsite.core.tables import column_key, read_text
from evalsite.core.validation import Fault, Text, within
from evalsite.corpora.files import MAX_DOCUMENT_LENGTH, source_cells
from evalsite.corpora.records import Generated, SourceRecord
from evalsite.llm.chat import Ask, Reply, Request, Sampling

BUILT_IN = {path.stem: path for path in sorted(Path(__file__).with_name("builtin").glob("*.toml"))}
MAX_LENGTH = 20_000  # An export has it in one cell.
# Only a name between braces is a column, so that a prompt can show JSON as it is.
_NAME = r"[^\W\d][\w .-]*"
_PLACE = re.compile(rf"\{{(\{{{_NAME}\}})\}}|\{{({_NAME})\}}")


class Prompt(Sampling):
    """`nothing` is the reply by which the model says that it has no output."""

    name: Annotated[Text, StringConstraints(strip_whitespace=True, max_length=NAME_LENGTH)]
    prompt: Annotated[Text, StringConstraints(max_length=MAX_LENGTH)]
    nothing: Text | None = None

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

    def lacking(self, offered: Sequence[str]) -> list[str]:
        keys = set(map(column_key, offered))
        return [column for column in self.columns if column_key(column) not in keys]

    def check_columns(self, offered: Sequence[str]) -> None:
        if lacking := self.lacking(offered):
            raise InputError(
                f"The prompt “{self.name}” asks for {{{lacking[0]}}}, but the sources have "
                f"{', '.join(offered) or 'no texts'}."
            )

    def text_for(self, source: SourceRecord) -> str:
        cells = {column_key(c): v for c, v in source_cells(source.sentences, source.extra).items()}
        return _PLACE.sub(lambda at: at[1] or cells.get(column_key(at[2]), ""), self.prompt)

    def requests(self, sources: Iterable[SourceRecord]) -> list[Request]:
        return [self.request(self.text_for(source)) for source in sources]

    def generate_all(
        self, sources: Sequence[SourceRecord], ask: Ask
    ) -> list[list[Generated] | Exception]:
        results: list[list[Generated] | Exception] = []
        for source, reply in zip(sources, ask(self.requests(sources)), strict=True):
            try:
                results.append([self._output(source, reply)] if isinstance(reply, Reply) else reply)
            except InputError as error:
                results.append(error)
        return results

    def _output(self, source: SourceRecord, reply: Reply) -> Generated:
        text = reply.whole_text()
        if len(text) > MAX_DOCUMENT_LENGTH:
            raise InputError(f"The reply is past the limit of {MAX_DOCUMENT_LENGTH:,} characters.")
        if self.nothing and column_key(text.rstrip(".")) == column_key(self.nothing.rstrip(".")):
            return Generated("", details={"note": f"The model answered {self.nothing}."})
        one_line = source.sentences and "\n\n" not in text  # As a file of outputs is read.
        return Generated(" ".join(text.split()) if one_line else text)


def read_keys(file: Path | str) -> dict[str, Any]:
    """Of a prompt file, or of the built-in prompt of this name."""
    name, text = read_text(BUILT_IN.get(str(file), file))
    with within(name):
        return {"name": Path(name).stem} | tomllib.loads(text)


def read_prompt(file: Path | str, model: str | None = None) -> Prompt:
    keys = read_keys(file)
    with within(Path(file).name):
        return Prompt.read(keys | ({"model": model} if model else {}))
