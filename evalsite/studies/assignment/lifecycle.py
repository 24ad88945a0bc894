"""What can happen to an annotator and their batch. Each function is one transaction.

Every form names the step that it was shown at, so a double submit, a stale tab or the back button
never answers another item.
"""

from collections.abc import Mapping
from enum import StrEnum
from typing import Any

from django.db import transaction
from django.db.models import Max, QuerySet
from django.utils import timezone

from evalsite.protocol.answers import Unanswered, all_right, read_answers
from evalsite.studies.assignment import endings, next_page, packets, quality_rules, queries, slots
from evalsite.studies.models import Annotator, Batch, Item, Judgment, lock, new_secret

# Not after each gold item, or the moment of an exclusion would point at it.
REVIEW_EVERY = 4
# Of a corrected answer, the first version and the latest ones are kept.
MAX_EARLIER_VERSIONS = 10

Kind, Stage, Status = Item.Kind, Annotator.Stage, Judgment.Status


class Outcome(StrEnum):
    """What became of a submit. All but the first are also the keys of the words that say so."""

    STORED = "stored"
    REPORTED = "reported"
    CORRECTED = "corrected"
    EARLIER_KEPT = "earlier_kept"
    NOT_STORED = "not_stored"


@transaction.atomic
def admit(
    batch: Batch, *, exits: Mapping[str, Any] | None = None, token: str = "", entrance: str = ""
) -> Annotator:
    """Somebody has consented. A packet is theirs from now on, so they never practise in vain."""
    lock(Batch.objects.filter(pk=batch.pk))
    batch.refresh_from_db(fields=["raters"])  # It may have grown meanwhile.
    last = batch.annotators.aggregate(last=Max("number", default=0))["last"]
    annotator = batch.annotators.create(
        number=last + 1, exits=dict(exits or {}), token=token or new_secret(), entrance=entrance
    )
    packets.assign(annotator)
    annotator.save()
    return annotator


@transaction.atomic
def proceed(token: str, *, step: int) -> Annotator:
    """Go on from the instructions or from feedback, or look for more work after the end."""
    annotator = Annotator.locked(token)
    between = annotator.item is None or annotator.stage == Stage.FEEDBACK
    waiting = next_page.may_go_on(annotator) if annotator.ended else between
    if waiting and step == annotator.step and not annotator.withdrew:
        if annotator.batch.state == Batch.State.OPEN:
            next_page.advance(annotator)
            queries.save_progress(annotator)
        else:
            note_stop(annotator)
    return annotator


def note_stop(annotator: Annotator) -> None:
    """They have run into a pause or the close, and their pay may depend on that."""
    annotator.shown_at = timezone.now()
    same_page = Annotator.objects.filter(pk=annotator.pk, step=annotator.step)
    if not annotator.ended:
        annotator.last_ending = endings.when_stopped(pages=annotator.judgments.count())
    same_page.update(shown_at=annotator.shown_at, last_ending=annotator.last_ending)


@transaction.atomic
def answer(
    token: str, *, step: int, answers: Mapping[str, Any], report: str = "", sent: int | None = None
) -> Outcome:
    """Store the answers to the item on screen, or the report that it is broken, and move on.

    Other answers to the page before are taken for a correction.
    """
    annotator = Annotator.locked(token)
    batch, item = annotator.batch, annotator.item
    if step != annotator.step or item is None or annotator.stage == Stage.FEEDBACK:
        return _handle_resubmit(annotator, step=step, answers=answers, report=report, sent=sent)
    if annotator.withdrew:
        return Outcome.NOT_STORED
    now = timezone.now()
    judgment = Judgment(
        batch=batch,
        annotator=annotator,
        item=item,
        step=step,
        status=Status.REPORT if report else item.kind,
        report=report,
        seconds=batch.seconds_open(annotator.shown_at or now, now),
        sent=sent,
    )
    if not report:
        _fill_in(judgment, _read(batch, item, answers))
    elif item.expected:
        judgment.correct = False  # Or reporting would be a way round every check.
    packets.hold(annotator)
    if item.pk in annotator.queue:
        annotator.queue.remove(item.pk)
    if item.kind == Kind.REAL:
        _save_judgment(annotator, judgment)
    else:
        queries.insert(judgment)
        if item.kind == Kind.GOLD:
            annotator.gold_shown += 1

    if annotator.stage == Stage.RATING and step % REVIEW_EVERY == 0:
        quality_rules.review(annotator, before_step=step)  # This answer may still be corrected.
    if judgment.status == Status.PRACTICE:
        annotator.show(item.pk, Stage.FEEDBACK)
    else:
        next_page.advance(annotator)
        decided = item.kind == Kind.QUALIFICATION and annotator.stage != Stage.QUALIFICATION
        annotator.just_answered, annotator.last_source = not (report or decided), item.source_id
    queries.save_progress(annotator)
    return Outcome.REPORTED if report else Outcome.STORED


@transaction.atomic
def correct(
    token: str, *, step: int, answers: Mapping[str, Any], sent: int | None = None
) -> Outcome:
    """Change the last answer, keeping what it was."""
    outcome = _handle_resubmit(
        Annotator.locked(token), step=step, answers=answers, report="", sent=sent
    )
    return Outcome.CORRECTED if outcome == Outcome.STORED else outcome


@transaction.atomic
def revise(
    token: str, *, step: int, answers: Mapping[str, Any], sent: int | None = None
) -> Outcome:
    """An expert changes any of their answers, or answers an item that they had reported."""
    annotator = Annotator.locked(token)
    batch, judgment = annotator.batch, revisable(annotator).filter(step=step).first()
    if judgment is None or not annotator.may_revise:
        return Outcome.NOT_STORED
    item, reported = judgment.item, judgment.status == Status.REPORT
    given = _read(batch, item, answers)
    if _is_overtaken(judgment, sent):
        return Outcome.CORRECTED if given == judgment.answers else Outcome.NOT_STORED
    if reported:
        judgment.status = Status.GOLD if item.expected else Status.SURPLUS
    _replace_answers(batch, judgment, given, sent)
    if reported and item.kind == Kind.REAL:
        slots.refill(batch, [item.pk])
        quality_rules.weigh_reports(batch, item)
    if annotator.ended or annotator.excluded:
        quality_rules.review(annotator, before_step=annotator.step)
    return Outcome.CORRECTED


def revisable(annotator: Annotator) -> QuerySet[Judgment]:
    """An expert's answers. Gold items are included, since their absence would give them away."""
    rated = annotator.judgments.filter(item__kind__in=[Kind.REAL, Kind.GOLD])
    return rated.select_related("item").order_by("step")


@transaction.atomic
def depart(token: str, departure: Annotator.Departure) -> bool:
    """Their platform says that they are no longer at work. Returns whether that freed any.

    Whoever returned the study has withdrawn. The others can still go on.
    """
    annotator = Annotator.locked(token)
    held, annotator.departure = annotator.reserved_until is not None, departure
    annotator.save(update_fields=["departure"])
    if departure == Annotator.Departure.RETURNED:
        quality_rules.withdraw(annotator, reason="returned the study on Prolific")
    packets.release(annotator)
    return held


@transaction.atomic
def set_state(batch: Batch, state: Batch.State) -> None:
    lock(Batch.objects.filter(pk=batch.pk))
    batch.refresh_from_db(fields=["state", "pauses", "raters"])
    before, batch.state, now = batch.state, state, timezone.now()
    if before == state:
        return
    if before == Batch.State.OPEN:
        batch.pauses.append([now.timestamp(), None])
    elif state == Batch.State.OPEN:  # A pause must not cost anybody their work.
        batch.pauses[-1][1] = now.timestamp()
        batch.annotators.exclude(reserved_until=None).update(reserved_until=now + batch.reservation)
    batch.save(update_fields=["state", "pauses"])
    if before == Batch.State.CLOSED:
        slots.admit_late(batch)
    elif state == Batch.State.CLOSED:  # The rules also hold for those who stopped midway.
        for annotator in batch.annotators.filter(stage=Stage.RATING):
            quality_rules.review(annotator, before_step=annotator.step)


def _handle_resubmit(
    annotator: Annotator, *, step: int, answers: Mapping[str, Any], report: str, sent: int | None
) -> Outcome:
    """A submit for a page that is no longer on screen."""
    judgment = annotator.judgments.select_related("item").filter(step=step).first()
    if judgment is None:
        return Outcome.NOT_STORED
    if report or judgment.report:
        return Outcome.REPORTED if report == judgment.report else Outcome.EARLIER_KEPT
    overtaken = _is_overtaken(judgment, sent)
    if _is_same(annotator.batch, judgment, answers):
        if sent and not overtaken:
            annotator.judgments.filter(step=step).update(sent=sent)
        return Outcome.STORED
    if overtaken or step != annotator.step - 1 or not annotator.may_correct:
        return Outcome.EARLIER_KEPT
    given = _read(annotator.batch, judgment.item, answers)
    _replace_answers(annotator.batch, judgment, given, sent)
    if annotator.ended or annotator.excluded:
        quality_rules.review(annotator, before_step=annotator.step)
    return Outcome.CORRECTED


def _is_overtaken(judgment: Judgment, sent: int | None) -> bool:
    """A submit that stalled can arrive after the one that was meant to replace it."""
    return sent is not None and sent < (judgment.sent or 0)


def _replace_answers(
    batch: Batch, judgment: Judgment, answers: dict[str, str], sent: int | None
) -> None:
    if judgment.answers and answers != judgment.answers:
        judgment.earlier.append(judgment.answers)
        del judgment.earlier[1 : 1 - MAX_EARLIER_VERSIONS]
    judgment.batch, judgment.sent = batch, sent
    _fill_in(judgment, answers)
    judgment.save()


def _read(batch: Batch, item: Item, given: Mapping[str, Any]) -> dict[str, str]:
    return read_answers(batch.questionnaire, given, item.texts)


def _is_same(batch: Batch, judgment: Judgment, given: Mapping[str, Any]) -> bool:
    try:
        return _read(batch, judgment.item, given) == judgment.answers
    except Unanswered:
        return False


def _fill_in(judgment: Judgment, answers: dict[str, str]) -> None:
    judgment.answers = answers
    if expected := judgment.item.expected:
        judgment.correct = all_right(judgment.batch.questionnaire, answers, expected)


def _save_judgment(annotator: Annotator, judgment: Judgment) -> None:
    annotator.rated += 1
    if not judgment.report:
        return slots.store(judgment)
    judgment.save()
    annotator.save()
    quality_rules.weigh_reports(annotator.batch, judgment.item)
    return packets.recount(annotator.batch, [judgment.item_id])
