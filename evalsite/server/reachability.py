"""Whether annotators can reach this installation's links from outside."""

from dataclasses import dataclass
from ipaddress import ip_address
from typing import cast
from urllib.request import getproxies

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
    found = cache.get_or_set(f"reachability:{address}", lambda: _probe(address), CACHE_SECONDS)
    return cast(Reachability, found)


def _probe(address: str) -> Reachability:
    """Send a request to the address, and see whether it arrives here."""
    import httpx  # Slow to import, and a local address needs no request.

    advice = "Check that the tunnel or proxy runs, and leads to the port that `serve` printed"
    try:
        with httpx.stream("GET", f"{address}/health/", timeout=TIMEOUT_SECONDS) as response:
            peer = response.extensions["network_stream"].get_extra_info("server_addr")[0]
    except httpx.HTTPError as error:
        return _unreachable(f"{address} does not answer ({str(error) or 'timed out'}). {advice}")
    status = response.status_code
    if response.headers.get(INSTALLATION_HEADER) != installation_id():
        return _unreachable(
            f"{address} answers with the status {status}, but not for this site. {advice}"
        )
    if status != 200:
        return _unreachable("this site's database is down, or its disk is full")
    # Tailscale and many campus networks lead their own machines to a private address.
    if not ip_address(peer).is_global and response.url.scheme not in getproxies():
        return Reachability(
            False,
            f"A request to {address} has just arrived here, but by the private address {peer}. To "
            "see whether the link can be reached from outside, open it on a phone with Wi-Fi off.",
        )
    return Reachability(
        True, f"The link can be reached from outside: a request to {address} has just arrived here."
    )


def _unreachable(reason: str) -> Reachability:
    return Reachability(False, f"The link cannot be reached from outside: {reason}.")
