"""A mapping: a TOML file that says which of a file's columns and answers are which."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field

from evalsite.core import tables
from evalsite.core.validation import Fault, Model, Text, at, parse_toml, up_to, whole, within
from evalsite.protocol.library import builtin
from evalsite.protocol.question import Answer, Several
from evalsite.protocol.questionnaire import Questionnaire
from evalsite.results.imports.mapped_question import MappedQuestion, Values, mapped_question
from evalsite.results.imports.rankings import SYSTEM_COLUMNS
from evalsite.results.imports.repeats import Keep, Repeats

VERSION = 1
# Under [columns], this stands for the name of the file without its ending.
FILE_NAME = "{file}"


class Columns(Model):
    """For each of our columns, the file's columns that make it up."""

    id: Annotated[Several, Field(min_length=1)]
    annotator: Several = ()
    judge: Several = ()
    system: Several = ()
    system_a: Several = ()
    system_b: Several = ()
    system_c: Several = ()
    system_d: Several = ()
    system_e: Several = ()
    system_f: Several = ()
    premise: Several = ()
    premise_count: Several = ()
    item: Several = ()
    premise_text: Several = ()
    output: Several = ()
    output_a: Several = ()
    output_b: Several = ()
    output_c: Several = ()
    output_d: Several = ()
    output_e: Several = ()
    output_f: Several = ()
    words_removed: Several = ()
    rules_matched: Several = ()


class MappingFile(Model):
    version: up_to(VERSION) = VERSION  # type: ignore[valid-type]
    questionnaire: Text = ""
    header_rows: Annotated[int, whole(0, 10)] = 1
    missing: Several | None = None
    repeats: Keep | None = None
    systems_separator: Text = ""
    each: dict[Text, Several] = {}
    keep: Several = ()
    document: Answer = ""
    columns: Columns
    questions: Annotated[dict[Text, dict[Text, Any]], Field(min_length=1)]
    exclude: dict[Text, Several] = {}


@dataclass(frozen=True)
class FileMapping:
    """A row is excluded if a column named in `exclude` holds one of the values listed for it.
    `keep` names further columns to carry along. With `by_models`, the annotators are judges."""

    questionnaire: Questionnaire
    columns: Mapping[str, Sequence[str]]
    questions: Sequence[MappedQuestion]
    exclude: Mapping[str, Values]
    header_rows: int
    repeats: Repeats
    systems_separator: str
    each: Mapping[str, Sequence[str]]
    keep: Sequence[str]
    document: str
    by_models: bool

    @property
    def uses_file_name(self) -> bool:
        return any(FILE_NAME in parts for parts in self.columns.values())


def read_mapping(source: Any, questionnaire: Questionnaire | None = None) -> FileMapping:
    name, text = tables.read_text(source)
    with within(name):
        return mapping_of(parse_toml(text), questionnaire)


def mapping_of(data: Any, questionnaire: Questionnaire | None) -> FileMapping:
    written = MappingFile.read(data)
    columns = {name: parts for name, parts in written.columns if parts}
    if "judge" in columns and "annotator" in columns:
        raise Fault(["columns", "judge"], "give either this, for models, or annotator, for people")
    columns.setdefault("annotator", columns.pop("judge", (FILE_NAME,)))
    systems = sum(column in columns for column in SYSTEM_COLUMNS)
    if not questionnaire and written.questionnaire:
        with at("questionnaire"):
            questionnaire = builtin(written.questionnaire)
    if questionnaire and questionnaire.ranked:
        outputs = max(systems, 3) if systems else len(SYSTEM_COLUMNS)
        questionnaire = with_outputs(questionnaire, outputs)
    known = {q.name: q for q in questionnaire.questions} if questionnaire else {}
    if known and set(written.questions) != set(known):
        sections = " and ".join(f"[questions.{name}]" for name in known)
        raise Fault(["questions"], f"they must be given as {sections}")
    questions = []
    for name in known or written.questions:
        with at("questions", name):
            entry = {"missing": written.missing} | written.questions[name]
            questions.append(mapped_question(name, entry, known.get(name), systems))
    questionnaire = questionnaire or Questionnaire.read(
        {"name": "mapped", "questions": [mapped.question for mapped in questions]}
    )
    _check_columns(columns, questionnaire)
    if written.systems_separator and ("system" not in columns or questionnaire.comparative):
        cause = "it needs system under [columns], and questions about one output"
        raise Fault(["systems_separator"], cause)
    return FileMapping(
        questionnaire=questionnaire,
        columns=columns,
        questions=questions,
        exclude={column: Values(listed) for column, listed in written.exclude.items()},
        header_rows=written.header_rows,
        repeats=Repeats(written.repeats, partial=any(mapped.where for mapped in questions)),
        systems_separator=written.systems_separator,
        each=written.each,
        keep=[*written.keep, *filter(None, [written.document])],
        document=written.document,
        by_models=bool(written.columns.judge),
    )


def with_outputs(questionnaire: Questionnaire, outputs: int) -> Questionnaire:
    """A ranking questionnaire for screens of so many outputs, without its known answers."""
    if outputs == questionnaire.outputs:
        return questionnaire
    questions = [
        q.changed(outputs=outputs) if q.outputs > 2 else q for q in questionnaire.questions
    ]
    return questionnaire.changed(questions=questions, examples=(), practice=(), checks=())


def _check_columns(columns: Mapping[str, Sequence[str]], questionnaire: Questionnaire) -> None:
    needed = questionnaire.system_columns if questionnaire.comparative else ()
    if questionnaire.ranked and "system" in columns:  # Each row has one system and its rank.
        needed = ()
    for column in SYSTEM_COLUMNS:
        if column in needed and column not in columns:
            what = "ranking" if questionnaire.ranked else "preference"
            raise Fault(["columns", column], f"a {what} needs it")
        if column in columns and column not in needed:
            what = "a preference or a ranking" if column in SYSTEM_COLUMNS[:2] else "a ranking"
            raise Fault(["columns", column], f"it is for {what}, in place of system")
    if "output" not in columns and any(q.needs_output for q in questionnaire.questions):
        raise Fault(["columns", "output"], "a corrected text is scored against it, so name it")
