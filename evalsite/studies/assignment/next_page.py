"""Which page comes next for somebody: practice, the test, gold and real items, and the end."""

from evalsite.studies.assignment import endings, packets, quality_rules
from evalsite.studies.models import Annotator, Batch, Item, Judgment

Kind, Stage = Item.Kind, Annotator.Stage


def advance(annotator: Annotator) -> None:
    """Turn the page. The caller holds the lock, and saves."""
    batch = annotator.batch
    packets.hold(annotator)
    # While the batch is not open no item is put on screen, so that none can be answered unseen.
    is_open = batch.state == Batch.State.OPEN
    if annotator.stage not in (Stage.RATING, Stage.FINISHED):
        if not (annotator.queue or annotator.rated or packets.assign(annotator)):
            return _end(annotator, Stage.NO_WORK)
        for kind in (Kind.PRACTICE, Kind.QUALIFICATION):
            done = annotator.judgments.filter(item__kind=kind).count() if batch.checks[kind] else 0
            if done < batch.checks[kind]:
                check = batch.items.get(kind=kind, number=done + 1).pk
                return annotator.show(check if is_open else None, Stage(kind))
        if not _qualified(annotator):
            return _end(annotator, Stage.SCREENED_OUT)
    if not is_open and annotator.queue:
        return annotator.show(None, Stage.RATING)
    item = packets.next_item(annotator)
    # They asked for another packet, or others filled theirs before they had rated any of it.
    wants_packet = annotator.stage == Stage.FINISHED or not annotator.rated
    if item is None and is_open and wants_packet and packets.assign(annotator):
        item = packets.next_item(annotator)
    if item is not None:
        return annotator.show(item, Stage.RATING)
    return _end(annotator, Stage.FINISHED if annotator.rated else Stage.NO_WORK)


def progress(annotator: Annotator) -> tuple[int, int]:
    """The number of the page on screen within their packet, and how many pages that has."""
    done = annotator.rated + annotator.gold_shown - annotator.pages_before
    return done + 1, done + max(1, len(annotator.queue))


def may_go_on(annotator: Annotator) -> bool:
    """Whether somebody who has ended may look for work. A platform pays for one packet."""
    if annotator.stage == Stage.FINISHED:
        return not (annotator.excluded or annotator.paid or annotator.batch.experts)
    return annotator.stage == Stage.NO_WORK and not annotator.excluded


def may_ask_for_more(annotator: Annotator) -> bool:
    """Whether their last page offers more. Somebody who found no work can always look again."""
    return may_go_on(annotator) and (
        annotator.stage == Stage.NO_WORK or packets.has_more_for(annotator)
    )


def _end(annotator: Annotator, stage: Annotator.Stage) -> None:
    annotator.show(None, stage)
    annotator.last_ending = (
        endings.when_stopped(pages=annotator.judgments.count()) if stage == Stage.NO_WORK else stage
    )
    packets.release(annotator)
    quality_rules.review(annotator, before_step=annotator.step)


def _qualified(annotator: Annotator) -> bool:
    batch = annotator.batch
    passed = annotator.judgments.filter(status=Judgment.Status.QUALIFICATION, correct=True)
    total = batch.checks[Kind.QUALIFICATION]
    return not total or passed.count() / total >= batch.rules.qualification_accuracy
