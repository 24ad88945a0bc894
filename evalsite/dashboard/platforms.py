"""The admin's pages for a batch's platform: places, Prolific's draft and statuses, and pay."""

from typing import Any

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
from evalsite.recruiting.prolific import client, sync
from evalsite.studies.models import Batch


class ExportForm(forms.Form):
    file = forms.FileField(
        label="Prolific's export",
        help_text="The study's demographic data. Only the two ids and the status are read.",
    )


class DraftForm(forms.Form):
    project = forms.ChoiceField(label="Project on Prolific", widget=forms.RadioSelect)
    screen_outs = forms.ChoiceField(
        label="People who fail the test",
        widget=forms.RadioSelect,
        required=False,
        initial="pay",
        choices=[
            ("pay", "Prolific pays them a fixed screen-out reward"),
            ("return", "They are asked to return the study, and you pay them a bonus"),
        ],
        help_text="Prolific offers fixed screen-out rewards to some workspaces only. If it refuses "
        "the draft for that reason, choose the second.",
    )

    def __init__(self, data: Any, projects: list[client.Project], *, has_test: bool) -> None:
        super().__init__(data, initial={"project": projects[0].id} if len(projects) == 1 else {})
        choices = [(each.id, f"{each.title} (pays in {each.currency})") for each in projects]
        self.fields["project"].choices = choices  # type: ignore[attr-defined]
        if not projects:
            self.fields["project"].help_text = "This account has none. Create one on Prolific."
        if not has_test:
            del self.fields["screen_outs"]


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
def draft(request: HttpRequest, pk: int) -> HttpResponse:
    recruitment = _with_token(pk)
    batch = recruitment.batch
    if recruitment.study_id:
        messages.info(request, "The draft has been made already.")
        return redirect(batch)
    try:
        sync.check_address(recruitment)
        projects = {project.id: project for project in client.projects()}
    except InputError as error:
        messages.error(request, str(error))
        return redirect(batch)
    posted = request.POST if request.method == "POST" else None
    form = DraftForm(posted, list(projects.values()), has_test=bool(batch.checks["qualification"]))
    if form.is_valid():
        with errors_on(form):
            project = projects[form.cleaned_data["project"]]
            pays = form.cleaned_data.get("screen_outs") != "return"
            if sync.create_draft(recruitment, project, pays_screen_outs=pays):
                messages.success(
                    request, "The draft is on Prolific. Check it and publish it there."
                )
            else:
                messages.info(request, "The draft has been made already, or is being made.")
            return redirect(batch)
    intro = (
        "The draft gets this batch's link, completion codes, places, time and reward. Nothing is "
        "published or paid. If it fails, try again in the same project: that makes no second draft."
    )
    title, submit = f"A draft of {batch} on Prolific", "Create the draft"
    return admin_page(request, "admin/form.html", title, form=form, intro=intro, submit=submit)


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

    def is_ready(row: dict[str, Any]) -> bool:
        # Anybody can type an id into the link, so only ids that Prolific lists are approved.
        return row["action"] == pay.APPROVE and bool(row["platform_status"])

    return admin_page(
        request,
        "dashboard/reconciled.html",
        f"Prolific's statuses for {batch}",
        batch=batch,
        result=result,
        approve=[row["participant_id"] for row in rows if is_ready(row)],
        others=[row for row in rows if not is_ready(row)],
    )
