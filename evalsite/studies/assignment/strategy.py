"""Who rates what: a batch deals its work to `experts`, in `packets`, or else in `seats`."""

from collections.abc import Collection
from typing import Protocol

from evalsite.studies.assignment import experts, packets, seats
from evalsite.studies.models import Annotator, Batch, Judgment


class Dealer(Protocol):
    """Whatever changes something runs under the batch's lock, and its caller saves the person."""

    def welcome(self, annotator: Annotator) -> bool:
        """Set work aside for somebody who has none. False if it is clear that they get none."""

    def reclaim(self, annotator: Annotator) -> None:
        """They have shown that they are still there."""

    def next_item(self, annotator: Annotator) -> int | None: ...

    def current_seat(self, annotator: Annotator) -> int | None:
        """The seat whose slot the item on screen is meant to fill, if there is one."""

    def move_on(self, annotator: Annotator, judgment: Judgment) -> None:
        """The item on screen has been answered or reported."""

    def is_done(self, annotator: Annotator) -> bool:
        """Whether they have had all that they can be given."""

    def release(self, annotator: Annotator) -> None:
        """Offer to others what they hold. They can still reclaim it."""

    def reconsider(self, batch: Batch, items: Collection[int]) -> None:
        """These items have gained or lost answers, or have been withdrawn."""

    def has_work(self, batch: Batch) -> bool:
        """Whether a newcomer would find some."""

    def people_wanted(self, batch: Batch) -> int:
        """How many newcomers it takes to fill the batch, if those who hold work finish it."""


def dealer(batch: Batch) -> Dealer:
    return experts if batch.experts else packets if batch.packet_count else seats
