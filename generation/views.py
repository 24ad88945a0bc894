"""The admin's page for generating outputs."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from evalsite.core.admin_pages import admin_page, admin_view, errors_on
from evalsite.core.models import Role
from evalsite.corpora.models import Corpus
from generation import generate_job
from generation.forms import GenerateForm


@admin_view(Role.RESEARCHER)
def generate(request: HttpRequest, pk: int) -> HttpResponse:
    corpus = get_object_or_404(Corpus, pk=pk)
    form = GenerateForm(corpus, request.POST or None)
    form.initial = request.GET.dict()
    if form.is_valid():
        with errors_on(form):
            systems, name = form.cleaned_data.get("systems", ()), form.cleaned_data["name"]
            job = generate_job.generate(
                corpus=corpus,
                systems=systems,
                prompts=form.prompts(),
                options=form.options(),
                name=name,
                saved_prompts=form.saved_prompts(),
                replace=form.cleaned_data.get("replace", False),
            )
            back = request.POST.get("next", "")
            return redirect(back if back.startswith("/admin/") else job)
    title = f"Generate outputs for {corpus}"
    return admin_page(request, "admin/form.html", title, form=form, submit="Generate")
