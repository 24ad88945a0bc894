"""What a system is, and what it gives. `generation.systems` is where others import these from."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from importlib.util import find_spec
from pkgutil import resolve_name
from typing import Any, TypeVar

from evalsite.core.errors import InputError
from evalsite.core.typography import Plain, typeset
from evalsite.core.wording import amount
from evalsite.corpora.records import Generated
from evalsite.corpora.sentences import check_sentence

Sources = Sequence[Sequence[str]]
T = TypeVar("T")


def _options_as_text(**options: Any) -> dict[str, Any]:
    return {name: str(value) for name, value in options.items() if value is not None}


@dataclass(frozen=True)
class System:
    """A named generator for sources of so many `sentences`, or of up to `max_sentences`.

    `function` is "module:name". It is called with one source's sentences and the job's options as
    keywords, and returns a list of `Generated`. `requires` names the modules that only the
    command `install` brings. `batch` may name a function that does the same for a list of sources.
    `settings` gives what to record of those options with the outputs, as texts and numbers.

    Both get plain typography, and their marks are then typeset as the source's are.
    """

    name: str
    description: str
    function: str
    sentences: int = 2
    requires: tuple[str, ...] = ()
    install: str = ""
    batch: str = ""
    settings: Callable[..., dict[str, Any]] = _options_as_text
    max_sentences: int | None = None

    def accepts(self, count: int) -> bool:
        return self.sentences <= count <= (self.max_sentences or self.sentences)

    def check_count(self, count: int) -> None:
        if self.accepts(count):
            return
        if self.max_sentences:
            wanted = f"{self.sentences} to {self.max_sentences} sentences"
        else:
            wanted = f"exactly {amount(self.sentences, 'sentence')}"
        raise InputError(f"The system “{self.name}” takes {wanted}, not {count}.")

    def check_installed(self) -> None:
        if not all(find_spec(module) for module in self.requires):
            raise InputError(f"The system “{self.name}” needs more packages. Run: {self.install}")

    def generate(self, sentences: Sequence[str], **options: Any) -> list[Generated]:
        self.check_installed()
        source = list(map(Plain.of, sentences))
        if self.batch:
            self._check_source(source)
        else:
            self.check_count(len(source))
        return _typeset(resolve_name(self.function)(_texts(source), **options), source)

    def generate_all(self, sources: Sources, **options: Any) -> list[list[Generated] | Exception]:
        """For each source, its outputs or what went wrong. It raises if the system cannot run."""
        self.check_installed()
        if not self.batch:
            return [_result_or_error(partial(self.generate, one, **options)) for one in sources]
        plain = [list(map(Plain.of, one)) for one in sources]
        errors = [_result_or_error(partial(self._check_source, one)) for one in plain]
        valid = [_texts(one) for one, error in zip(plain, errors, strict=True) if error is None]
        made = iter(resolve_name(self.batch)(valid, **options))
        results = (error or next(made) for error in errors)
        return [
            result if isinstance(result, Exception) else _typeset(result, source)
            for result, source in zip(results, plain, strict=True)
        ]

    def _check_source(self, source: Sequence[Plain]) -> None:
        """A batch function cannot fail for one source alone, so it gets only valid ones."""
        self.check_count(len(source))
        for sentence in source:
            check_sentence(sentence.text)


def _texts(source: Sequence[Plain]) -> list[str]:
    return [sentence.text for sentence in source]


def _typeset(outputs: Iterable[Generated], source: Sequence[Plain]) -> list[Generated]:
    if all(sentence.text == sentence.written for sentence in source):
        return list(outputs)
    found = []
    for made in outputs:
        details = dict(made.details)
        with suppress(LookupError, TypeError):  # A plug-in may mean anything by this key.
            details["deleted"] = [list(source[0].span(*span)) for span in details["deleted"]]
        found.append(replace(made, text=typeset(made.text, source), details=details))
    return found


def _result_or_error(work: Callable[[], T]) -> T | Exception:
    try:
        return work()
    except Exception as error:
        return error
