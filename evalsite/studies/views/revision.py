"""The pages on which an expert looks through their own answers, and changes them."""

from collections.abc import Collection, Mapping
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse

from evalsite.core.bulk import write_lock
from evalsite.protocol.answers import Unanswered
from evalsite.protocol.question import Question
from evalsite.studies.assignment.lifecycle import Outcome, revisable, revise
from evalsite.studies.models import Annotator, Batch, Judgment
from evalsite.studies.views.base import annotator_view, page, see_other, unknown_link
from evalsite.studies.views.item_page import item_page
from evalsite.studies.views.rating import read_submit, redirect_with_notice, shared_context

ROWS_A_PAGE = 50


@annotator_view
def answers(request: HttpRequest, token: str) -> HttpResponse:
    """The list, or with `?item=` the page of that step."""
    annotator = Annotator.objects.filter(token=token, batch__experts=True).first()
    if annotator is None:
        return unknown_link()
    if request.method == "POST":
        return _save(request, annotator)
    if not annotator.may_revise:
        return see_other(annotator.link)
    step = request.GET.get("item", "")
    if step.isdecimal() and len(step) < 10 and revisable(annotator).filter(step=int(step)).exists():
        news = {"key": Outcome.CORRECTED} if "saved" in request.GET else None
        return _one(annotator, int(step), news=news)
    return _list(annotator, request.GET.get("page"))


def _save(request: HttpRequest, annotator: Annotator) -> HttpResponse:
    submit = read_submit(request)
    try:
        with write_lock():
            outcome = revise(annotator.token, **submit)
    except Unanswered as error:
        return _one(annotator, submit["step"], request.POST, error.questions)
    if outcome != Outcome.CORRECTED:
        return redirect_with_notice(annotator, outcome)
    return see_other(f"{request.path}?item={submit['step']}&saved=1")


def _list(annotator: Annotator, number: str | None) -> HttpResponse:
    shown = Paginator(revisable(annotator), ROWS_A_PAGE).get_page(number)
    rows = [
        {"place": place, "judgment": judgment, "said": _said(annotator.batch, judgment)}
        for place, judgment in enumerate(shown, shown.start_index())
    ]
    return page("studies/answers.html", rows=rows, shown=shown, **shared_context(annotator))


def _said(batch: Batch, judgment: Judgment) -> list[str]:
    output, given = judgment.item.texts.get("output", ""), judgment.answers
    answered = (q for q in batch.questionnaire.questions if given.get(q.name))
    return [question.describe(given[question.name], output) for question in answered]


def _one(
    annotator: Annotator,
    step: int,
    chosen: Mapping[str, Any] | None = None,
    missing: Collection[Question] = (),
    **context: Any,
) -> HttpResponse:
    judgment = revisable(annotator).get(step=step)
    steps = list(revisable(annotator).values_list("step", flat=True))
    place = steps.index(step)
    context |= {
        "heading": annotator.batch.translations.say("own_place", place=place + 1, total=len(steps)),
        "step": step,
        "correcting": True,
        "paging": {
            "earlier": steps[place - 1] if place else None,
            "later": steps[place + 1] if place + 1 < len(steps) else None,
            "page": place // ROWS_A_PAGE + 1,
        },
    }
    context = shared_context(annotator) | context
    return item_page(annotator.batch, judgment.item, chosen or judgment.answers, missing, **context)
