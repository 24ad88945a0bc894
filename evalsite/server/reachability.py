"""Whether annotators can reach this installation's links from outside."""

from dataclasses import dataclass

import httpx
from django.conf import settings
from django.core.cache import cache

from evalsite.server.address import absolute, is_loopback, is_public, running_server
from evalsite.server.health import INSTALLATION_HEADER, installation_id

TIMEOUT_SECONDS = 3
CACHE_SECONDS = 15
HOW_TO_PUBLISH = "start `evalsite serve --public https://NAME` behind a tunnel or proxy"


@dataclass(frozen=True)
class Reachability:
    """`ok` is True only if a request to a public address has come back to this installation."""

    ok: bool
    message: str


def check() -> Reachability:
    address, serving = absolute(""), running_server() is not None
    if not is_public(address):
        where = "on this machine" if is_loopback(address) else "within your own network"
        when = "" if serving else ", while `evalsite serve` runs"
        how = "set EVALSITE_URL to a public address" if settings.PUBLIC_URL else HOW_TO_PUBLISH
        return Reachability(False, f"The link works {where} only{when}. To let others in, {how}.")
    if not serving:
        command = "evalsite serve" if settings.PUBLIC_URL else f"evalsite serve --public {address}"
        return Reachability(
            False,
            f"The link works while `{command}` runs. It is not running on this machine, so the "
            "link was not checked.",
        )
    # A batch's page reloads itself every few seconds.
    key = f"reachability:{address}"
    if problem := cache.get_or_set(key, lambda: _problem(address), CACHE_SECONDS):
        return Reachability(False, f"The link cannot be reached from outside: {problem}.")
    return Reachability(
        True, f"The link can be reached from outside: a request to {address} has just arrived here."
    )


def _problem(address: str) -> str:
    """What goes wrong with a request to the address, or nothing if it arrives here."""
    advice = "Check that the tunnel or proxy runs, and leads to the port that `serve` printed"
    try:
        with httpx.stream("GET", f"{address}/health/", timeout=TIMEOUT_SECONDS) as response:
            status, answered_by = response.status_code, response.headers.get(INSTALLATION_HEADER)
    except httpx.HTTPError as error:
        return f"{address} does not answer ({str(error) or 'timed out'}). {advice}"
    if answered_by != installation_id():
        return f"{address} answers with the status {status}, but not for this site. {advice}"
    return "" if status == 200 else "this site's database is down, or its disk is full"
