"""Giving a launched batch more judgments an item, or more sources. What was answered stays."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from django.utils import timezone

from evalsite.core import bulk
from evalsite.core.errors import InputError
from evalsite.core.wording import amount
from evalsite.corpora.records import OutputRecord
from evalsite.protocol.questionnaire import MAX_RATERS
from evalsite.protocol.rules import NO_CHECKS
from evalsite.studies import sql
from evalsite.studies.assignment import experts, slots
from evalsite.studies.assignment.strategy import dealer
from evalsite.studies.launch import drafts, follow_ups, packets
from evalsite.studies.launch.content import Content
from evalsite.studies.models import Batch, FrozenSource, Item, Judgment, lock
from evalsite.studies.records import counted


@dataclass(frozen=True)
class Addition:
    """Sources that a batch lacks, with their `items`, and the `records` that they come from."""

    sources: Sequence[FrozenSource] = ()
    items: Sequence[Item] = ()
    records: Sequence[OutputRecord] = ()
    empty: Sequence[tuple[str, str]] = ()


NOTHING = Addition()

# People have passed by the sources that had no untouched seat, and look there only for reopened
# ones. The database copies the seats itself, because annotators wait until it is done.
_COPY_FIRST_SEATS = """
    INSERT INTO studies_seat (batch_id, source_id, "position", "view", number, reoffers, state)
    SELECT batch_id, source_id, "position", "view", %s, 0, CASE WHEN source_id IN
        (SELECT source_id FROM studies_seat WHERE batch_id = %s AND state = 'untouched')
        THEN 'untouched' ELSE 'reopened' END
    FROM studies_seat WHERE batch_id = %s AND number = 1 ORDER BY id
"""


def addition(batch: Batch, records: Iterable[OutputRecord], sample: int | None) -> Addition:
    """What brings it up to `sample` sources, or to all. From the outputs that it was launched on,
    those are the sources that a launch with this sample would have had."""
    if sample is not None and sample < batch.source_count:
        raise InputError(
            f"It has {amount(batch.source_count, 'source')}, and a batch cannot shrink."
        )
    records = list(records)
    design = drafts.Design(
        batch.name,
        batch.questionnaire,
        systems=batch.systems,
        baseline=batch.baseline,
        sample=sample and sample + batch.source_count,  # Enough, even if none is the batch's own.
        seed=batch.seed,
        rules=NO_CHECKS,
        follows=follow_ups.followed(batch, records),
    )
    drafted = drafts.draft(design, records)
    if drafted.batch.views != batch.views:
        raise InputError("These outputs do not come with the sentences that the batch shows.")
    _check_unchanged(batch, records)
    for system, settings in drafted.batch.system_settings.items():
        if batch.system_settings.get(system, settings) != settings:
            raise InputError(f"{system} now has other settings, and so needs a follow-up batch.")
    known = set(batch.sources.values_list("key", flat=True))
    room = None if sample is None else sample - batch.source_count
    sources = [source for source in drafted.sources if source.key not in known][:room]
    keys = {source.key for source in sources}
    return Addition(
        sources,
        [item for item in drafted.items if item.source and item.source.key in keys],
        records,
        [(s, key) for s, some in drafted.batch.empty.items() for key in some if key in keys],
    )


def grow(
    batch: Batch,
    *,
    raters: int,
    more: Addition = NOTHING,
    same_share: bool = False,
    by: str = "",
    on_publish: Callable[[], object] | None = None,
) -> bool:
    """Returns whether anything changed. With `same_share`, nobody is given more items than before.

    `by` is a researcher's login, or empty for a command. `on_publish` runs last in the
    transaction in which the batch grows.
    """
    seen = batch.source_count
    if not _would_grow(batch, raters, more, seen):
        return False
    content, grown = _content(batch, more), False

    def publish(twin: Batch) -> None:
        nonlocal grown
        lock(Batch.objects.filter(pk=batch.pk))
        if not (grown := _would_grow(batch, raters, more, seen)):
            return
        entry = _log_entry(batch, by)
        if raters > batch.raters:
            _add_seats(batch, raters)
        if more.sources:
            bulk.move_parts(twin, batch)
            batch.packet_count += len(content.packets)
            _add_sources(batch, more, same_share=same_share)
        batch.growth.append(entry | {"after": _size(batch)})
        batch.save()
        if on_publish:
            on_publish()

    with bulk.extended(batch, parts=content.rows(raters), on_publish=publish) as twin:
        twin.raters = raters
        content.store(twin)
    return grown


def _would_grow(batch: Batch, raters: int, more: Addition, sources_seen: int) -> bool:
    try:
        batch.refresh_from_db(from_queryset=Batch.objects.all())
    except Batch.DoesNotExist as error:
        raise InputError(f"“{batch}” was deleted meanwhile.") from error
    if not batch.raters <= raters <= MAX_RATERS:
        each = amount(batch.raters, "judgment")
        raise InputError(f"It has {each} per item, and a batch cannot shrink.")
    if more.sources and batch.source_count != sources_seen:
        raise InputError("Somebody else has just added sources. Look at the batch, and try again.")
    return raters > batch.raters or bool(more.sources)


def _log_entry(batch: Batch, by: str) -> dict[str, Any]:
    return {
        "at": timezone.now().isoformat(timespec="seconds"),
        "by": by,
        "counted": counted(batch),
        "answered": batch.judgments.filter(status__in=slots.REAL).count(),
        "before": _size(batch),
    }


def _size(batch: Batch) -> dict[str, int]:
    return {"raters": batch.raters, "sources": batch.source_count, "slots": batch.slots}


def _check_unchanged(batch: Batch, records: Sequence[OutputRecord]) -> None:
    """A system that was run anew, or another file's ids, must not pass for the batch's own."""
    sentences = dict(batch.sources.values_list("key", "sentences"))
    written: dict[tuple[str, str], set[str]] = {}
    items = batch.items.filter(kind=Item.Kind.REAL)
    for key, texts, systems, rivals in items.values_list(
        "source__key", "texts", "systems", "rivals"
    ):
        for column, side in zip(
            batch.questionnaire.output_columns, (systems, rivals), strict=False
        ):
            for system in side:
                written.setdefault((key, system), set()).add(texts[column])
    for record in records:
        key, text = record.source.key, record.generated.text
        if key in sentences and sentences[key] != list(record.source.sentences):
            raise InputError(f"The id “{key}” has other sentences here than in the batch.")
        if text and text not in written.get((key, record.system), [text]):
            raise InputError(
                f"The output of {record.system} for “{key}” is not the one in the batch. A system "
                "that has changed needs a follow-up batch."
            )


def _add_seats(batch: Batch, raters: int) -> None:
    for number in range(batch.raters + 1, raters + 1):
        sql.run(_COPY_FIRST_SEATS, number, batch.pk, batch.pk)
    # A packet that wants everybody still does, and only the others need a recount.
    batch.packets.filter(wants=batch.raters).update(wants=raters)
    batch.raters = raters
    surplus = batch.judgments.filter(status=Judgment.Status.SURPLUS)
    slots.refill(batch, set(surplus.values_list("item", flat=True)))
    begun = batch.items.filter(packet__wants__lt=raters)
    one_of_each = dict(begun.values_list("packet", "pk"))
    dealer(batch).reconsider(batch, list(one_of_each.values()))


def _content(batch: Batch, more: Addition) -> Content:
    for position, source in enumerate(more.sources, batch.source_count):
        source.position = position
    for number, item in enumerate(more.items, batch.item_count + 1):
        item.number = number
    # No larger than the earlier packets, whose reward is already fixed.
    cut = (
        packets.split_into_packets(more.items, batch.share)
        if batch.packet_count and more.items
        else []
    )
    return Content(more.sources, more.items, cut, first_packet=batch.packet_count + 1)


def _add_sources(batch: Batch, more: Addition, *, same_share: bool) -> None:
    batch.source_count += len(more.sources)
    batch.item_count += len(more.items)
    for system, key in more.empty:
        batch.empty.setdefault(system, []).append(key)
    _count_unchanged(batch, more)
    if batch.experts:
        batch.share = batch.item_count
        experts.deal_anew(batch)
    elif not batch.packet_count and not same_share:
        most = batch.share + _one_view_of_each(more.items)
        batch.share = min(most, batch.items_a_person or most)


def _count_unchanged(batch: Batch, more: Addition) -> None:
    unrated = set(more.empty)
    unchanged = Counter(
        record.system
        for record in more.records
        if record.generated.text and (record.system, record.source.key) in unrated
    )
    for system, counts in batch.output_counts.items():
        counts["unchanged"] += unchanged[system]


def _one_view_of_each(items: Iterable[Item]) -> int:
    views: dict[int | None, Counter[int]] = defaultdict(Counter)
    for item in items:
        views[item.source_id][item.view] += 1
    return sum(max(sizes.values()) for sizes in views.values())
