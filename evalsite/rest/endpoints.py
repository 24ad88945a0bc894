"""The HTTP API. Each endpoint checks its token's role, and calls `Local` in the token's project."""

import io
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any, Literal

from django.core.exceptions import SuspiciousOperation
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import render
from django.views.decorators.gzip import gzip_page
from ninja import Body, File, Form, NinjaAPI, Path, Query, Schema, Swagger, UploadedFile
from ninja.decorators import decorate_view
from ninja.errors import AuthenticationError, HttpError, ValidationError
from ninja.security import HttpBearer
from pydantic import Field, Json

from evalsite.core.admin_pages import attachment
from evalsite.core.errors import InputError
from evalsite.core.models import Role
from evalsite.core.scoping import within
from evalsite.core.tables import NamedBytes, read_bytes, read_text
from evalsite.core.validation import Text, parse_json
from evalsite.corpora.files import OutputOptions
from evalsite.rest import local, schemas, snapshot, tokens
from evalsite.results.batches import batch_study
from evalsite.results.exports.bundle import write_bundle
from evalsite.results.exports.methods import own_version
from evalsite.results.statistics.report import SPECIAL_TABLES, TABLES
from evalsite.results.study import RECORDS
from evalsite.studies.models import Batch, find_batch

DESCRIPTION = (
    "Import outputs, launch studies, and read their results. Send a token from the admin's page "
    "“API tokens” as `Authorization: Bearer TOKEN`. A request that is sent twice does its work "
    "once."
)
BatchId = Annotated[int, Path(ge=0, lt=2**63)]
TableName = Literal[(*RECORDS, *TABLES, *SPECIAL_TABLES)]  # type: ignore[valid-type]
ERRORS = {frozenset({400, 401, 403, 404, 413, 422}): schemas.Error}


class TokenAuth(HttpBearer):
    def __init__(self, role: Role) -> None:
        super().__init__()
        self.role = role

    def authenticate(self, request: HttpRequest, token: str) -> tokens.Caller | None:
        caller = tokens.authenticate(token)
        if caller and caller.role < self.role:
            has, needs = caller.role.label.lower(), self.role.label.lower()
            raise HttpError(403, f"This token has the role {has}, and this takes the role {needs}.")
        return caller


class LocalSwagger(Swagger):
    """Ninja's own page loads its scripts from elsewhere unless Ninja is an installed app, and then
    every command would import it."""

    def render_page(self, request: HttpRequest, api: NinjaAPI, **kwargs: Any) -> HttpResponse:
        options = {"url": self.get_openapi_url(api, kwargs), "validatorUrl": None}
        return render(request, "rest/docs.html", {"options": self.settings | options})


def _in_project(view: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(view)
    def scoped(request: Any, **parameters: Any) -> Any:
        with within(request.auth.project.pk):
            return view(request, **parameters)

    return scoped


VIEWER, site = TokenAuth(Role.VIEWER), local.Local()
api = NinjaAPI(
    title="Evalsite",
    version="1",
    description=DESCRIPTION,
    urls_namespace="api",
    auth=TokenAuth(Role.RESEARCHER),
    docs=LocalSwagger(),
)
api.add_decorator(_in_project)


class NewState(Schema):
    state: schemas.State


class Labels(Schema):
    labels: list[Text] = Field(description="A name or an address for each person.")


class ImportFields(Schema):
    corpus: Text = Field(description="Its name. It is made from the files if it is new.")
    system: Text = Field("", description="For a file with no such column. By default, its name.")
    encoding: Text = Field("", description="By default it is detected.")
    columns: Json[dict[Text, Text | list[Text]]] | None = Field(
        None, description='What the files call our columns, as JSON: {"output": "text"}.'
    )
    paths: list[Text] = Field([], description="Each file's path, to tell apart equal names.")


@api.get("/me", auth=VIEWER, response={200: schemas.Identity, **ERRORS})
def identity(request: Any) -> schemas.Identity:
    """Whose token this is."""
    user, project, role = request.auth
    return schemas.Identity(login=str(user), project=project.name, role=role.label.lower())


@api.post("/outputs/", response={200: schemas.Import, **ERRORS})
def import_outputs(
    request: HttpRequest,
    fields: Form[ImportFields],
    files: File[list[UploadedFile]],
    sources: File[UploadedFile | None] = None,
    references: File[list[UploadedFile] | None] = None,
    documents: File[UploadedFile | None] = None,
) -> schemas.Import:
    """Add files of outputs to a corpus. `sources`, `references` and `documents` are plain text,
    line by line with the outputs."""
    options = OutputOptions(
        columns=fields.columns,
        system=fields.system,
        sources=sources and _in_memory(sources),
        references=list(map(_in_memory, references or ())),
        documents=documents and _in_memory(documents),
    )
    named = _with_paths(files, fields.paths)
    return site.import_outputs(fields.corpus, named, options, fields.encoding)


@api.get("/batches/", auth=VIEWER, response={200: list[schemas.Progress], **ERRORS})
def list_batches(request: HttpRequest, name: Query[Text | None] = None) -> list[schemas.Progress]:
    """The project's batches, newest first, or only the one of this name."""
    if name is None:
        return list(map(local.progress, Batch.objects.all()))
    try:
        return [local.progress(find_batch(name))]
    except InputError as error:
        raise HttpError(404, str(error)) from error


@api.post("/batches/", response={200: schemas.Launch, **ERRORS})
def launch(request: HttpRequest, study: Body[schemas.StudyKeys]) -> schemas.Launch:
    """Open a batch from a study file's keys, with `outputs` as rows or with a `corpus`."""
    return site.launch_dict(study.root, _finder([]))


@api.post("/batches/upload", response={200: schemas.Launch, **ERRORS})
def launch_from_files(
    request: HttpRequest,
    study: File[UploadedFile],
    files: File[list[UploadedFile] | None] = None,
    paths: Form[list[Text] | None] = None,
) -> schemas.Launch:
    """Open a batch from a study file (.toml, or .json with its keys) and the files that it names.
    If it names them with folders, give those `paths` too, in the order of the files."""
    name, text = read_text(_in_memory(study))
    find = _finder(_with_paths(files or [], paths or []))
    if not name.lower().endswith(".json"):
        return site.launch_text(name, text, find)
    if not isinstance(keys := parse_json(text), dict):
        raise InputError(f"{name} must hold an object with a study file's keys.")
    return site.launch_dict(keys, find)


@api.get("/batches/{int:id}", auth=VIEWER, response={200: schemas.Progress, **ERRORS})
def batch_progress(request: HttpRequest, id: BatchId) -> schemas.Progress:
    """How far a batch has come."""
    return local.progress(_batch(id))


@api.put("/batches/{int:id}/state", response={200: schemas.StateChange, **ERRORS})
def set_state(request: HttpRequest, id: BatchId, body: NewState) -> schemas.StateChange:
    """Pause, resume or close a batch."""
    return site.set_state(_batch(id).name, body.state)


@api.post("/batches/{int:id}/invitations", response={200: schemas.Invitations, **ERRORS})
def invite(request: Any, id: BatchId, body: Labels) -> schemas.Invitations:
    """A personal link for each label. A label keeps the link that it has. Only an owner is given
    the links that somebody else has made."""
    user, _, role = request.auth
    only_by = "" if role >= Role.OWNER else f"login {user.pk}"
    return site.invite(_batch(id).name, body.labels, only_by=only_by)


@api.get(
    "/batches/{int:id}/tables/{table}", auth=VIEWER, response={200: schemas.ResultTable, **ERRORS}
)
def batch_table(
    request: HttpRequest,
    id: BatchId,
    table: TableName,
    by: Text = "",
    include_excluded: bool = False,
) -> dict[str, Any]:
    """A table of results, under the batch's plan. `by` splits it by a column of the sources."""
    study = batch_study(_batch(id))
    if table in RECORDS:
        if by:
            raise InputError("by splits results. The judgments have the column already.")
        found, summary, caveats = study.record(table), "", study.scoring.caveats
    else:
        report = study.report(include_excluded=include_excluded)
        shown = report.by(by) if by else report
        found, summary, caveats = shown.table(table), shown.summary, report.caveat_sentences
    rows = [{column: row.get(column) for column in found.columns} for row in found.rows]
    return {"columns": found.columns, "rows": rows, "summary": summary, "caveats": caveats}


@api.get(
    "/batches/{int:id}/bundle",
    auth=VIEWER,
    response=ERRORS,
    openapi_extra={"responses": {200: {"description": "OK", "content": {"application/zip": {}}}}},
)
def batch_bundle(request: HttpRequest, id: BatchId) -> HttpResponseBase:
    """A zip with all that a reviewer needs to recompute the tables."""
    write_bundle(batch_study(batch := _batch(id)), archive := io.BytesIO())
    response = HttpResponse(archive.getvalue(), content_type="application/zip")
    return attachment(response, batch.name, "zip")


@api.get("/ratings", auth=VIEWER, response={200: dict[str, Any], **ERRORS})
@decorate_view(gzip_page)
def ratings(request: HttpRequest, name: Query[list[Text]]) -> HttpResponse:
    """The ratings of these batches or imports, from which `evalsite export` and `evalsite.api`
    compute their tables. Its form may change with the release, so other programs should use the
    tables or the bundle."""
    data = snapshot.to_data(site.ratings(name)) | {"version": own_version()}
    return JsonResponse(data, json_dumps_params={"default": str})


def _batch(pk: int) -> Batch:
    if batch := Batch.objects.filter(pk=pk).first():
        return batch
    raise HttpError(404, f"This token's project has no batch {pk}.")


def _in_memory(file: UploadedFile, path: str = "") -> NamedBytes:
    name, data = read_bytes(file)
    return NamedBytes(path or name, data)


def _with_paths(files: list[UploadedFile], paths: list[str]) -> list[NamedBytes]:
    """An upload's own name has lost its folders."""
    if paths and len(paths) != len(files):
        raise InputError("Give one path for each file, or none.")
    return list(map(_in_memory, files, paths or [""] * len(files)))


def _finder(files: list[NamedBytes]) -> Callable[[str], NamedBytes]:
    """A study can name only what came with it, and never a file on the server's disk."""
    by_path = {file.name: file for file in files}

    def find(path: str) -> NamedBytes:
        if path not in by_path:
            raise InputError(f"The file {path} did not come with the request.")
        return by_path[path]

    return find


def _refusal(status: int, error: schemas.Error) -> HttpResponse:
    return JsonResponse(error.model_dump(exclude_defaults=True), status=status)


@api.exception_handler(InputError)
def _bad_input(request: HttpRequest, error: InputError) -> HttpResponse:
    return _refusal(400, schemas.Error.of(error))


@api.exception_handler(AuthenticationError)
def _no_token(request: HttpRequest, error: Exception) -> HttpResponse:
    said = (
        "This takes a valid token. It may have been revoked, or its login may have lost its role."
    )
    response = _refusal(401, schemas.Error(detail=said))
    response["WWW-Authenticate"] = "Bearer"
    return response


@api.exception_handler(ValidationError)
def _wrong_form(request: HttpRequest, error: ValidationError) -> HttpResponse:
    said = (f"{'.'.join(map(str, each['loc']))}: {each['msg']}." for each in error.errors[:10])
    return _refusal(422, schemas.Error(detail=" ".join(said)))


@api.exception_handler(SuspiciousOperation)
def _too_large(request: HttpRequest, error: Exception) -> HttpResponse:
    said = "The request has too many parts, or too much that is no file. Send outputs as files."
    return _refusal(413, schemas.Error(detail=said))
