"""Reading ratings from files: bundles, judgments in our columns, or any others by a mapping."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from evalsite.core import tables
from evalsite.core.errors import InputError
from evalsite.core.tables import Columns, NamedBytes
from evalsite.corpora.files import File
from evalsite.protocol.library import builtin
from evalsite.protocol.questionnaire import Questionnaire
from evalsite.results.imports.bundle import open_bundle, read_bundle
from evalsite.results.imports.exported import Reader
from evalsite.results.imports.mapped import read_mapped
from evalsite.results.imports.mapping import FileMapping, read_mapping
from evalsite.results.study import Study


def read_study(
    source: File | Sequence[File],
    *,
    mapping: File | FileMapping | None = None,
    questionnaire: Questionnaire | str | None = None,
    spans: File | None = None,
    columns: Columns | None = None,
    keep: Sequence[str] = (),
    document: str = "",
    same_annotators: bool = False,
) -> Study:
    """Read one file of ratings, or a list of files to be scored together.

    An export or a mapping brings its own questionnaire. `questionnaire` gives another, and can be
    the name of a built-in one. `columns` says what a file with no mapping calls our columns. With
    a mapping, `spans` is a second file with one row for each span, and `keep` names further
    columns to carry along. `document` is the column that groups sources into documents. With
    `same_annotators`, a name means one person in all the files.
    """
    sources: Sequence[Any] = source if isinstance(source, list | tuple) else [source]
    if isinstance(questionnaire, str):
        questionnaire = builtin(questionnaire)
    if spans and not mapping:
        raise InputError("A file of spans needs a mapping that names its columns.")
    if spans and len(sources) > 1:
        raise InputError("A file of spans goes with one file of ratings.")
    if columns and mapping:
        raise InputError("A mapping names the columns itself, so give only one of the two.")
    if mapping is not None and not isinstance(mapping, FileMapping):
        mapping = read_mapping(mapping, questionnaire)
    keep = [*keep, document] if document else keep
    mapped = replace(mapping, keep=[*mapping.keep, *keep]) if mapping else None
    span_file = _in_memory(spans) if spans else None

    studies, by_name = [], []
    for file in map(_in_memory, sources):
        if archive := open_bundle(file):
            if mapped or questionnaire or columns:
                raise InputError(f"{file.name} is a bundle, with its own columns and questions.")
            study, named = read_bundle(file.name, archive), False
        elif mapped:
            study, named = _read_mapped(file, mapped, span_file), mapped.uses_file_name
        else:
            found = Reader(file, questionnaire, columns).read(one_of_several=len(sources) > 1)
            study, named = found.study(), found.rated_by == "file"
        studies.append(_in_documents(study, document) if document else study)
        by_name.append(named)
    if len(studies) == 1:
        return studies[0]
    from evalsite.results import pooling  # `score` starts sooner without it.

    if all(by_name):
        return pooling.concatenated(studies)
    return pooling.pool(studies, same_annotators=same_annotators)


def check_columns(sources: Sequence[File], questionnaire: Questionnaire | None) -> None:
    """Raises NoHeader if the first file needs a mapping. Only the top of the file is read."""
    file = _in_memory(sources[0])
    if not open_bundle(file):
        Reader(file, questionnaire, max_rows=200).read(one_of_several=len(sources) > 1)


def _in_documents(study: Study, column: str) -> Study:
    if column not in study.text_columns:
        raise InputError(
            f"{study.name} has no column “{column}” that gives each output one document. Choose "
            f"from: {', '.join(study.text_columns) or 'none'}."
        )
    return replace(study, scoring=replace(study.scoring, document=column))


def _in_memory(source: File) -> NamedBytes:
    return NamedBytes(*tables.read_bytes(source))


def _read_mapped(file: NamedBytes, mapping: FileMapping, spans: NamedBytes | None) -> Study:
    try:
        return read_mapped(file, mapping, spans)
    except tables.NoHeader:
        if judged := Reader(file, mapping.questionnaire).by_judge():
            return judged.study()
        raise
