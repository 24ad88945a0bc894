"""A batch's dealings with its platform: places, Prolific's draft and statuses, and pay."""

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from evalsite.core.admin_pages import (
    admin_page,
    admin_view,
    download,
    errors_as_messages,
    errors_on,
)
from evalsite.core.errors import InputError
from evalsite.core.models import Role
from evalsite.recruiting import pay, submission_statuses
from evalsite.recruiting.models import Recruitment
from evalsite.recruiting.prolific import sync
from evalsite.studies.models import Batch


class ExportForm(forms.Form):
    file = forms.FileField(
        label="Prolific's export",
        help_text="The study's demographic data. Only the two ids and the status are read.",
    )


class PlacesForm(forms.Form):
    places = forms.IntegerField(
        label="Places that the study now has on the platform", min_value=1, max_value=10**7
    )


@admin_view(Role.RESEARCHER)
def places(request: HttpRequest, pk: int) -> HttpResponse:
    batch = get_object_or_404(Batch, pk=pk)
    form = PlacesForm(request.POST or None)
    if form.is_valid():
        Recruitment.objects.filter(batch=batch).update(**form.cleaned_data)
        return redirect(batch)
    return admin_page(request, "admin/form.html", f"Places of {batch}", form=form, submit="Save")


@admin_view(Role.RESEARCHER)
@require_POST
def draft(request: HttpRequest, pk: int) -> HttpResponse:
    recruitment = _with_token(pk)
    try:
        if sync.create_draft(recruitment):
            messages.success(request, "The draft is on Prolific. Check it and publish it there.")
        else:
            messages.info(request, "The draft has been made already, or is being made.")
    except InputError as error:
        messages.error(request, f"{error} You can try again: that makes no second draft.")
    return redirect(recruitment.batch)


@admin_view(Role.OWNER)
@require_POST
def fetch(request: HttpRequest, pk: int) -> HttpResponse:
    recruitment = _with_token(pk)
    if not recruitment.study_id:
        raise Http404
    with errors_as_messages(request):
        return _reconciled(request, recruitment.batch, sync.fetch_statuses(recruitment))
    return redirect(recruitment.batch)


@admin_view(Role.OWNER)
def reconcile(request: HttpRequest, pk: int) -> HttpResponse:
    batch = get_object_or_404(Batch, pk=pk)
    form = ExportForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        with errors_on(form):
            submissions = submission_statuses.read_export(form.cleaned_data["file"])
            return _reconciled(request, batch, submission_statuses.reconcile(batch, submissions))
    title = f"Prolific's export for {batch}"
    return admin_page(request, "admin/form.html", title, form=form, submit="Upload")


@admin_view(Role.OWNER)
def payments(request: HttpRequest, pk: int) -> HttpResponseBase:
    batch = get_object_or_404(Batch, pk=pk)
    return download(f"{batch}-payments", pay.COLUMNS, pay.payment_rows(batch))


def _with_token(pk: int) -> Recruitment:
    if not settings.PROLIFIC_TOKEN:
        raise Http404
    return get_object_or_404(Recruitment, batch=pk, way=Recruitment.Way.PROLIFIC)


def _reconciled(
    request: HttpRequest, batch: Batch, result: submission_statuses.Reconciled
) -> HttpResponse:
    rows = [row for row in pay.payment_rows(batch) if row["submission_id"]]
    # Anybody can type an id into the link, so only Prolific's word puts one into the box.
    ready = [row for row in rows if row["action"] == pay.APPROVE and row["platform_status"]]
    return admin_page(
        request,
        "dashboard/reconciled.html",
        f"Prolific's statuses for {batch}",
        batch=batch,
        result=result,
        approve=[row["participant_id"] for row in ready],
        others=[row for row in rows if row not in ready],
    )
