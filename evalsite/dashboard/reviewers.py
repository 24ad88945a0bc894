"""What a researcher adds to a batch for the reviewers of their paper."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from evalsite.core.admin_pages import admin_page, admin_view, errors_on
from evalsite.core.models import Role
from evalsite.protocol.people import Statements
from evalsite.recruiting.demographics import USUAL_COLUMNS, summarize
from evalsite.studies.models import Batch


def _sentences(label: str, hint: str) -> forms.CharField:
    box = forms.Textarea({"rows": 2})
    return forms.CharField(label=label, max_length=2000, required=False, widget=box, help_text=hint)


class StatementsForm(forms.Form):
    ethics = _sentences(
        "Ethics approval",
        "A sentence for the methods text: which board approved or exempted the study, under which "
        "number.",
    )
    recruited = _sentences(
        "How people were found", "A sentence on what Evalsite cannot see, such as a screener."
    )
    reward = forms.DecimalField(
        label="What each person who finished was paid",
        min_value=0,
        max_digits=9,
        decimal_places=2,
        required=False,
        help_text="In the batch's currency, and 0 for volunteers. Left empty, it is the budget's "
        "reward on a platform, and not known otherwise.",
    )


class DemographicsForm(forms.Form):
    file = forms.FileField(label="The platform's export", help_text="One row per participant.")
    columns = forms.CharField(
        label="Columns to summarize",
        required=False,
        widget=forms.Textarea({"rows": 3}),
        help_text=f"One per line. By default, any of these: {', '.join(USUAL_COLUMNS)}.",
    )


@admin_view(Role.RESEARCHER)
def statements(request: HttpRequest, pk: int) -> HttpResponse:
    batch = get_object_or_404(Batch, pk=pk)
    form = StatementsForm(request.POST or None, initial=batch.statements)
    if form.is_valid():
        with errors_on(form):
            batch.statements = Statements.read(form.cleaned_data).model_dump(mode="json")
            batch.save(update_fields=["statements"])
            messages.success(request, "Your statements are saved.")
            return redirect("results:batch", pk)
    title = f"Statements about {batch}"
    return admin_page(request, "admin/form.html", title, form=form, submit="Save")


@admin_view(Role.OWNER)
def demographics(request: HttpRequest, pk: int) -> HttpResponse:
    batch = get_object_or_404(Batch, pk=pk)
    form = DemographicsForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        with errors_on(form):
            columns = filter(None, map(str.strip, form.cleaned_data["columns"].splitlines()))
            summarize(batch, form.cleaned_data["file"], list(columns))
            messages.success(request, "The totals are saved, and the file is not.")
            return redirect("results:batch", pk)
    intro = (
        "Only totals are kept, of the people whose judgments count now, and of no group under "
        "five. They replace any earlier ones, so do this once the batch is finished."
    )
    title = f"Demographics of {batch}"
    return admin_page(request, "admin/form.html", title, form=form, intro=intro, submit="Upload")
