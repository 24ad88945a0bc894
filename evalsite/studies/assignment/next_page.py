"""Which page comes next for somebody: practice, the test, gold and real items, and the end."""

from random import Random

from evalsite.studies.assignment import quality_rules
from evalsite.studies.assignment.strategy import dealer
from evalsite.studies.models import Annotator, Batch, Item, Judgment

Kind, Stage = Item.Kind, Annotator.Stage


def advance(annotator: Annotator) -> None:
    """Turn the page. The caller holds the lock, and saves."""
    batch, deals = annotator.batch, dealer(annotator.batch)
    deals.reclaim(annotator)
    # While the batch is not open no item is put on screen, so that none can be answered unseen.
    is_open = batch.state == Batch.State.OPEN
    if annotator.stage not in (Stage.RATING, Stage.FINISHED):
        if not deals.welcome(annotator):
            return _end(annotator, Stage.NO_WORK)
        for kind in (Kind.PRACTICE, Kind.QUALIFICATION):
            done = annotator.judgments.filter(item__kind=kind).count() if batch.checks[kind] else 0
            if done < batch.checks[kind]:
                check = batch.items.get(kind=kind, number=done + 1).pk
                return annotator.show(check if is_open else None, Stage(kind))
        if not _qualified(annotator):
            return _end(annotator, Stage.SCREENED_OUT)
    if not is_open and not deals.is_done(annotator):
        return annotator.show(None, Stage.RATING)
    if is_open and (item := _gold_due(annotator) or deals.next_item(annotator)):
        return annotator.show(item, Stage.RATING)
    return _end(annotator, Stage.FINISHED if annotator.rated else Stage.NO_WORK)


def progress(annotator: Annotator) -> tuple[int, int]:
    """The number of the page on screen within their packet, and how many pages that has."""
    place = annotator.rated + annotator.gold_shown + 1
    own = annotator.rated + len(annotator.queue) if annotator.packet_id else annotator.batch.share
    return place, max(place, annotator.batch.pages_for(own))


def may_ask_for_more(annotator: Annotator) -> bool:
    """Work can come free. People from a platform are done once they have the finished code."""
    if annotator.excluded:
        return False
    short = not annotator.exits and not dealer(annotator.batch).is_done(annotator)
    return annotator.stage == Stage.NO_WORK or (annotator.stage == Stage.FINISHED and short)


def _end(annotator: Annotator, stage: Annotator.Stage) -> None:
    annotator.show(None, stage)
    dealer(annotator.batch).release(annotator)
    quality_rules.review(annotator, before_step=annotator.step)


def _qualified(annotator: Annotator) -> bool:
    batch = annotator.batch
    passed = annotator.judgments.filter(status=Judgment.Status.QUALIFICATION, correct=True)
    total = batch.checks[Kind.QUALIFICATION]
    return not total or passed.count() / total >= batch.rules.qualification_accuracy


def _gold_due(annotator: Annotator) -> int | None:
    """One gold item at a seeded place in each run of pages, and never the same one twice."""
    batch, shown = annotator.batch, annotator.gold_shown
    pool, run = batch.checks[Kind.GOLD], batch.rules.gold_every - 1
    if shown >= pool:
        return None
    place = Random(f"{batch.seed} {annotator.number} {shown}").randint(1, run)
    if annotator.rated < shown * run + place:
        return None
    return batch.items.get(kind=Kind.GOLD, number=(annotator.number + shown) % pool + 1).pk
