"""Reading ratings from a file: a bundle, judgments in our columns, or any others by a mapping."""

from dataclasses import replace

from evalsite.core import tables
from evalsite.core.errors import InputError
from evalsite.core.tables import Columns, NamedBytes, column_key, given
from evalsite.corpora.files import File
from evalsite.protocol.columns import PAIR_COLUMNS, RESERVED
from evalsite.protocol.library import builtin, builtins, usual_name
from evalsite.protocol.questionnaire import Questionnaire
from evalsite.results.imports.bundle import open_bundle, read_bundle
from evalsite.results.imports.concatenated import ADVICE, check_not_joined
from evalsite.results.imports.judged import judged_study
from evalsite.results.imports.judges import OURS, answer_columns, judges_in
from evalsite.results.imports.mapped import read_mapped
from evalsite.results.imports.mapping import read_mapping
from evalsite.results.imports.validation import checked_study, key_columns
from evalsite.results.statistics.scoring import Scoring
from evalsite.results.study import Study, text_columns


def read_study(
    source: File,
    *,
    mapping: File | None = None,
    questionnaire: Questionnaire | str | None = None,
    spans: File | None = None,
    columns: Columns | None = None,
) -> Study:
    """Without a questionnaire, an export or a mapping gives its own; others get the default.

    A questionnaire can be the name of a built-in one. `spans` goes with a mapping. Without one,
    `columns` can say what the file calls some of ours. A file with `judge` in place of `annotator`
    is scored as a model's.
    """
    if isinstance(questionnaire, str):
        questionnaire = builtin(questionnaire)
    if spans and not mapping:
        raise InputError("A file of spans needs a mapping that names its columns.")
    if columns and mapping:
        raise InputError("A mapping names the columns itself, so give only one of the two.")
    file = NamedBytes(*tables.read_bytes(source))
    if archive := open_bundle(file):
        if mapping or questionnaire or columns:
            raise InputError(f"{file.name} is a bundle, which has its own columns and questions.")
        return read_bundle(file.name, archive)
    mapped = read_mapping(mapping, questionnaire) if mapping else None
    try:
        if not mapped:
            return _read_judgments(file, questionnaire, columns)
        return read_mapped(file, mapped, spans)
    except tables.NoHeader:
        again = NamedBytes(file.name, file.getvalue())
        if study := _read_judged(again, mapped.questionnaire if mapped else questionnaire, columns):
            return study
        raise


def _read_judged(
    source: File, questionnaire: Questionnaire | None, columns: Columns | None
) -> Study | None:
    """None unless it answers the questions, for other tools call people judges."""
    try:
        table = tables.read_table(source, required=("id", "judge"), optional=OURS, columns=columns)
    except tables.NoHeader:
        return None
    scoring = _scoring(table, questionnaire)
    if "annotator" in table.columns or not answer_columns(table, scoring.questionnaire):
        return None
    return judged_study(table.name, judges_in(table, scoring.questionnaire), scoring)


def _read_judgments(
    source: File, questionnaire: Questionnaire | None, columns: Columns | None
) -> Study:
    try:
        table = tables.read_table(
            source,
            required=("id", "annotator"),
            optional=(*RESERVED, *PAIR_COLUMNS),
            columns=columns,
        )
    except tables.NoHeader as error:
        error.add_note("For the ratings of another tool, give a --mapping.")
        raise
    scoring = _scoring(table, questionnaire)
    asked = scoring.questionnaire
    names = [question.name for question in asked.questions]
    found = {column_key(column): column for column in table.columns}
    weights = [measure.weight for measure in asked.measures if measure.weight]
    for name in (
        *key_columns(asked),
        *names,
        *(["premise"] if asked.compares_views else []),
        *weights,
    ):
        if column_key(name) not in found:
            lacking = tables.NoHeader(
                f"{table.name} has no column {name}, which the questionnaire "
                f"{scoring.questionnaire.name} needs. Its columns are {', '.join(table.columns)}."
            )
            lacking.add_note(
                f"Name yours with --column {name}=NAME, name another questionnaire with "
                "--questionnaire, or give a --mapping."
            )
            raise lacking
    check_not_joined(table, asked)
    for name in names:
        if (spelled := found[column_key(name)]) != name:
            for row in table.rows:
                row[name] = row.pop(spelled)
    taken = asked.taken_keys
    others = [c for c in table.columns if c in text_columns(asked) or column_key(c) not in taken]
    return checked_study(table, scoring, others)


def _scoring(table: tables.Table, questionnaire: Questionnaire | None) -> Scoring:
    cells = {row["scoring"]: row for row in table.rows if given(row.get("scoring", ""))}
    if not cells:
        simulated = any("simulated" in row.get("caveats", "") for row in table.rows)
        return Scoring(questionnaire or _usual(table), simulated=simulated)
    (text, row), *more = cells.items()
    if more:
        raise table.error(
            more[0][1],
            f"its scoring settings differ from those in row {row.number}. {ADVICE}",
        )
    try:
        scoring = Scoring.from_json(text)
    except InputError as error:
        raise table.error(row, str(error)) from error
    # The wording at launch wins over today's questionnaire of the same name.
    if questionnaire and questionnaire.name != scoring.questionnaire.name:
        return replace(scoring, questionnaire=questionnaire)
    return scoring


def _usual(table: tables.Table) -> Questionnaire:
    """That for pairs of sentences, unless the file has two systems a row."""
    pairwise = (each for each in builtins().values() if each.pairwise)
    return (
        next(pairwise)
        if "system" not in table.columns and "system_a" in table.columns
        else builtin(usual_name(2))
    )
