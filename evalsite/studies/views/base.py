"""What every page that an annotator sees has in common."""

import logging
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.template.loader import render_to_string
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from evalsite.studies.annotation.translations import Translations

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Frame-Options": "DENY",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
    "X-Robots-Tag": "noindex",
}

log = logging.getLogger(__name__)


def page(template: str, *, status: int = 200, **context: Any) -> HttpResponse:
    return HttpResponse(render_to_string(template, context), status=status)


def notice(
    translations: Translations, key: str, *, status: int = 200, **context: Any
) -> HttpResponse:
    title, text = translations.say(f"{key}_title"), translations.say(key)
    context |= {"translations": translations, "title": title, "text": text}
    return page("studies/notice.html", status=status, **context)


def unknown_link() -> HttpResponse:
    advice = "Check that you copied all of it, or ask whoever sent it to you."
    return page("studies/notice.html", status=404, title="This link is not known", text=advice)


def see_other(address: str) -> HttpResponse:
    return HttpResponseRedirect(address, status=303)


def annotator_view(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """The secret in the address stands in for the CSRF cookie, so no cookie is needed."""

    @csrf_exempt
    @require_http_methods(["GET", "HEAD", "POST"])
    @wraps(view)
    def guarded(request: HttpRequest, **arguments: str) -> HttpResponse:
        try:
            response = view(request, **arguments)
        except (OperationalError, InterfaceError) as error:
            log.error("The database failed an annotator's request: %s", error)
            posted = [(name, each) for name, values in request.POST.lists() for each in values]
            response = page("studies/retry.html", status=503, posted=posted)
        if response.status_code == 303 and request.headers.get("X-Requested-With") == "fetch":
            response.status_code = 204  # A script cannot tell our redirect from a proxy's.
        for name, value in HEADERS.items():
            response[name] = value
        return response

    return guarded
