"""The largest request body that a visitor may send. Only researchers may upload files."""

from collections.abc import Callable

from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.http.cookie import parse_cookie
from django.utils.module_loading import import_string

from evalsite.core.tables.formats import MAX_BYTES
from evalsite.server.rate_limits import refusal

MAX_FORM_BYTES = 2**20
MAX_UPLOAD_BYTES = MAX_FORM_BYTES + MAX_BYTES

View = Callable[[HttpRequest], HttpResponse]


def may_upload(path: str, *, cookie: str, authorization: str) -> bool:
    """Decided by the headers alone, so that the web server can ask before it reads the body."""
    if settings.ANNOTATORS_ONLY or not path.startswith(("/admin/", "/api/")):
        return False
    if path.startswith("/api/"):
        return import_string(settings.API_TOKEN_CHECK)(authorization)
    return SESSION_KEY in SessionStore(parse_cookie(cookie).get(settings.SESSION_COOKIE_NAME))


def refuse_large_requests(respond: View) -> View:
    """Django would first spool a whole upload to the disk."""

    def middleware(request: HttpRequest) -> HttpResponse:
        header = request.headers.get
        declared = header("Content-Length", "")
        length = int(declared) if declared.isdecimal() else 0
        if length > MAX_UPLOAD_BYTES:
            advice = f"An upload may hold {MAX_BYTES >> 20} MB at most. Split it into several."
        elif length > MAX_FORM_BYTES and not may_upload(
            request.path, cookie=header("Cookie", ""), authorization=header("Authorization", "")
        ):
            advice = (
                f"Without a login, a request may hold {MAX_FORM_BYTES >> 20} MB at most. If your "
                "login has ended, log in again and repeat the upload."
            )
        else:
            return respond(request)
        if request.path.startswith("/api/"):
            if length <= MAX_UPLOAD_BYTES:
                return JsonResponse({"detail": "This takes a valid token."}, status=401)
            return JsonResponse({"detail": advice}, status=413)
        return refusal(request, 413, "That is too large", advice)

    return middleware
