"""Handing a browser over to the next person with “Not you?”, so that Back undoes nothing.

The cookie `annotator`, on an open link's path, names the person who is at the browser now. When
somebody new consents, the previous person's own path gets a cookie `handed_over_N`, and their pages
ask who is there before they show anything.
"""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import is_valid_path

from evalsite.studies.models import Annotator
from evalsite.studies.views.base import annotator_view, page, see_other, unknown_link

CURRENT, HANDED_OVER = "annotator", "handed_over_"
COOKIE_SECONDS = 30 * 24 * 3600

View = Callable[[HttpRequest], HttpResponse]


def remember(
    response: HttpResponse, annotator: Annotator, path: str, *, replacing: Annotator | None = None
) -> None:
    """From now on, the link at `path` leads this browser to the annotator's pages."""
    _set_cookie(response, CURRENT, annotator.token, path)
    if replacing and replacing != annotator:
        _set_cookie(response, f"{HANDED_OVER}{replacing.number}", "1", replacing.link)


def hand_back(earlier: Annotator, path: str, current: Annotator | None) -> HttpResponse:
    response = see_other(earlier.link)
    response.delete_cookie(f"{HANDED_OVER}{earlier.number}", path=earlier.link, samesite="Lax")
    remember(response, earlier, path, replacing=current)
    return response


def ask_who_is_there(respond: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        handed_over = any(name.startswith(HANDED_OVER) for name in request.COOKIES)
        if handed_over and (match := is_valid_path(request.path_info, "evalsite.studies.urls")):
            return _question(request, token=match.kwargs["token"])
        return respond(request)

    return middleware


@annotator_view
def _question(request: HttpRequest, token: str) -> HttpResponse:
    if (annotator := Annotator.objects.filter(token=token).first()) is None:
        return unknown_link()
    # Its form goes to the open link, the only path that is sent the current person's cookie.
    return page(
        "recruiting/shared_browser.html",
        status=409 if request.method == "POST" else 200,
        translations=annotator.batch.translations,
        annotator=annotator,
    )


def _set_cookie(response: HttpResponse, name: str, value: str, path: str) -> None:
    response.set_cookie(
        name,
        value,
        max_age=COOKIE_SECONDS,
        path=path,
        secure=settings.BEHIND_PROXY,
        httponly=True,
        samesite="Lax",
    )
