"""Storing what a batch is launched with, or grows by."""

from collections.abc import Sequence
from dataclasses import dataclass

from evalsite.core import bulk
from evalsite.studies.models import Batch, FrozenSource, Item, Packet, Seat


@dataclass(frozen=True)
class Content:
    """Sources, their items, and the packets that those are cut into. Seats follow from them."""

    sources: Sequence[FrozenSource]
    items: Sequence[Item]
    packets: Sequence[Sequence[Item]]
    first_packet: int = 1

    def rows(self, raters: int) -> int:
        views = {(item.source.position, item.view) for item in self.items if item.source}
        return len(self.sources) + len(self.items) + len(self.packets) + len(views) * raters

    def store(self, batch: Batch) -> None:
        for source in self.sources:
            source.batch = batch
        bulk.write(FrozenSource, self.sources)
        stored = [
            Packet(batch=batch, number=self.first_packet + n, wants=batch.raters)
            for n in range(len(self.packets))
        ]
        bulk.write(Packet, stored)
        for packet, own in zip(stored, self.packets, strict=True):
            for item in own:
                item.packet = packet
        for item in self.items:
            item.batch = batch
        bulk.write(Item, self.items)

        rated = {(item.source_id, item.view) for item in self.items}
        # A source's seats alternate between its views, and so do the first seats of the sources:
        # then an unfinished batch has both views rated.
        seats = (
            Seat(batch_id=batch.pk, source_id=s.pk, position=s.position, view=view, number=number)
            for s in self.sources
            for number in range(1, batch.raters + 1)
            for view in ((2, 1) if s.position % 2 else (1, 2))
            if (s.pk, view) in rated
        )
        bulk.write(Seat, seats)
