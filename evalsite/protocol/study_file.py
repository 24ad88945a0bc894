"""The study file: all that is decided about a batch, as TOML. See docs/reference/study-files.md."""

import json
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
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
    parse_toml,
    up_to,
    whole,
    within,
)
from evalsite.protocol.kinds.choice import option_keys
from evalsite.protocol.markup import check_markdown
from evalsite.protocol.people import About, Statements
from evalsite.protocol.plan import INTERVALS, MEANS
from evalsite.protocol.question import Answer, Several
from evalsite.protocol.questionnaire import Format, Raters
from evalsite.protocol.rules import NO_CHECKS, Rules

VERSION = 1
MAX_JUDGMENTS = 1_000_000
CONSENT = (
    "You will read some texts and answer a few questions about each, for research on language "
    "technology.\n\n"
    "We store your answers, how long they took, and the id that you came with, if any. Answers "
    "may be published under a pseudonym. Taking part is voluntary, and you may stop at any time."
)
# Tables whose order people see.
OPTION_TABLES = ("answers", "labels", "categories")
ORDERED = ("questions", "measures", *OPTION_TABLES)
Parameter = Annotated[
    str, matching(r"([A-Za-z][\w-]{0,49})?", "a letter, and then up to 49 letters, digits, _ or -")
]
TEXT_FILES = (".md", ".markdown", ".txt")
OTHER_DOCUMENTS = (".doc", ".docx", ".odt", ".rtf", ".pdf", ".html", ".htm")
# Finds a file that a study file names.
Finder = Callable[[str], Path | tables.Upload]
# The keys that say where the outputs are and how to read them.
READING_KEYS = (
    *("outputs", "corpus", "columns", "system", "encoding"),
    *("sources", "references", "documents"),
)
Positive = Annotated[int, whole(1, 2**31 - 1)]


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
    measure: Text = ""


class StudyFile(Model):
    """The files that it names are read in, except the outputs and those beside them.

    The `questionnaire` is as it was written: a name, a table, or None for the usual one. `show` and
    `formats` replace what it says. `gold` has the rows of a gold file.
    """

    version: up_to(VERSION) = VERSION  # type: ignore[valid-type]
    name: Text
    outputs: Several = ()
    columns: dict[Text, Several] = {}
    system: Answer = ""
    sources: Text = ""
    references: Several = ()
    documents: Text = ""
    encoding: Text = ""
    corpus: Text = ""
    systems: Several = ()
    baseline: Answer = ""
    sample: Positive | None = None
    judgments: Annotated[int, whole(1, MAX_JUDGMENTS)] | None = None
    total_pay: Annotated[Decimal, Field(gt=0, max_digits=9, decimal_places=2)] | None = None
    document: Answer = ""
    raters: Raters | None = None
    items_a_person: Positive | None = None
    seed: Count = 0
    pilot: StrictBool = False
    experts: StrictBool = False
    follows: Text = ""
    keep_out: Several = ()
    language: Text = "en"
    consent: Annotated[FilledText, AfterValidator(check_markdown)] = CONSENT
    checks: StrictBool = True
    gold: tuple[dict[Text, Answer], ...] = ()
    questionnaire: Any = None
    show: Several = ()
    formats: dict[Text, Format] = {}
    rules: Rules = Rules()
    recruitment: Recruiting = Recruiting()
    plan: Analysis = Analysis()
    words: dict[Text, Text] = {}
    about: dict[Text, Any] = {}
    statements: Statements = Statements()

    @field_serializer("outputs", "references")
    def _as_written(self, names: tuple[str, ...]) -> str | list[str]:
        return _one_or_list(names)

    @field_serializer("columns")
    def _columns_as_written(self, columns: Mapping[str, tuple[str, ...]]) -> dict[str, Any]:
        return {ours: _one_or_list(theirs) for ours, theirs in columns.items()}

    @field_serializer("total_pay")
    def _as_a_number(self, pay: Decimal | None) -> float | None:
        return None if pay is None else float(pay)

    @property
    def budget_key(self) -> str:
        """The key that gives it a budget, if one does."""
        return "total_pay" if self.total_pay else "judgments" if self.judgments else ""

    @model_validator(mode="before")
    @classmethod
    def _without_checks(cls, data: Any) -> Any:
        """`checks = false` changes what the rules are where the file does not give them."""
        off = isinstance(data, dict) and data.get("checks") is False
        if off and isinstance(rules := data.get("rules", {}), dict):
            return data | {"rules": vars(NO_CHECKS) | rules}
        return data

    @model_validator(mode="before")
    @classmethod
    def _in_documents(cls, data: Any) -> Any:
        """A file of documents gives the column `document`."""
        named = isinstance(data, dict) and data.get("documents")
        return {"document": "document"} | data if named else data

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        if self.outputs and self.corpus:
            raise Fault(["corpus"], "give either this or outputs")
        for key in READING_KEYS if self.corpus else ():
            if key != "corpus" and getattr(self, key):
                raise Fault([key], "it is for a file of outputs, and not for a corpus")
        if self.judgments and self.total_pay:
            raise Fault(["total_pay"], "give either this or a number of judgments")
        if self.total_pay and not self.recruitment.hourly_pay:
            raise Fault(["total_pay"], "the hourly pay is 0, so give a number of judgments instead")
        if self.budget_key and self.sample:
            raise Fault([self.budget_key], "it chooses the sources itself, so leave out sample")
        if self.budget_key and self.experts:
            raise Fault([self.budget_key], "experts rate everything, so give them a sample instead")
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
    return tomli_w.dumps(_in_order(data), multiline_strings=True)


def _in_order(data: Any, key: str = "") -> Any:
    """TOML writes a table's plain keys before its tables. Where the order counts, a mixture of the
    two is therefore written as tables alone."""
    if isinstance(data, list | tuple):
        return [_in_order(entry) for entry in data]
    if not isinstance(data, Mapping):
        return data
    if key in OPTION_TABLES and any(isinstance(entry, Mapping) for entry in data.values()):
        return {value: option_keys(entry) for value, entry in data.items()}
    return {key: _in_order(value, key) for key, value in data.items()}


def parse_study(name: str, text: str, find: Finder) -> StudyFile:
    with within(name):
        return read_study(parse_toml(text), find)


def read_study(written: Mapping[str, Any], find: Finder) -> StudyFile:
    """From a study file's keys, with the files that they name."""
    data = dict(written)
    if _names_a_file(data.get("questionnaire"), ".toml"):
        with at("questionnaire"):
            data["questionnaire"] = _toml(find(data["questionnaire"]))
    data = _with_text(data, "consent", find)
    if isinstance(data.get("questionnaire"), dict):
        with at("questionnaire"):
            data["questionnaire"] = _with_text(data["questionnaire"], "instructions", find)
    if isinstance(data.get("words"), str):
        with at("words"):
            data["words"] = _toml(find(data["words"]))
    if isinstance(data.get("gold"), str):
        with at("gold"), tables.read_as(str(data.get("encoding", ""))):
            data["gold"] = gold_table(find(data["gold"])).rows
    return StudyFile.read(data)


def named_files(written: Mapping[str, Any], find: Finder = Path) -> list[str]:
    """Every file that a study's keys name, as they name it."""
    opened = []

    def record(path: str) -> Path | tables.Upload:
        opened.append(path)
        return find(path)

    study = read_study(written, record)
    every = [*opened, *study.outputs, study.sources, *study.references, study.documents]
    return list(dict.fromkeys(filter(None, every)))


def from_python(given: Mapping[str, Any], find: Finder = Path) -> tuple[dict[str, Any], Finder]:
    """A study's keys as TOML could hold them, and a finder for their files. `outputs` and `gold`
    may be rows or a data frame, which become files in memory. A key that is None is left out."""
    data, in_memory = dict(given), dict[str, tables.NamedBytes]()
    for key in ("outputs", "gold"):
        if key in data and _are_rows(data[key]):
            with at(key):
                file = tables.rows_file(data[key], key)
            data[key], in_memory[file.name] = file.name, file
    return _as_toml(data), lambda path: in_memory.get(path) or find(path)


def _are_rows(given: Any) -> bool:
    if isinstance(given, list | tuple):
        return any(isinstance(entry, Mapping) for entry in given)
    return isinstance(given, Iterable) and not isinstance(given, str)


def _as_toml(value: Any, *path: str) -> Any:
    if isinstance(value, Mapping):
        return {str(k): _as_toml(v, *path, str(k)) for k, v in value.items() if v is not None}
    if isinstance(value, list | tuple | range):
        return [_as_toml(entry, *path) for entry in value]
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Decimal):
        return float(value)
    if hasattr(value, "tolist"):  # NumPy's numbers and arrays.
        return _as_toml(value.tolist(), *path)
    if not isinstance(value, str | int | float):
        raise Fault(list(path), "it must be a text, a number, a list or a dictionary")
    return value


def _with_text(table: dict[str, Any], key: str, find: Finder) -> dict[str, Any]:
    """With the text of the file that this key names, if it names one."""
    if _names_a_file(table.get(key), *OTHER_DOCUMENTS):
        raise Fault([key], f"save {table[key]} as Markdown (.md) or as plain text (.txt)")
    if not _names_a_file(table.get(key), *TEXT_FILES):
        return table
    with at(key):
        return table | {key: tables.read_text(find(table[key]))[1].strip()}


def _toml(file: Path | tables.Upload) -> dict[str, Any]:
    name, text = tables.read_text(file)
    with within(name):
        return parse_toml(text)


def gold_table(file: Path | tables.Upload) -> tables.Table:
    file = tables.NamedBytes(*tables.read_bytes(file))
    try:
        return tables.read_table(file, required=["output"])
    except tables.NoHeader as error:
        try:
            return tables.read_table(file, required=["output_a"])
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


def _one_or_list(names: tuple[str, ...]) -> str | list[str]:
    return names[0] if len(names) == 1 else list(names)


def _unlike(data: dict[str, Any], usual: dict[str, Any]) -> dict[str, Any]:
    return {
        key: _unlike(value, usual[key]) if usual.get(key) and isinstance(value, dict) else value
        for key, value in data.items()
        if value != usual.get(key)
    }
