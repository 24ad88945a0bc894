"""Giving a launched batch more judgments an item, or more sources. What was answered stays."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Min
from django.utils import timezone

from evalsite.core import bulk
from evalsite.core.errors import InputError
from evalsite.core.typography import is_blank
from evalsite.core.wording import amount
from evalsite.corpora.records import OutputRecord
from evalsite.protocol.questionnaire import MAX_RATERS, SENTENCES
from evalsite.protocol.rules import NO_CHECKS
from evalsite.studies.assignment import experts, slots
from evalsite.studies.assignment.packets import recount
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


def addition(batch: Batch, records: Iterable[OutputRecord], sample: int | None) -> Addition:
    """What brings it up to `sample` sources, or to all. From the outputs that it was launched on,
    those are the sources that a launch with this sample would have had."""
    _check_can_grow(batch)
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
        document=batch.document,
        seed=batch.seed,
        rules=NO_CHECKS,
        follows=follow_ups.followed(batch, records),
    )
    drafted = drafts.draft(design, records)
    if drafted.batch.views < batch.views:
        raise InputError("These outputs do not come with the sentences that the batch shows.")
    _check_unchanged(batch, records)
    for system, settings in drafted.batch.system_settings.items():
        if batch.system_settings.get(system, settings) != settings:
            raise InputError(f"{system} now has other settings, and so needs a follow-up batch.")
    known = set(batch.sources.values_list("key", flat=True))
    room = None if sample is None else sample - batch.source_count
    new = [source for source in drafted.sources if source.key not in known]
    sources = _whole_documents(batch, new, new[:room]) if batch.document else new[:room]
    _check_sentences(batch, sources)
    keys = {source.key for source in sources}
    return Addition(
        sources,
        [item for item in drafted.items if item.source and item.source.key in keys],
        records,
        [(s, key) for s, some in drafted.batch.empty.items() for key in some if key in keys],
    )


def _check_can_grow(batch: Batch) -> None:
    if batch.budget:
        raise InputError(
            f"“{batch}” has spread a fixed budget of judgments, and cannot grow. Launch a "
            "follow-up with another seed, and score the two batches together."
        )


def _whole_documents(
    batch: Batch, new: Sequence[FrozenSource], wanted: Sequence[FrozenSource]
) -> list[FrozenSource]:
    def name(extra: dict[str, str]) -> str:
        return extra[batch.document].strip()

    names = {name(source.extra) for source in wanted}
    if begun := names.intersection(map(name, batch.sources.values_list("extra", flat=True))):
        raise InputError(f"The document “{min(begun)}” has more segments here than in the batch.")
    return [source for source in new if name(source.extra) in names]


def _check_sentences(batch: Batch, sources: Sequence[FrozenSource]) -> None:
    """The batch's screens have room for only as many sentences as it was launched with."""
    columns = {*batch.questionnaire.views, *batch.questionnaire.shown}
    room = len(columns.intersection(SENTENCES))
    if room >= 2 and (large := next((s for s in sources if len(s.sentences) > room), None)):
        raise InputError(
            f"“{large.key}” has {len(large.sentences)} sentences, and the batch shows at most "
            f"{room}. It needs a follow-up batch."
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
    """Returns whether anything changed. With `same_share`, no new packet is larger.

    `by` is a researcher's login, or empty for a command. `on_publish` runs last in the
    transaction in which the batch grows.
    """
    seen = batch.source_count
    if not _would_grow(batch, raters, more, seen):
        return False
    content, grown = _content(batch, more, same_share=same_share), False

    def publish(twin: Batch) -> None:
        nonlocal grown
        lock(Batch.objects.filter(pk=batch.pk))
        if not (grown := _would_grow(batch, raters, more, seen)):
            return
        entry = _log_entry(batch, by)
        if raters > batch.raters:
            _raise_raters(batch, raters)
        if more.sources:
            bulk.move_parts(twin, batch)
            batch.packet_count += len(content.packets)
            batch.share = max([batch.share, *map(len, content.packets)])
            _add_sources(batch, more)
        batch.growth.append(entry | {"after": _size(batch)})
        batch.save()
        if on_publish:
            on_publish()

    with bulk.extended(batch, parts=content.rows, on_publish=publish) as twin:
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
    if grows := raters > batch.raters or bool(more.sources):
        _check_can_grow(batch)
    return grows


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
        ranked = batch.questionnaire.ranked
        sides = [systems, *([system] for system in rivals)] if ranked else [systems, rivals]
        for column, side in zip(batch.questionnaire.output_columns, sides, strict=False):
            for system in side:
                written.setdefault((key, system), set()).add(follow_ups.comparable(texts[column]))
    for record in records:
        key, text = record.source.key, follow_ups.comparable(record.generated.text)
        if key in sentences and not follow_ups.same_sentences(sentences[key], record):
            raise InputError(f"The id “{key}” has other sentences here than in the batch.")
        if text and text not in written.get((key, record.system), [text]):
            raise InputError(
                f"The output of {record.system} for “{key}” is not the one in the batch. A system "
                "that has changed needs a follow-up batch."
            )


def _raise_raters(batch: Batch, raters: int) -> None:
    # A packet that wants everybody still does, and only the others need a recount.
    batch.packets.filter(wants=batch.raters).update(wants=raters)
    batch.raters = raters
    surplus = batch.judgments.filter(status=Judgment.Status.SURPLUS)
    slots.refill(batch, set(surplus.values_list("item", flat=True)))
    begun = batch.items.filter(packet__wants__lt=raters)
    one_of_each = dict(begun.values_list("packet", "pk"))
    recount(batch, list(one_of_each.values()))


def _content(batch: Batch, more: Addition, *, same_share: bool) -> Content:
    for position, source in enumerate(more.sources, batch.source_count):
        source.position = position
    for number, item in enumerate(more.items, batch.item_count + 1):
        item.number = number
        if item.sequence is not None:  # There are no more sequences than items.
            item.sequence += batch.item_count
    # On a platform the reward is fixed, so new packets are neither larger nor smaller.
    limit = batch.share if same_share else packets.packet_limit(batch)
    cut = packets.cut_into_packets(batch, more.items, limit)
    if same_share and max(map(len, cut), default=0) > limit:
        raise InputError(
            f"A new document has more than the {limit} segments that the reward is for."
        )
    sizes = batch.packets.filter(padding=0).annotate(size=Count("items"))
    smallest = sizes.aggregate(smallest=Min("size", default=0))["smallest"] if cut else 0
    return Content(more.sources, more.items, cut, batch.packet_count + 1, full_size=smallest)


def _add_sources(batch: Batch, more: Addition) -> None:
    batch.source_count += len(more.sources)
    batch.item_count += len(more.items)
    for system, key in more.empty:
        batch.empty.setdefault(system, []).append(key)
    _count_unchanged(batch, more)
    if batch.experts:
        batch.share = batch.item_count
        for annotator in batch.annotators.all():
            experts.assign_all(annotator)
            annotator.save()


def _count_unchanged(batch: Batch, more: Addition) -> None:
    unrated = set(more.empty)
    unchanged = Counter(
        record.system
        for record in more.records
        if not is_blank(record.generated.text) and (record.system, record.source.key) in unrated
    )
    for system, counts in batch.output_counts.items():
        counts["unchanged"] += unchanged[system]
