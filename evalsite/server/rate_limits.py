"""Rate limits on logins and on new annotators."""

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

from evalsite.models import Attempts

LOGINS_AN_ACCOUNT = 10, timedelta(minutes=5)
LOGINS_AN_ADDRESS = 300, timedelta(minutes=5)
ARRIVALS_AN_ADDRESS = 600, timedelta(hours=1)


def client_address(request: HttpRequest) -> str:
    """The last entry of X-Forwarded-For is the proxy's own. The client can forge earlier ones."""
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
        return refusal(request, 429, "Too many logins", "Please try again in five minutes.")
    return admin.site.login(request)


@transaction.atomic
def _too_many(request: HttpRequest, action: str, limit: int, period: timedelta) -> bool:
    """Count this attempt. An IPv6 customer's whole /64 network counts as one address."""
    address = client_address(request)
    network = ip_network((address, 64 if ":" in address else 32), strict=False)
    key = salted_hmac(__name__, f"{network} {action}".encode(errors="replace")).hexdigest()
    Attempts.objects.filter(until__lte=timezone.now()).delete()
    Attempts.objects.get_or_create(key=key, defaults={"until": timezone.now() + period})
    return not Attempts.objects.filter(key=key, count__lt=limit).update(count=F("count") + 1)


def refusal(request: HttpRequest, status: int, title: str, text: str) -> HttpResponse:
    return render(request, "studies/notice.html", {"title": title, "text": text}, status=status)
