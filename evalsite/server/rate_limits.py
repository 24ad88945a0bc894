"""Limits on what strangers can ask of the site."""

from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from ipaddress import ip_address, ip_network

from django.conf import settings
from django.contrib import admin
from django.db import transaction
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.crypto import salted_hmac

from evalsite.core.tables.formats import MAX_BYTES
from evalsite.models import Attempts

LOGINS_AN_ACCOUNT = 10, timedelta(minutes=5)
LOGINS_AN_ADDRESS = 300, timedelta(minutes=5)
ARRIVALS_AN_ADDRESS = 600, timedelta(hours=1)
MAX_FORM_BYTES = 2**20

View = Callable[[HttpRequest], HttpResponse]


def client_address(request: HttpRequest) -> str:
    """The proxy appends the address that it saw; what stands before that, the client wrote."""
    forwarded = request.headers.get("X-Forwarded-For", "") if settings.BEHIND_PROXY else ""
    seen = forwarded.rpartition(",")[2].strip()
    for address in (seen, seen.rpartition(":")[0].strip("[]")):  # Some proxies add the port.
        with suppress(ValueError):
            return str(ip_address(address))
    return request.META["REMOTE_ADDR"]


def too_many_arrivals(request: HttpRequest) -> bool:
    return _too_many(request, "arrivals", *ARRIVALS_AN_ADDRESS)


def login(request: HttpRequest) -> HttpResponse:
    if request.method == "POST" and (
        _too_many(request, "logins", *LOGINS_AN_ADDRESS)
        or _too_many(request, f"as {request.POST.get('username', '').strip()}", *LOGINS_AN_ACCOUNT)
    ):
        return _refusal(request, 429, "Too many logins", "Please try again in five minutes.")
    return admin.site.login(request)


@transaction.atomic
def _too_many(request: HttpRequest, deed: str, most: int, period: timedelta) -> bool:
    """Count one more. An IPv6 customer has a whole network of addresses, which counts as one."""
    address = client_address(request)
    network = ip_network((address, 64 if ":" in address else 32), strict=False)
    key = salted_hmac(__name__, f"{network} {deed}".encode(errors="replace")).hexdigest()
    Attempts.objects.filter(until__lte=timezone.now()).delete()
    Attempts.objects.get_or_create(key=key, defaults={"until": timezone.now() + period})
    return not Attempts.objects.filter(key=key, count__lt=most).update(count=F("count") + 1)


def largest_request(path: str) -> int:
    return MAX_FORM_BYTES + (MAX_BYTES if path.startswith("/admin/") else 0)


def refuse_large_requests(respond: View) -> View:
    """Django would first spool a whole upload to the disk."""

    def middleware(request: HttpRequest) -> HttpResponse:
        length = request.headers.get("Content-Length", "")
        if length.isdecimal() and int(length) > largest_request(request.path):
            advice = f"An upload may hold {MAX_BYTES >> 20} MB at most. Go back, and split it."
            return _refusal(request, 413, "That is too large", advice)
        return respond(request)

    return middleware


def _refusal(request: HttpRequest, status: int, title: str, text: str) -> HttpResponse:
    return render(request, "studies/notice.html", {"title": title, "text": text}, status=status)
