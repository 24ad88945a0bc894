"""Storing what a batch is launched with, or grows by."""

from collections.abc import Sequence
from dataclasses import dataclass

from evalsite.core import bulk
from evalsite.studies import sql
from evalsite.studies.models import Batch, FrozenSource, Item, Packet


@dataclass(frozen=True)
class Content:
    """Sources, their items, and the packets that those are cut into. For paid people, a packet is
    padded to `full_size`, and a packet of repeats to the size of the smallest other one."""

    sources: Sequence[FrozenSource]
    items: Sequence[Item]
    packets: Sequence[Sequence[Item]]
    first_packet: int = 1
    full_size: int = 0

    @property
    def rows(self) -> int:
        return len(self.sources) + len(self.items) + len(self.packets)

    def store(self, batch: Batch) -> None:
        self._store_sources(batch)
        usual = min((len(items) for items in self.packets if not items[0].repeated), default=0)
        stored = [
            Packet(
                batch=batch,
                number=number,
                wants=batch.raters + items[0].repeated,
                padding=max(0, max(self.full_size, usual) - len(items)),
            )
            for number, items in enumerate(self.packets, self.first_packet)
        ]
        bulk.write(Packet, stored)
        # Django's setters take as long as the insert, and would drop an item's cached source.
        for packet, own in zip(stored, self.packets, strict=True):
            for item in own:
                vars(item)["packet_id"] = packet.pk
        for item in self.items:
            source = item.source
            vars(item).update(batch_id=batch.pk, source_id=source and source.pk)
        bulk.write(Item, self.items, sql.Columns(Item, but={"id"}).insert)

    def _store_sources(self, batch: Batch) -> None:
        for source in self.sources:
            source.batch_id = batch.pk
        bulk.write(FrozenSource, self.sources, sql.Columns(FrozenSource, but={"id"}).insert)
        keys = dict(FrozenSource._base_manager.filter(batch=batch).values_list("position", "pk"))
        for source in self.sources:
            source.pk = keys[source.position]
