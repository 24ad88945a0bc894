"""Who a batch's annotators were, as totals in which no group has fewer than five people."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from django.db.models import QuerySet

from evalsite.core.errors import InputError
from evalsite.core.tables import Table, column_key, read_table
from evalsite.corpora.files import File
from evalsite.studies.models import Annotator, Batch, Judgment
from evalsite.studies.views import demographics

SMALLEST = 5
USUAL_COLUMNS = (
    *("Age", "Sex", "Gender", "Country of residence", "Country", "Language", "First language"),
    *("Student status", "Employment status"),
)
# What Prolific writes in place of a value.
_NOT_GIVEN = set(map(column_key, ("CONSENT_REVOKED", "DATA_EXPIRED", "N/A", "Prefer not to say")))

Totals = dict[str, Any]


def totals(topic: str, values: Iterable[str]) -> Totals:
    """Count `values`, which has one entry a person: an empty one where it is not known.

    The people who are in no reported group could be found by subtraction. So where they are fewer
    than five, the largest group is only said to have `at_least` so many.
    """
    counts: Counter[str] = Counter()
    spellings: dict[str, str] = {}
    for value, people in Counter(values).most_common():  # "wales" counts towards "Wales".
        counts[spellings.setdefault(value.casefold(), value)] += people
    groups = [
        {"value": value, "people": people, "at_least": False}
        for value, people in sorted(counts.items(), key=lambda group: (-group[1], group[0]))
        if value and people >= SMALLEST
    ]
    rest = counts.total() - sum(counts[str(group["value"])] for group in groups)
    if groups and 0 < rest < SMALLEST:
        least = counts[str(groups[0]["value"])] - (SMALLEST - rest)
        if least >= SMALLEST:
            groups[0] |= {"people": least, "at_least": True}
        else:
            groups.pop()
    return {"topic": topic, "people": counts.total(), "groups": groups}


def asked(batch: Batch) -> list[Totals]:
    """The totals of the batch's own questions about its annotators."""
    said = [given or {} for given in counted_annotators(batch).values_list("about", flat=True)]
    return [
        totals(q.text, (q.describe(own[q.name]) if q.name in own else "" for own in said))
        for q in demographics.questions(batch)
    ]


def summarize(batch: Batch, file: File, columns: Sequence[str] = ()) -> list[Totals]:
    """Store the totals of a platform's export, in place of any earlier ones, and nothing else."""
    people = counted_annotators(batch).filter(participant__isnull=False)
    ids = [each.casefold() for each in people.values_list("participant__participant_id", flat=True)]
    if len(ids) < SMALLEST:
        raise InputError(f"Fewer than {SMALLEST} people from a platform count in “{batch}” so far.")
    table = read_table(
        file, required=columns, optional=() if columns else USUAL_COLUMNS, trimmed=True
    )
    known = set(ids) - {""}
    key = max(table.columns, key=lambda c: sum(row[c].casefold() in known for row in table.rows))
    rows = {who: row for row in table.rows if (who := row[key].casefold()) in known}
    if not rows:
        raise InputError(f"{table.name} has the id of nobody who counts in “{batch}”.")
    found = [
        totals(column, (_value(column, rows[who][column]) if who in rows else "" for who in ids))
        for column in columns or _usual(table)
    ]
    numbers = sorted(people.values_list("number", flat=True))
    batch.demographics = {"totals": found, "annotators": numbers}
    batch.save(update_fields=["demographics"])
    return found


def from_platform(batch: Batch) -> list[Totals]:
    """The stored totals, or none if they describe somebody whose judgments no longer count.
    Nothing is stored about single people, so the totals cannot be corrected."""
    if not batch.demographics:
        return []
    counted = set(counted_annotators(batch).values_list("number", flat=True))
    return batch.demographics["totals"] if counted >= set(batch.demographics["annotators"]) else []


def counted_annotators(batch: Batch) -> QuerySet[Annotator]:
    counted = batch.judgments.filter(status=Judgment.Status.COUNTED)
    return batch.annotators.filter(pk__in=counted.values("annotator"))


def _usual(table: Table) -> list[str]:
    if columns := [column for column in USUAL_COLUMNS if column in table.columns]:
        return columns
    raise InputError(f"Name the columns to summarize. {table.name} has {', '.join(table.columns)}.")


def _value(column: str, cell: str) -> str:
    years = cell.removesuffix(".0")
    if column_key(column) == "age" and years.isdecimal() and len(years) <= 3:
        decade = int(years) // 10 * 10
        return f"{decade} to {decade + 9}" if decade >= 30 else "under 30"
    return "" if column_key(cell) in _NOT_GIVEN else " ".join(cell.split())[:200]
