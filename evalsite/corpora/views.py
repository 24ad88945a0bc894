"""The admin's pages for uploading sources, and for importing and downloading outputs."""

import hashlib
import json
from pathlib import Path
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404

from evalsite.core import bulk
from evalsite.core.admin_pages import admin_page, admin_view, download, errors_on
from evalsite.core.column_picker import ROWS_CHECKED, ColumnPicker, upload_page
from evalsite.core.models import Role
from evalsite.core.names import clean_name
from evalsite.core.tables import NoHeader, read_as
from evalsite.core.tables.reading import TABLE_SUFFIXES
from evalsite.core.wording import amount
from evalsite.corpora import files, storage
from evalsite.corpora.forms import ROLES, ImportForm, OutputsPicker, UploadForm
from evalsite.corpora.models import Corpus, Source
from evalsite.corpora.outputs import output_table
from evalsite.corpora.sentences import MAX_SENTENCES
from evalsite.jobs import form_jobs
from evalsite.jobs.models import StoredUpload
from evalsite.jobs.uploads import are_large


@admin_view(Role.RESEARCHER)
def upload(request: HttpRequest) -> HttpResponse:
    form, picker = UploadForm(request.POST or None, request.FILES or None), None
    if form.is_valid():
        data = form.cleaned_data
        file, count = data["file"], data["sentences"]
        with errors_on(form), read_as(data["encoding"]):
            columns = files.SENTENCE_COLUMNS[MAX_SENTENCES if count > 1 else 1]
            roles = {column: ROLES[column] for column in ("id", *columns)}
            picker = ColumnPicker(file, request.POST, roles, columns[:2])
            picker.read(
                lambda file, named, headers: files.read_sources(
                    file, count, named, headers, ROWS_CHECKED
                )
            )
            name = clean_name(data["name"] or Path(file.name).stem)
            bulk.check_free(Corpus, name)
            params = {"name": name, "sentences": count, "encoding": data["encoding"]}
            params |= {"columns": picker.named(), "header_rows": picker.header_rows}
            title = f"Store the corpus {name}"
            return form_jobs.submit(
                request, store_corpus, title=title, params=params, uploads=[file]
            )
    return upload_page(request, "Upload a corpus", form, "Upload", picker)


def store_corpus(params: dict[str, Any], uploads: list[StoredUpload]) -> tuple[Corpus, str]:
    with read_as(params["encoding"]):
        how = (params[key] for key in ("sentences", "columns", "header_rows"))
        sources = files.read_sources(uploads[0], *how)
    corpus = storage.create_corpus(name=params["name"], sources=sources)
    return corpus, f"Stored {amount(len(sources), 'source')}."


@admin_view(Role.RESEARCHER)
def import_outputs(request: HttpRequest) -> HttpResponse:
    """The form comes back with a preview, and stores only what it has previewed."""
    initial = {"name": request.GET.get("corpus", "")}
    form = ImportForm(request.POST or None, request.FILES or None, initial=initial)
    picker, preview = None, None
    if form.is_valid():
        data = form.cleaned_data
        with errors_on(form), read_as(data["encoding"]):
            picker = OutputsPicker(data["file"][0], request.POST)
            params, uploads = _import_params(data, picker)
            digest = _digest(params, uploads)
            if request.POST.get("confirm") != digest:
                preview = _preview(params, uploads, picker) | {"digest": digest}
            else:
                sources = Source.objects.filter(corpus__name=params["name"]).count()
                return form_jobs.submit(
                    request,
                    store_outputs,
                    title=f"Import outputs into {params['name']}",
                    params=params,
                    uploads=uploads,
                    large=are_large(uploads) or sources > form_jobs.MANY_ROWS,
                )
    context = {"form": form, "picker": picker and picker.context(), "preview": preview}
    return admin_page(request, "corpora/import.html", "Import outputs", **context)


def store_outputs(params: dict[str, Any], uploads: list[StoredUpload]) -> tuple[Corpus, str]:
    imported = _checked_import(params, uploads).store()
    return imported.corpus, str(imported)


def _import_params(
    data: dict[str, Any], picker: OutputsPicker
) -> tuple[dict[str, Any], list[StoredUpload]]:
    params = {
        "name": clean_name(data["name"]),
        "system": data["system"],
        "encoding": data["encoding"],
        "columns": picker.changed_columns(),
        "header_rows": picker.header_rows,
        "files": len(data["file"]),
        "beside": [key for key in ("sources", "documents") if data[key]],
    }
    return params, [*data["file"], *(data[key] for key in params["beside"]), *data["references"]]


def _checked_import(params: dict[str, Any], uploads: list[StoredUpload]) -> storage.OutputImport:
    outputs, beside = uploads[: params["files"]], uploads[params["files"] :]
    named = {key: beside.pop(0) for key in params["beside"]}
    options = files.OutputOptions(
        columns=params["columns"] or None,
        system=params["system"],
        sources=named.get("sources"),
        references=beside,
        documents=named.get("documents"),
        header_rows=params["header_rows"],
    )
    with read_as(params["encoding"]):
        return storage.OutputImport(params["name"], files.open_outputs(outputs, options))


def _digest(params: dict[str, Any], uploads: list[StoredUpload]) -> str:
    """It changes with whatever would change the preview, such as a corpus that has been made."""
    corpus = Corpus.objects.filter(name=params["name"]).values_list("pk", flat=True).first()
    said = json.dumps([params, corpus, [upload.key for upload in uploads]], sort_keys=True)
    return hashlib.sha256(said.encode()).hexdigest()


def _preview(
    params: dict[str, Any], uploads: list[StoredUpload], picker: OutputsPicker
) -> dict[str, Any]:
    if picker.name.lower().endswith(TABLE_SUFFIXES):
        picker.open()
    try:
        checked = _checked_import(params, uploads)
    except NoHeader as error:
        if picker.sent or not str(error).startswith(picker.name):
            raise
        with picker.offered():
            raise error from None
    return {"import": checked, "added": checked.added.total(), "examples": checked.examples()}


@admin_view(Role.RESEARCHER)
def download_outputs(request: HttpRequest, pk: int) -> HttpResponseBase:
    corpus = get_object_or_404(Corpus, pk=pk)
    return download(f"{corpus}-outputs", *output_table(corpus))
