"""A running batch in the admin: its live page, and what a researcher can do to it."""

from collections.abc import Iterator
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin, messages
from django.core.paginator import Paginator
from django.db.models import Count, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.forms.utils import pretty_name
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone
from django.views.decorators.http import require_POST

from evalsite.core.admin_pages import (
    PageAdmin,
    admin_page,
    admin_view,
    attachment,
    errors_on,
    has_role,
)
from evalsite.core.forms import field_errors
from evalsite.core.models import Role
from evalsite.core.names import NAME_LENGTH
from evalsite.core.wording import amount
from evalsite.dashboard.annotators import standings
from evalsite.dashboard.idempotency import form_key, submit_copy
from evalsite.dashboard.launch import PREVIEWED_ITEMS, TOML, preview
from evalsite.dashboard.launch_form import LaunchForm
from evalsite.recruiting import admission
from evalsite.recruiting.budget import budget, places
from evalsite.recruiting.completion_codes import codes
from evalsite.recruiting.prolific import sync
from evalsite.server import reachability
from evalsite.server.address import is_public
from evalsite.studies import records
from evalsite.studies.assignment import lifecycle
from evalsite.studies.models import Annotator, Batch, Item, Judgment


def with_progress(batches: QuerySet[Batch]) -> QuerySet[Batch]:
    counted = Judgment.objects.filter(batch=OuterRef("pk"), status=Judgment.Status.COUNTED)
    count = counted.values("batch").annotate(count=Count("*")).values("count")
    return batches.annotate(counted=Coalesce(Subquery(count), 0))


class BatchAdmin(PageAdmin):
    list_display = ["name", "state", "progress", "marks", "created_at"]
    list_filter = ["state"]
    search_fields = ["name"]
    page_template = "dashboard/batch.html"
    seen_by = Role.VIEWER

    def get_queryset(self, request: HttpRequest) -> QuerySet[Batch]:
        return with_progress(super().get_queryset(request))

    @admin.display(description="judgments")
    def progress(self, batch: Any) -> str:
        return f"{batch.counted:,} of {batch.slots:,}"

    def marks(self, batch: Batch) -> str:
        return ", ".join(mark for mark in ("pilot", "experts", "simulated") if getattr(batch, mark))

    def page_context(self, request: HttpRequest, batch: Any) -> dict[str, Any]:
        recruitment = batch.recruitment
        page = Paginator(batch.annotators.order_by("-pk"), 25).get_page(request.GET.get("page"))
        judgments = records.consented(batch)
        uncounted = judgments.filter(status__in=["excluded", "surplus", "late", "report"])
        reports = judgments.filter(status=Judgment.Status.REPORT).order_by("-pk")
        costs = budget(batch, recruitment)
        shows_link = has_role(request, Role.RESEARCHER) and batch.state != Batch.State.CLOSED
        return {
            "batch": batch,
            "recruitment": recruitment,
            "study_url": sync.study_url(recruitment),
            "other_link": shows_link and sync.has_other_link(recruitment),
            "local": not is_public(recruitment.link),
            "reachability": reachability.check() if shows_link else None,
            "has_token": bool(settings.PROLIFIC_TOKEN),
            "codes": codes(recruitment, costs),
            "budget": costs,
            "places": places(batch, recruitment),
            "shortfall": batch.slots - batch.counted,
            **_activity(batch),
            "uncounted": dict(uncounted.values_list("status").annotate(Count("pk"))),
            "withdrawn": records.withdrawn(batch),
            "reports": reports.select_related("item__source", "annotator")[:20],
            "invitations": batch.invitations.select_related("annotator"),
            "kept_out": Batch.objects.filter(pk__in=batch.keeps_out),
            "reservation": amount(round(batch.reservation.total_seconds() / 60), "minute"),
            "rules": _as_launched(batch.quality_rules),
            "plan": _as_launched(batch.plan),
            "page": page,
            "standings": standings(batch, list(page)),
        }


def _as_launched(settings: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """Each setting under the launch form's label, in the form's order."""
    for name, field in LaunchForm.base_fields.items():
        if name in settings:
            if isinstance(value := settings[name], bool):
                value = "yes" if value else "no"
            elif isinstance(value, list):
                value = ", ".join(value) or "none"
            yield str(field.label or pretty_name(name)), value


def _activity(batch: Batch) -> dict[str, int]:
    now = timezone.now()
    if batch.experts:  # They have no reservation, so recent activity stands for it.
        recent = batch.annotators.filter(item__isnull=False, shown_at__gt=now - batch.reservation)
        return {"active": recent.count(), "silent": 0}
    return batch.annotators.aggregate(
        active=Count("pk", filter=Q(reserved_until__gt=now)),
        silent=Count("pk", filter=Q(reserved_until__lte=now)),
    )


class CopyForm(forms.Form):
    name = forms.CharField(max_length=NAME_LENGTH)
    pilot = forms.BooleanField(label="The copy is a pilot", required=False)


class InviteForm(forms.Form):
    labels = forms.CharField(
        label="Whom to invite",
        widget=forms.Textarea({"rows": 6}),
        help_text="A name or any label, one per line. You get a link for each, to send yourself.",
    )

    def clean_labels(self) -> list[str]:
        with field_errors():
            return admission.clean_labels(self.cleaned_data["labels"].splitlines())


@admin_view(Role.RESEARCHER)
@require_POST
def set_state(request: HttpRequest, pk: int) -> HttpResponse:
    batch = get_object_or_404(with_progress(Batch.objects.all()), pk=pk)
    if (state := request.POST.get("state", "")) not in Batch.State.values:
        raise Http404
    if state == Batch.State.CLOSED != batch.state and "sure" not in request.POST:
        return _ask_before_closing(request, batch)
    lifecycle.set_state(batch, Batch.State(state))
    return redirect(batch)


def _ask_before_closing(request: HttpRequest, batch: Any) -> HttpResponse:
    going_on = batch.annotators.filter(departure="").exclude(stage__in=Annotator.ENDED)
    return admin_page(
        request,
        "dashboard/close.html",
        f"Close {batch}?",
        batch=batch,
        shortfall=batch.slots - batch.counted,
        unfinished=going_on.count(),
    )


@admin_view(Role.VIEWER)
def study_file(request: HttpRequest, pk: int) -> HttpResponseBase:
    batch = get_object_or_404(Batch.objects.exclude(study_file=""), pk=pk)
    return attachment(HttpResponse(batch.study_file, TOML), batch.name, "toml")


@admin_view(Role.VIEWER)
def wording(request: HttpRequest, pk: int) -> HttpResponse:
    batch = get_object_or_404(Batch, pk=pk)
    items = batch.items.filter(kind=Item.Kind.REAL).select_related("source").order_by("number")
    known = batch.items.exclude(kind=Item.Kind.REAL).order_by("pk")
    return preview(request, batch, [*items[:PREVIEWED_ITEMS], *known])


@admin_view(Role.RESEARCHER)
def copy(request: HttpRequest, pk: int) -> HttpResponse:
    batch = get_object_or_404(Batch, pk=pk)
    form = CopyForm(request.POST or None, initial={"name": f"{batch} again"})
    if form.is_valid():
        with errors_on(form):
            data = form.cleaned_data
            return submit_copy(request, batch, name=data["name"], pilot=data["pilot"])
    intro = "The copy has the same items, wording and rules, a new link, and no judgments."
    return admin_page(
        request, "admin/form.html", f"Run {batch} again", form=form, intro=intro, submit="Launch"
    )


@admin_view(Role.RESEARCHER)
def invite(request: HttpRequest, pk: int) -> HttpResponse:
    batch = get_object_or_404(Batch, pk=pk)
    form = InviteForm(request.POST or None)
    if form.is_valid():
        with errors_on(form):
            labels = form.cleaned_data["labels"]
            invited = admission.invite(batch, labels, request_key=form_key(request))
            if invited.earlier:
                names = ", ".join(invited.earlier)
                messages.warning(
                    request,
                    f"Invited before, and so given no second link: {names}. If you mean somebody "
                    "else, use another label.",
                )
            if not has_role(request, Role.OWNER):
                title, template = f"Invitations to {batch}", "dashboard/invited.html"
                return admin_page(request, template, title, batch=batch, made=invited.new)
            messages.success(request, "The links are under Invitations.")
            return redirect(batch)
    return admin_page(request, "admin/form.html", f"Invite to {batch}", form=form, submit="Invite")
