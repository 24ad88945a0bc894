"""Annotators in the admin: their pace and checks, overriding a rule, and erasing an id."""

from collections.abc import Iterator, Sequence
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import Avg, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from evalsite.core.admin_pages import (
    PageAdmin,
    admin_page,
    admin_view,
    errors_as_messages,
    has_role,
)
from evalsite.core.models import Role, current_project
from evalsite.protocol.rules import Conduct
from evalsite.recruiting import erasure
from evalsite.studies.assignment import quality_rules
from evalsite.studies.models import Annotator, Batch, Item, Judgment


def standings(batch: Batch, annotators: Sequence[Annotator]) -> list[dict[str, Any]]:
    theirs = Q(annotator__in=annotators)
    conduct = quality_rules.conduct(batch, theirs)
    # A page left open over lunch says nothing about pace.
    timed = Judgment.objects.filter(theirs, seconds__lt=300).values_list("annotator")
    pace = dict(timed.annotate(Avg("seconds")))
    return [
        {
            "annotator": annotator,
            "conduct": (found := conduct.get(annotator.pk, Conduct(0, 0, 0, 0, 0))),
            "gold_passed": found.gold_seen - found.gold_missed,
            "flags": batch.rules.flags(found).values(),
            "seconds": pace.get(annotator.pk),
        }
        for annotator in annotators
    ]


class AnnotatorAdmin(PageAdmin):
    list_display = ["__str__", "batch", "stage", "rated", "exclusion", "created_at"]
    list_filter = ["batch", "stage", "excluded"]
    list_select_related = ["batch"]
    search_help_text = "A platform id, a completion code or an invitation's label"
    page_template = "dashboard/annotator.html"
    list_before_template = "dashboard/annotator_actions.html"

    def get_search_fields(self, request: HttpRequest) -> list[str]:
        identities = ["=participant__participant_id", "=receipt", "invitation__label"]
        return identities if has_role(request, Role.OWNER) else []

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    @admin.display(description="excluded", ordering="excluded")
    def exclusion(self, annotator: Annotator) -> str:
        return f"Yes: {annotator.get_ground_display()}" if annotator.excluded else "No"

    def page_context(self, request: HttpRequest, annotator: Annotator) -> dict[str, Any]:
        who = erasure.id_of(annotator) if has_role(request, Role.OWNER) else ""
        return {
            "annotator": annotator,
            "who": who,
            "batches": who and erasure.batches_with(current_project(), who),
            "standings": standings(annotator.batch, [annotator]),
            "pages": _latest_pages(annotator),
        }


def _latest_pages(annotator: Annotator) -> Iterator[tuple[Judgment, str, list[str], list[str]]]:
    """Each judgment with the first text above its outputs, its answers and its earlier ones."""
    questionnaire = annotator.batch.questionnaire

    def in_words(answers: dict[str, str], item: Item) -> list[str]:
        answered = (question for question in questionnaire.questions if answers.get(question.name))
        return [f"{q.name}: {q.describe(answers[q.name], item.outputs[0])}" for q in answered]

    for judgment in annotator.judgments.select_related("item__source").order_by("-step")[:200]:
        item = judgment.item
        above = next(iter(item.above(questionnaire).values()), "")
        earlier = ["; ".join(in_words(answers, item)) for answers in judgment.earlier]
        yield judgment, above, in_words(judgment.answers, item), earlier


@admin_view(Role.RESEARCHER)
@require_POST
def override(request: HttpRequest, pk: int) -> HttpResponse:
    annotator = get_object_or_404(Annotator, pk=pk)
    with errors_as_messages(request):
        quality_rules.override(
            annotator=annotator,
            excluded="exclude" in request.POST,
            reason=request.POST.get("reason", "").replace("\0", ""),
            by=request.user.get_username(),
        )
    return redirect(annotator)


class EraseForm(forms.Form):
    who = forms.CharField(label="Platform id, or an invitation's label", max_length=200)


@admin_view(Role.OWNER)
def erase_id(request: HttpRequest) -> HttpResponse:
    """First shows where the id is known, which also finds an invitation that nobody has used."""
    form, batches = EraseForm(request.POST or None), []
    if form.is_valid():
        who = form.cleaned_data["who"]
        if request.POST.get("sure"):
            _erase(request, who)
            return redirect("dashboard:erase_id")
        if not (batches := erasure.batches_with(current_project(), who)):
            gone = erasure.erased(current_project(), [who])
            form.add_error("who", "It has been erased." if gone else "No batch here has it.")
    return admin_page(request, "dashboard/erase.html", "Erase an id", form=form, batches=batches)


@admin_view(Role.OWNER)
@require_POST
def erase(request: HttpRequest, pk: int) -> HttpResponse:
    annotator = get_object_or_404(Annotator, pk=pk)
    if request.POST.get("sure"):
        _erase(request, erasure.id_of(annotator))
    return redirect(annotator)


def _erase(request: HttpRequest, who: str) -> None:
    if batches := erasure.erase(current_project(), who):
        messages.success(request, f"The id is erased from {', '.join(map(str, batches))}.")
    else:
        messages.info(request, "No batch here has that id any more.")
