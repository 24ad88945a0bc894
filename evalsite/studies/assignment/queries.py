"""The statements that every answer or packet needs, as plain SQL. `studies.sql` says why."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from evalsite.studies import sql
from evalsite.studies.models import Annotator, Batch, Judgment

# Setting a column that no answer changes would still rewrite its indexes.
_FIXED = {"id", "batch", "number", "token", "receipt", "exits", "entrance", "about", "created_at"}
_PROGRESS = sql.Columns(Annotator, but=_FIXED)
_JUDGMENT = sql.Columns(Judgment, but={"id"})


class Entry(NamedTuple):
    """What assignment needs to know about a real item."""

    pk: int
    packet_id: int | None
    source_id: int
    view: int
    shows_other: bool
    repeated: bool
    sequence: int | None


def save_progress(annotator: Annotator) -> None:
    _PROGRESS.update(annotator)


def insert(judgment: Judgment) -> None:
    _JUDGMENT.insert([judgment])


def filled_slots(item: int) -> set[int | None]:
    rows = sql.run("SELECT slot FROM studies_judgment WHERE item_id = %s", item)
    return {slot for (slot,) in rows}


def item_state(item: int) -> sql.Cells:
    """Whether it is withdrawn, whether it is repeated, and the number of its counted answers."""
    return sql.run(
        """SELECT withdrawn, repeated, (
            SELECT COUNT(*) FROM studies_judgment WHERE item_id = i.id AND status = 'counted'
        ) FROM studies_item i WHERE id = %s""",
        item,
    )[0]


def entries(column: str, keys: Sequence[int]) -> list[Entry]:
    """The real items that are not withdrawn, and have one of these keys in the column."""
    rows = sql.run(
        f"""SELECT id, {", ".join(Entry._fields[1:])} FROM studies_item
        WHERE {column} IN ({", ".join(["%s"] * len(keys))}) AND kind = 'real' AND NOT withdrawn
        ORDER BY number""",
        *keys,
    )
    return list(map(Entry._make, rows))


def wanted_packets(batch: Batch) -> list[int]:
    """Neighbouring packets hold the same sources' other views. They are filled in turns, so that an
    unfinished batch has all views of its first sources rated."""
    rows = sql.run(
        """SELECT id FROM studies_packet WHERE batch_id = %s AND wants > 0
        ORDER BY (number - 1) / %s, wants DESC, number""",
        batch.pk,
        batch.views,
    )
    return [pk for (pk,) in rows]


def answered_by(annotator: Annotator) -> list[sql.Cells]:
    """Each item's key, source and view, and whether it shows another view."""
    return sql.run(
        """SELECT i.id, source_id, view, shows_other
        FROM studies_judgment JOIN studies_item i ON i.id = item_id WHERE annotator_id = %s""",
        annotator.pk,
    )


def answers_in(packet: int) -> list[sql.Cells]:
    """Each judgment's item and status, and whether its annotator is excluded. Those of people who
    withdrew are left out."""
    return sql.run(
        """SELECT i.id, j.status, a.excluded FROM studies_item i
        JOIN studies_judgment j ON j.item_id = i.id
        JOIN studies_annotator a ON a.id = j.annotator_id
        WHERE i.packet_id = %s AND a.ground <> 'withdrawal'""",
        packet,
    )


def queues_in(packet: int) -> list[tuple[int, list[int], bool]]:
    """The key, queue and `excluded` of those who hold the packet, or were excluded with it."""
    rows = sql.run(
        """SELECT a.id, queue, excluded FROM studies_annotator a
        JOIN studies_annotator_packets p ON p.annotator_id = a.id
        WHERE packet_id = %s AND ground <> 'withdrawal'
        AND (reserved_until IS NOT NULL OR excluded)""",
        packet,
    )
    return [(pk, json.loads(queue), excluded) for pk, queue, excluded in rows]
