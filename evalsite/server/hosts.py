"""Requests that arrive under an address that this installation was not set up for."""

from collections.abc import Callable

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse
from django.http.request import split_domain_port

from evalsite.server.rate_limits import refusal

# A tunnel may rewrite the host to 127.0.0.1, but it still adds one of these.
PROXY_HEADERS = ("X-Forwarded-For", "X-Forwarded-Host", "Forwarded")

View = Callable[[HttpRequest], HttpResponse]


def explain_wrong_address(respond: View) -> View:
    """Say what to set, in place of a blank 400. A port that has the admin, but no EVALSITE_URL, is
    for this machine alone, and so it also refuses whatever a proxy forwards."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path.startswith(settings.STATIC_URL) or _is_expected(request):
            return respond(request)
        return refusal(request, 400, "Evalsite is not set up for this address", _advice(request))

    return middleware


def _is_expected(request: HttpRequest) -> bool:
    try:
        request.get_host()
    except DisallowedHost:
        return False
    return bool(settings.PUBLIC_URL) or not any(name in request.headers for name in PROXY_HEADERS)


def _advice(request: HttpRequest) -> str:
    host, _ = split_domain_port(
        request.headers.get("X-Forwarded-Host") or request.headers.get("Host", "")
    )
    name = "NAME" if not host or host in settings.ALLOWED_HOSTS else host
    opening = "If you were sent this link, please tell whoever sent it. If you run this site,"
    if settings.ANNOTATORS_ONLY:
        return f"{opening} start it again with “evalsite serve --public https://{name}”."
    if settings.PUBLIC_URL:
        return f"{opening} use the address in EVALSITE_URL, or set it to https://{name}."
    return (
        f"{opening} start it with “evalsite serve --public https://{name}”, and point the tunnel "
        "or proxy at the annotators' port that it prints. This port has the admin, and is for this "
        "machine only. To open the admin too, as on a lab's server, set "
        f"EVALSITE_URL=https://{name}."
    )
