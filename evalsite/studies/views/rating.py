"""The annotator's pages. One address shows whatever comes next, and takes every form."""

from collections.abc import Collection, Mapping
from typing import Any

from django.http import HttpRequest, HttpResponse

from evalsite.protocol.answers import Unanswered
from evalsite.protocol.question import Question
from evalsite.studies.annotation import screens
from evalsite.studies.assignment import endings, lifecycle, next_page
from evalsite.studies.assignment.group_commit import committed
from evalsite.studies.assignment.lifecycle import Outcome
from evalsite.studies.models import Annotator, Batch, Item
from evalsite.studies.views import demographics
from evalsite.studies.views.base import annotator_view, notice, page, see_other, unknown_link
from evalsite.studies.views.item_page import item_page

MAX_REPORT_LENGTH = 1000
# When the form was sent, by the server's clock. No question's name can have a dot.
SENT = "sent.at"
TOO_LATE = "too_late"
GOOD_NEWS = (Outcome.REPORTED, Outcome.CORRECTED)
BAD_NEWS = (Outcome.EARLIER_KEPT, Outcome.NOT_STORED, TOO_LATE)

Stage = Annotator.Stage


@annotator_view
def current(request: HttpRequest, token: str) -> HttpResponse:
    try:
        if request.method != "POST":
            annotator = Annotator.find(token)
            return _screen(annotator, news=_news(request, annotator))
        submit, report = read_submit(request), _report(request)
        if request.POST.get("action") == "proceed":
            committed(lambda: lifecycle.proceed(token, step=submit["step"]))
            return see_other(request.path)
        if request.POST.get("action") == "about":
            committed(lambda: demographics.store(token, request.POST))
            return see_other(request.path)
        outcome = committed(lambda: lifecycle.answer(token, report=report, **submit))
    except Unanswered as error:
        return _ask_again(request, Annotator.find(token), error.questions)
    except Annotator.DoesNotExist:
        return unknown_link()
    if outcome == Outcome.STORED:
        return see_other(request.path)
    return redirect_with_notice(Annotator.find(token), outcome)


@annotator_view
def last(request: HttpRequest, token: str) -> HttpResponse:
    try:
        if request.method == "POST":
            outcome = lifecycle.correct(token, **read_submit(request))
            return redirect_with_notice(Annotator.find(token), outcome)
        annotator = Annotator.find(token)
    except Unanswered as error:
        return _ask_again(request, Annotator.find(token), error.questions)
    except Annotator.DoesNotExist:
        return unknown_link()
    return (
        _correction(annotator)
        if annotator.may_correct
        else redirect_with_notice(annotator, TOO_LATE)
    )


def read_submit(request: HttpRequest) -> dict[str, Any]:
    def number(name: str, digits: int) -> int | None:
        text = request.POST.get(name, "")
        return int(text) if text.isdecimal() and len(text) <= digits else None

    step = number("step", 9)
    return {"step": -1 if step is None else step, "answers": request.POST, "sent": number(SENT, 18)}


def _report(request: HttpRequest) -> str:
    if request.POST.get("action") != "report":
        return ""
    text = request.POST.get("report", "").replace("\0", "").strip()
    return text[:MAX_REPORT_LENGTH] or "No reason given."


def redirect_with_notice(annotator: Annotator, news: str) -> HttpResponse:
    """The step keeps a bookmark of this address from repeating the news on a later page."""
    return see_other(f"{annotator.link}?{news}={annotator.step}")


def _news(request: HttpRequest, annotator: Annotator) -> dict[str, Any] | None:
    for key, step in request.GET.items():
        if key in (*GOOD_NEWS, *BAD_NEWS) and step == str(annotator.step):
            return {"key": key, "bad": key in BAD_NEWS}
    return None


def _ask_again(
    request: HttpRequest, annotator: Annotator, missing: Collection[Question]
) -> HttpResponse:
    step = read_submit(request)["step"]
    if step == annotator.step and annotator.item:
        return _rating(annotator, annotator.item, request.POST, missing)
    if step == annotator.step - 1 and annotator.may_correct:
        return _correction(annotator, request.POST, missing)
    return redirect_with_notice(annotator, Outcome.NOT_STORED)


def shared_context(annotator: Annotator) -> dict[str, Any]:
    return {
        "translations": annotator.batch.translations,
        "questionnaire": annotator.batch.questionnaire,
        "step": annotator.step,
        "link": annotator.link,
        "entrance": annotator.entrance,
        "revising": annotator.may_revise and annotator.rated > 0,
        "expert": annotator.batch.experts,
        "timed_out": annotator.departure == Annotator.Departure.TIMED_OUT,
    }


def _screen(annotator: Annotator, **context: Any) -> HttpResponse:
    batch, item = annotator.batch, annotator.item
    questionnaire = batch.questionnaire
    if asked := demographics.to_ask(annotator):
        return page("studies/about.html", questions=asked, **shared_context(annotator) | context)
    if batch.state != Batch.State.OPEN and not (annotator.ended or annotator.withdrew):
        lifecycle.note_stop(annotator)
    if annotator.ended or annotator.withdrew or batch.state == Batch.State.CLOSED:
        return _ending(annotator, **context)
    if batch.state == Batch.State.PAUSED:
        return _paused(annotator, **context)
    if item is None:
        return page(
            "studies/instructions.html",
            examples=screens.examples(questionnaire),
            checks=batch.checks if annotator.stage == Stage.INSTRUCTIONS else None,
            **shared_context(annotator) | context,
        )
    if annotator.stage == Stage.FEEDBACK:
        judgment = annotator.judgments.get(item=item)
        return page(
            "studies/feedback.html",
            example=screens.worked(
                questionnaire, item.texts, item.expected, item.explanation, judgment.answers
            ),
            verdict="right" if judgment.correct else "wrong",
            **shared_context(annotator) | context,
        )
    return _rating(annotator, item, **context)


def _rating(
    annotator: Annotator,
    item: Item,
    chosen: Mapping[str, Any] | None = None,
    missing: Collection[Question] = (),
    **context: Any,
) -> HttpResponse:
    batch = annotator.batch
    if annotator.stage == Stage.RATING:
        # Every page of a batch with gold items warns, or the warning would give them away.
        key, warning = "item_place", "report_gold" if batch.checks["gold"] else ""
        place, total = next_page.progress(annotator)
    else:
        testing = annotator.stage == Stage.QUALIFICATION
        key, warning = ("test_place", "report_test") if testing else ("practice_place", "")
        place, total = item.number, batch.checks[item.kind]
    context |= {
        "heading": batch.translations.say(key, place=place, total=total),
        "progress": True,
        "done": place - 1,
        "total": total,
        "warning": warning,
        "back": annotator.may_correct,
    }
    return _item(annotator, item, chosen, missing, **context)


def _correction(
    annotator: Annotator,
    chosen: Mapping[str, Any] | None = None,
    missing: Collection[Question] = (),
) -> HttpResponse:
    judgment = annotator.judgments.select_related("item").get(step=annotator.step - 1)
    heading = annotator.batch.translations.say("correct_title")
    context = {"heading": heading, "step": judgment.step, "correcting": True}
    return _item(annotator, judgment.item, chosen or judgment.answers, missing, **context)


def _item(
    annotator: Annotator,
    item: Item,
    chosen: Mapping[str, Any] | None,
    missing: Collection[Question],
    **context: Any,
) -> HttpResponse:
    batch, context = annotator.batch, shared_context(annotator) | context
    return item_page(batch, item, chosen, missing, **context)


def _paused(annotator: Annotator, **context: Any) -> HttpResponse:
    """A platform's clock runs on, so its people can also leave, as they would at a close."""
    ending = endings.when_stopped(pages=annotator.judgments.count())
    context |= {"back": annotator.link, "entrance": annotator.entrance, "ending": ending}
    return notice(
        annotator.batch.translations, "paused", exit=annotator.exits.get(ending), **context
    )


def _ending(annotator: Annotator, **context: Any) -> HttpResponse:
    done = endings.done_by(annotator.judgments.all()).get(annotator.pk, endings.Done())
    more = annotator.batch.state == Batch.State.OPEN and next_page.may_ask_for_more(annotator)
    if annotator.withdrew:
        words = "withdrawn"
    elif not annotator.ended:
        words = "closed"
    elif annotator.stage == Stage.SCREENED_OUT:
        words = "screened_out"
    elif more and annotator.batch.growth:
        words = "grown"
    elif annotator.stage == Stage.NO_WORK:
        words = "nothing_left"
    else:
        late = annotator.departure == Annotator.Departure.TIMED_OUT
        words = "finished_late" if late else "finished"
    return page(
        "studies/ending.html",
        words=words,
        done=None if annotator.withdrew else done,
        ending=None if annotator.withdrew else endings.ending(annotator, done),
        exit=endings.way_out(annotator, done),
        more=("more" if annotator.stage == Stage.NO_WORK else "another") if more else "",
        back=annotator.may_correct,
        **shared_context(annotator) | context | {"timed_out": False},
    )
