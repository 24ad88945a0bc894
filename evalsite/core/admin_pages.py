"""What the admin's own pages share. Their templates extend `admin/page.html`."""

import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import wraps
from itertools import chain
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Model, QuerySet
from django.forms import BaseForm
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import render
from django.utils.html import format_html
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from unfold.admin import ModelAdmin

from evalsite.core import bulk, deletion_counts
from evalsite.core.errors import InputError
from evalsite.core.models import Role, Staged
from evalsite.core.signals import rows_deleted
from evalsite.core.tables import csv_lines, write_xlsx
from evalsite.core.tables.writing import Rows

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

View = Callable[..., Any]


def has_role(request: HttpRequest, role: Role) -> bool:
    """Whether the visitor has at least this role in the project that the request runs in."""
    return getattr(request, "role", 0) >= role


def admin_view(role: Role) -> Callable[[View], View]:
    """For members with at least this role: others get the login page or a 403."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, **keys: Any) -> Any:
            if not has_role(request, role):
                raise PermissionDenied
            return view(request, **keys)

        return admin.site.admin_view(guarded)

    return decorate


def admin_page(request: HttpRequest, template: str, title: str, **context: Any) -> HttpResponse:
    shared = {**admin.site.each_context(request), "title": title, "content_title": title}
    return render(request, template, {**shared, **context})


@contextmanager
def errors_on(form: BaseForm) -> Iterator[None]:
    """Show an InputError on the form, and go on after the block."""
    try:
        yield
    except InputError as error:
        form.add_error(None, str(error))


@contextmanager
def errors_as_messages(request: HttpRequest) -> Iterator[None]:
    """The same for a button with no form: the next page shows it."""
    try:
        yield
    except InputError as error:
        messages.error(request, str(error))


def list_link(address: str, label: str) -> str:
    link = '<a class="text-primary-600 dark:text-primary-500" href="{}">{}</a>'
    return format_html(link, address, label)


def attachment(response: HttpResponseBase, name: str, suffix: str) -> HttpResponseBase:
    filename = f"{slugify(name, allow_unicode=True) or 'download'}.{suffix}"
    response["Content-Disposition"] = content_disposition_header(True, filename) or ""
    return response


def download(
    name: str, columns: Sequence[str], rows: Rows, suffix: str = "csv"
) -> HttpResponseBase:
    """A table as a CSV or XLSX file in which no text can run as a formula."""
    if suffix == "xlsx":
        write_xlsx(columns, rows, file := io.BytesIO())
        return attachment(HttpResponse(file.getvalue(), content_type=XLSX), name, suffix)
    # Without the byte order mark, Excel reads UTF-8 as its own code page.
    lines = chain(["\ufeff"], csv_lines(columns, rows))
    return attachment(
        StreamingHttpResponse(lines, content_type="text/csv; charset=utf-8"), name, "csv"
    )


def _noun(model: type[Model], count: int = 0) -> str:
    return str(model._meta.verbose_name if count == 1 else model._meta.verbose_name_plural)


class ListAdmin(ModelAdmin):
    """For things that the services make, and that the admin only lists and shows."""

    show_full_result_count = False
    list_per_page = 50
    list_disable_select_all = True  # It takes any number of rows, and the next page lists them.
    seen_by = Role.RESEARCHER

    def has_module_permission(self, request: HttpRequest) -> bool:
        return self.has_view_permission(request)

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return has_role(request, self.seen_by)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return has_role(request, Role.RESEARCHER)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def shown(self, request: HttpRequest, object_id: str) -> Any:
        if not self.has_view_permission(request):
            raise PermissionDenied
        if (obj := self.get_object(request, object_id)) is None:
            raise Http404
        return obj

    def get_changelist_instance(self, request: HttpRequest) -> Any:
        """Without a full count, Unfold offers to “Show all” of a list that nothing narrows."""
        listing = super().get_changelist_instance(request)
        if not (listing.has_active_filters or listing.query):
            listing.full_result_count = listing.result_count
        return listing

    def delete_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> Any:
        """Outside Django's transaction, which would hold SQLite's lock while the page is made."""
        return self._delete_view(request, object_id, extra_context)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django would load and list every part."""
        rows = self.model.objects.filter(pk__in=[obj.pk for obj in objs])
        if protectors := deletion_counts.protectors(rows):
            return [], {}, set(), [f"{n:,} {_noun(model, n)}" for model, n in protectors.items()]
        counts = {self.model: len(objs)} | deletion_counts.dependents(rows)
        shown = {_noun(m): f"{n:,}" for m, n in counts.items() if self.admin_site.is_registered(m)}
        return list(map(str, objs)), shown, set(), []

    def delete_model(self, request: HttpRequest, obj: Any) -> None:
        self.delete_queryset(request, self.model.objects.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        rows = self.model.objects.filter(pk__in=list(queryset.values_list("pk", flat=True)))
        if not issubclass(self.model, Staged):
            rows.delete()
            return
        with bulk.write_lock(), transaction.atomic():
            list(rows.select_for_update())
            if deletion_counts.protectors(rows):  # Somebody has joined a batch this very moment.
                raise PermissionDenied
            bulk.discard(rows)

    def get_view_on_site_url(self, obj: Any = None) -> str | None:
        """Django's own goes by a redirect that looks past the scope, and so is shut."""
        return obj.get_absolute_url() if hasattr(obj, "get_absolute_url") else None

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """Django allows any of the model's own fields, by which a secret could be spelled out."""
        offered = [entry[0] if isinstance(entry, tuple) else entry for entry in self.list_filter]
        return any(lookup in (f"{f}__exact", f"{f}__id__exact", f"{f}__isnull") for f in offered)

    def response_delete(self, *args: Any, **options: Any) -> HttpResponse:
        rows_deleted.send(self.model)
        return super().response_delete(*args, **options)

    def response_action(self, *args: Any, **options: Any) -> HttpResponse | None:
        response = super().response_action(*args, **options)
        rows_deleted.send(self.model)
        return response

    def _get_obj_does_not_exist_redirect(self, *_: Any) -> HttpResponse:
        raise Http404  # So that the visitor's other projects are tried.


class PageAdmin(ListAdmin):
    """A list whose rows open a page of our own in place of Django's form."""

    page_template: str

    def page_context(self, request: HttpRequest, obj: Any, /) -> dict[str, Any]:
        raise NotImplementedError

    def change_view(self, request: HttpRequest, object_id: str, *_: Any, **__: Any) -> HttpResponse:
        obj = self.shown(request, object_id)
        return admin_page(request, self.page_template, str(obj), **self.page_context(request, obj))
