"""From a table of text in our columns to judgments that the scorer can trust."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

from evalsite.core import tables
from evalsite.core.errors import InputError
from evalsite.core.tables import given
from evalsite.protocol.kinds.choice import Choice
from evalsite.protocol.kinds.preference import TIE
from evalsite.protocol.question import Question
from evalsite.protocol.questionnaire import Questionnaire
from evalsite.results.imports.repeats import Numbered, Repeats
from evalsite.results.statistics.ratings import COUNTS, item_columns, item_key
from evalsite.results.statistics.scoring import Scoring
from evalsite.results.statistics.table import Row
from evalsite.results.study import Study

PREMISE = Choice.read(
    {"name": "premise", "answers": [{"value": n, "label": f"sentence{n}"} for n in (1, 2)]}
)
# A cell by which a mapped row still differs from another in a column that was not mapped.
ORIGINAL = "\0"
YES = ("1", "1.0", "true", "yes", "y", "x", "on")
NO = ("", "0", "0.0", "false", "no", "n", "off")


def key_columns(questionnaire: Questionnaire) -> tuple[str, ...]:
    return ("id", *questionnaire.system_columns, "annotator")


def checked_study(
    table: tables.Table, scoring: Scoring, others: Sequence[str], repeats: Repeats | None = None
) -> Study:
    """Of the `others` among the columns, it carries along those that describe whole items."""
    rows = _judgments(table, scoring.questionnaire, repeats or Repeats())
    if not rows:
        raise InputError(f"{table.name} holds no answers.")
    firsts: dict[tuple[str, ...], Row] = {}
    kept, columns = list(others), item_columns(scoring.questionnaire)
    for row in rows if others else ():
        first = firsts.setdefault(item_key(row, columns), row)
        kept = [column for column in kept if row[column] == first[column]]
    details = [name for name in COUNTS if name in table.columns]
    details += (
        ["repeat"] if scoring.questionnaire.pairwise and any("repeat" in r for r in rows) else []
    )
    return Study(table.name, scoring, lambda: rows, text_columns=kept, details=details)


def answer_in(cell: str, question: Question, output: str | None = None) -> str:
    """A word for no value is a missing answer, unless the question takes it for one."""
    try:
        return cell and question.parse(cell, output)
    except InputError:
        if given(cell):
            raise
        return ""


def is_true(column: str, cell: str) -> bool:
    if given(cell).casefold() not in (*YES, *NO):
        raise InputError(f"{column} is “{cell}”, but must be true or false (or 1 or 0).")
    return cell.casefold() in YES


def _judgments(table: tables.Table, questionnaire: Questionnaire, repeats: Repeats) -> list[Row]:
    """The rows that hold an answer. A mere repeat of an earlier one is dropped."""
    names = [question.name for question in questionnaire.questions]
    columns, rows = item_columns(questionnaire), _answered(table, questionnaire)

    def key(row: Row) -> tuple[object, ...]:
        if not row["annotator"]:  # A tie of equal texts.
            return (id(row),)
        found = (*item_key(row, columns), row["annotator"])
        either_way = questionnaire.pairwise and not repeats.partial
        return (found[0], *sorted(found[1:3]), *found[3:]) if either_way else found

    if not questionnaire.pairwise or repeats != Repeats():
        rows = iter(repeats.one_each(table.name, rows, key, names))
    is_new = _Pairs() if questionnaire.pairwise else bool
    return [row for _, row in rows if is_new(row)]


def _answered(table: tables.Table, questionnaire: Questionnaire) -> Iterator[Numbered]:
    names = [question.name for question in questionnaire.questions]
    questions = {question.name: question for question in (PREMISE, *questionnaire.questions)}
    read = cache(lambda name, cell, output: answer_in(cell, questions[name], output))
    counts = [name for name in COUNTS if name in table.columns]
    needed = [measure.weight for measure in questionnaire.measures if measure.weight]
    keys = key_columns(questionnaire)
    outputs: dict[tuple[str, str], Numbered] = {}
    for cells in table.rows:
        try:
            output = cells.get("output") or None
            row: Row = cells | {
                name: read(name, cells.get(name, ""), output if question.marks else None)
                for name, question in questions.items()
                # Equal texts tie even where people must choose.
                if cells["annotator"] or cells.get(name) != TIE
            }
            if not any(row[name] for name in names):
                continue
            row["premise"] = int(row["premise"]) if row["premise"] else None
            row["excluded"] = is_true("excluded", cells.get("excluded", ""))
            row.update((name, tables.whole_number(name, cells[name])) for name in counts)
            if "item" in row:
                row["item"] = given(row["item"])
            if lacking := [name for name in needed if row.get(name) is None]:
                raise InputError(f"its {lacking[0]} is empty, and a measure is weighted by it.")
            if questionnaire.pairwise:
                _check_pair(row, keys, questionnaire)
            else:
                check_keys(row, keys)
                first = outputs.setdefault((row["id"], row["system"]), (cells.number, row))
                _check_output(row, *first, counts)
        except InputError as error:
            raise table.error(cells, str(error)) from error
        yield cells.number, row


class _Pairs:
    """Tells whether a preference is new. Rankings that were spread into pairs ask some more than
    once, so every row counts unless it copies another, and later ones get a number `repeat`."""

    def __init__(self) -> None:
        self.seen: set[tuple[object, ...]] = set()
        self.times: Counter[tuple[object, ...]] = Counter()

    def __call__(self, row: Row) -> bool:
        whole = tuple(row.values())
        row.pop(ORIGINAL, None)
        row.pop("repeat", None)
        if not row["annotator"]:
            return True
        if whole in self.seen:
            return False
        self.seen.add(whole)
        pair = frozenset((row["system_a"], row["system_b"]))
        self.times[key := (row["id"], pair, row["premise"], row.get("item"), row["annotator"])] += 1
        if self.times[key] > 1:
            row["repeat"] = self.times[key]
        return True


def _check_pair(row: Row, keys: Sequence[str], questionnaire: Questionnaire) -> None:
    tied = all(row[q.name] == TIE for q in questionnaire.questions if q.outputs == 2)
    check_keys(row, keys[:-1] if tied else keys)


def check_keys(row: Row, keys: Sequence[str]) -> None:
    if blank := [name for name in keys if not row[name]]:
        raise InputError(f"its {blank[0]} is empty.")
    if "system_a" in keys and row["system_a"] == row["system_b"]:
        raise InputError(f"it has the system {row['system_a']} on both sides.")


def _check_output(row: Row, number: int, first: Row, counts: Sequence[str]) -> None:
    if bool(row["premise"]) != bool(first["premise"]):
        raise InputError(f"only one of it and row {number}, of the same output, names a premise.")
    for name in counts:
        if row[name] != first[name] and row["premise"] == first["premise"]:
            raise InputError(f"its {name} differs from that of the same output in row {number}.")
