"""The study file: all that is decided about a batch, as TOML. See docs/reference/study-files.md."""

import json
import re
import tomllib
from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import tomli_w
from pydantic import AfterValidator, Field, StrictBool, field_serializer, model_validator
from rapidfuzz.distance import Prefix

from evalsite.core import tables
from evalsite.core.validation import (
    Count,
    Fault,
    FilledText,
    Model,
    Text,
    at,
    matching,
    up_to,
    whole,
    within,
)
from evalsite.protocol.people import About, Statements
from evalsite.protocol.plan import INTERVALS, MEANS
from evalsite.protocol.question import Answer
from evalsite.protocol.questionnaire import Raters, Several
from evalsite.protocol.rules import NO_CHECKS, Rules

VERSION = 1
CONSENT = (
    "You will read some texts and answer a few questions about each, for research on language "
    "technology.\n\n"
    "We store your answers, how long they took, and the id that you came with, if any. Answers "
    "may be published under a pseudonym. Taking part is voluntary, and you may stop at any time."
)
# Tables whose order people see.
ORDERED = ("questions", "answers", "labels", "measures")
Parameter = Annotated[
    str, matching(r"([A-Za-z][\w-]{0,49})?", "a letter, and then up to 49 letters, digits, _ or -")
]
TEXT_FILES = (".md", ".markdown", ".txt")
OTHER_DOCUMENTS = (".doc", ".docx", ".odt", ".rtf", ".pdf", ".html", ".htm")
# Finds a file that a study file names.
Finder = Callable[[str], Path | tables.Upload]


def _address(text: str) -> str:
    if text and (len(text) > 500 or not text.lower().startswith(("http://", "https://"))):
        raise ValueError("it must start with https:// or http://, and have at most 500 characters")
    return text


class Recruiting(Model):
    """`reservation` is in minutes."""

    way: Literal["open", "invitations", "prolific", "platform"] = "open"
    participant_parameter: Parameter = ""
    submission_parameter: Parameter = ""
    return_url: Annotated[Text, AfterValidator(_address)] = ""
    currency: Literal["£", "$", "€"] = "£"
    hourly_pay: Annotated[Decimal, Field(ge=0, max_digits=6, decimal_places=2)] = Decimal(9)
    seconds_an_item: Annotated[int, whole(1, 3600)] = 20
    reservation: Annotated[int, whole(1, 10**5)] = 10
    screen_outs: Annotated[int, whole(1, 10**7)] | None = None

    @field_serializer("hourly_pay")
    def _as_a_number(self, pay: Decimal) -> float:
        return float(pay)

    @model_validator(mode="after")
    def _knows_who_came(self) -> Self:
        if self.way == "platform" and not self.participant_parameter:
            raise Fault(["participant_parameter"], "the platform's documentation names it")
        return self


class Analysis(Model):
    mean: Literal[MEANS] = MEANS[0]  # type: ignore[valid-type]
    drop_outlier: StrictBool = False
    oracle: Several = ()
    intervals: Literal[INTERVALS] = INTERVALS[0]  # type: ignore[valid-type]


class StudyFile(Model):
    """With the files that it names read in, but for `outputs`. The `questionnaire` is as it was
    written: a name, a table, or None for the usual one. `gold` has the rows of a gold file."""

    version: up_to(VERSION) = VERSION  # type: ignore[valid-type]
    name: Text
    outputs: Text = ""
    columns: dict[Text, Answer] = {}
    corpus: Text = ""
    systems: Several = ()
    baseline: Answer = ""
    sample: Annotated[int, whole(1, 2**31 - 1)] | None = None
    raters: Raters | None = None
    items_a_person: Annotated[int, whole(1, 2**31 - 1)] | None = None
    seed: Count = 0
    pilot: StrictBool = False
    experts: StrictBool = False
    follows: Text = ""
    keep_out: Several = ()
    language: Text = "en"
    consent: FilledText = CONSENT
    checks: StrictBool = True
    gold: tuple[dict[Text, Answer], ...] = ()
    questionnaire: Any = None
    rules: Rules = Rules()
    recruitment: Recruiting = Recruiting()
    plan: Analysis = Analysis()
    words: dict[Text, Text] = {}
    about: dict[Text, Any] = {}
    statements: Statements = Statements()

    @model_validator(mode="before")
    @classmethod
    def _without_checks(cls, data: Any) -> Any:
        """`checks = false` changes what the rules are where the file does not give them."""
        off = isinstance(data, dict) and data.get("checks") is False
        if off and isinstance(rules := data.get("rules", {}), dict):
            return data | {"rules": vars(NO_CHECKS) | rules}
        return data

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        if self.outputs and self.corpus:
            raise Fault(["corpus"], "give either this or outputs")
        if self.columns and self.corpus:
            raise Fault(["columns"], "it is for a file of outputs, and not for a corpus")
        if not isinstance(self.questionnaire, str | dict | None):
            raise Fault(["questionnaire"], "it must be a name, or a table of keys")
        if self.experts and self.items_a_person:
            raise Fault(["items_a_person"], "experts rate everything, so leave it out")
        if self.experts and self.recruitment.way not in ("open", "invitations"):
            raise Fault(["experts"], "they come by personal invitation, and not from a platform")
        with at("about"):
            About.read(self.about)
        if self.rules.gold_every == 1:
            cause = "then every page would be gold. Give 0, or 2 or more"
            raise Fault(["rules", "gold_every"], cause)
        return self

    def settings(self) -> dict[str, Any]:
        """What it says beyond the defaults, as plain data."""
        every, usual = (each.model_dump(mode="json") for each in (self, StudyFile(name="")))
        if not self.checks:
            usual["rules"] = vars(NO_CHECKS)
        return {"version": VERSION} | _unlike(every, usual)

    def to_toml(self) -> str:
        return to_toml(self.settings())


def spelled_out(settings: Mapping[str, Any]) -> dict[str, Any]:
    """With the defaults, so that a difference can name them. None stands for a default too."""
    given = {key: value for key, value in settings.items() if value is not None}
    return StudyFile.read(given).model_dump(mode="json")


def to_toml(data: Mapping[str, Any]) -> str:
    return tomli_w.dumps(data, multiline_strings=True)


def parse_study(name: str, text: str, find: Finder) -> StudyFile:
    with within(name):
        data = tomllib.loads(text)
        if _names_a_file(data.get("questionnaire"), ".toml"):
            with at("questionnaire"):
                data["questionnaire"] = _toml(find(data["questionnaire"]))
        for table, key, path in (
            (data, "consent", ["consent"]),
            (data.get("questionnaire"), "instructions", ["questionnaire", "instructions"]),
        ):
            if not isinstance(table, dict):
                continue
            if _names_a_file(table.get(key), *OTHER_DOCUMENTS):
                raise Fault(path, f"save {table[key]} as Markdown (.md) or as plain text (.txt)")
            if _names_a_file(table.get(key), *TEXT_FILES):
                with at(*path):
                    table[key] = tables.read_text(find(table[key]))[1].strip()
        if isinstance(data.get("words"), str):
            with at("words"):
                data["words"] = _toml(find(data["words"]))
        if isinstance(data.get("gold"), str):
            with at("gold"):
                data["gold"] = gold_table(find(data["gold"])).rows
        return StudyFile.read(data)


def _toml(file: Path | tables.Upload) -> dict[str, Any]:
    name, text = tables.read_text(file)
    with within(name):
        return tomllib.loads(text)


def gold_table(file: Path | tables.Upload) -> tables.Table:
    name, data = tables.read_bytes(file)
    try:
        return tables.read_table(tables.NamedBytes(name, data), required=["output"])
    except tables.NoHeader as error:
        try:
            return tables.read_table(tables.NamedBytes(name, data), required=["output_a"])
        except tables.NoHeader:
            raise error from None


def differences(before: Any, now: Any, path: str = "") -> Iterator[str]:
    """A line for each key in which two studies' settings differ."""
    if isinstance(before, dict | None) and isinstance(now, dict | None) and (before or now):
        if path.endswith(ORDERED) and before == now and list(before or ()) != list(now or ()):
            yield f"{path}: their order changed"
        for key in dict.fromkeys([*(before or ()), *(now or ())]):
            values = (before or {}).get(key), (now or {}).get(key)
            yield from differences(*values, f"{path}.{key}".lstrip("."))
    elif isinstance(before, list) and isinstance(now, list) and len(before) == len(now):
        for place, values in enumerate(zip(before, now, strict=True), 1):
            yield from differences(*values, f"{path}.{place}")
    elif before != now:
        was, new = (
            "not given" if v is None else json.dumps(v, ensure_ascii=False) for v in (before, now)
        )
        same = Prefix.similarity(was, new)
        yield f"{path}: was {_excerpt(was, same)}, and is now {_excerpt(new, same)}"


def _excerpt(text: str, middle: int) -> str:
    start, end = max(middle - 30, 0), middle + 50
    return f"{'…' if start else ''}{text[start:end]}{'…' if end < len(text) else ''}"


def _names_a_file(value: Any, *suffixes: str) -> bool:
    """A text can end in such a name too, as part of a web address."""
    one_line = isinstance(value, str) and not re.search(r"\n|://|www\.", value)
    return one_line and value.lower().endswith(suffixes)


def _unlike(data: dict[str, Any], usual: dict[str, Any]) -> dict[str, Any]:
    return {
        key: _unlike(value, usual[key]) if usual.get(key) and isinstance(value, dict) else value
        for key, value in data.items()
        if value != usual.get(key)
    }
