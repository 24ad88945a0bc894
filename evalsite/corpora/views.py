"""The admin's pages for uploading sources, and for importing and downloading outputs."""

from pathlib import Path

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404

from evalsite.core import bulk
from evalsite.core.admin_pages import (
    admin_view,
    download,
    errors_on,
)
from evalsite.core.column_picker import ColumnPicker, keeps_files, upload_page
from evalsite.core.models import Role
from evalsite.core.names import clean_name
from evalsite.core.wording import amount
from evalsite.corpora import files, storage
from evalsite.corpora.forms import ROLES, ImportForm, UploadForm
from evalsite.corpora.models import Corpus, Source
from evalsite.corpora.outputs import output_table
from evalsite.jobs import errands


@admin_view(Role.RESEARCHER)
@keeps_files
def upload(request: HttpRequest) -> HttpResponse:
    form, picker = UploadForm(request.POST or None, request.FILES or None), None
    if form.is_valid():
        with errors_on(form):
            file, count = form.cleaned_data["file"], form.cleaned_data["sentences"]
            needed = files.SENTENCE_COLUMNS[count]
            picker = ColumnPicker(
                file, request.POST, {c: ROLES[c] for c in ("id", *needed)}, needed
            )
            sources = picker.read(lambda file, *how: files.read_sources(file, count, *how))
            name = clean_name(form.cleaned_data["name"] or Path(file.name).stem)
            bulk.check_free(Corpus, name)
            news = f"Stored {amount(len(sources), 'source')}."
            return errands.run(
                request,
                lambda: (storage.create_corpus(name=name, sources=sources), news),
                title=f"Store the corpus {name}",
                size=len(sources),
            )
    return upload_page(request, "Upload a corpus", form, "Upload", picker)


@admin_view(Role.RESEARCHER)
@keeps_files
def import_outputs(request: HttpRequest) -> HttpResponse:
    initial = {"name": request.GET.get("corpus", "")}
    form, picker = ImportForm(request.POST or None, request.FILES or None, initial=initial), None
    if form.is_valid():
        with errors_on(form):
            picker = ColumnPicker(form.cleaned_data["file"], request.POST, ROLES, ("output",))
            records = picker.read(files.read_outputs)
            name = clean_name(form.cleaned_data["name"])

            def work() -> tuple[Corpus, str]:
                imported = storage.add_outputs(name=name, records=records)
                return imported.corpus, str(imported)

            size = max(len(records), Source.objects.filter(corpus__name=name).count())
            with picker.offered():  # Its ids or systems may be in columns that were not known.
                return errands.run(request, work, title=f"Import outputs into {name}", size=size)
    return upload_page(request, "Import outputs", form, "Import", picker)


@admin_view(Role.RESEARCHER)
def download_outputs(request: HttpRequest, pk: int) -> HttpResponseBase:
    corpus = get_object_or_404(Corpus, pk=pk)
    return download(f"{corpus}-outputs", *output_table(corpus))
