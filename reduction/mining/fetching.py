"""Fetching pages politely, within limits, and only from the public internet."""

import asyncio
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from http import HTTPStatus
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import httpx
from protego import Protego
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

AGENT = "Evalsite"
MAX_REDIRECTS = 5
# For a site that says "too many requests", but not for how long.
UNSTATED_PAUSE = 60
# These grow a thousandfold at most, so one piece of a reply always fits in memory.
ENCODINGS = ("gzip", "deflate", "identity")
_STATUS = "The server answered with status {}."
# The failures after which a link is not tried again. A refusal, such as a 403, may be lifted.
GONE = (_STATUS.format(404), _STATUS.format(410))

Address = IPv4Address | IPv6Address
_NAT64 = ip_network("64:ff9b::/96")


class FetchError(Exception):
    """Why a page was not fetched, in words for the researcher."""


class NotNowError(FetchError):
    """A later try may succeed."""


@dataclass(frozen=True)
class Limits:
    seconds_a_page: float = 20
    bytes_a_page: int = 5 * 2**20
    seconds_a_feed: float = 300
    articles_a_feed: int = 100
    # Between two requests to one site, unless its robots.txt asks for more.
    pause: float = 0.5


def is_public(address: Address) -> bool:
    if isinstance(address, IPv6Address):  # It may only wrap an IPv4 address.
        translated = IPv4Address(int(address) % 2**32) if address in _NAT64 else None
        if inner := address.ipv4_mapped or address.sixtofour or translated:
            return is_public(inner)
        if address.is_site_local:
            return False
    return address.is_global and not (address.is_multicast or address.is_reserved)


class Fetcher:
    def __init__(self, limits: Limits, allowed: Callable[[Address], bool] = is_public) -> None:
        self._limits, self._allowed = limits, allowed
        self._robots: dict[str, Protego | FetchError] = {}
        self._next_turn: dict[str, float] = {}
        self._tls = httpx.create_ssl_context()

    def get(self, url: str, *, ask_robots: bool = True) -> httpx.Response:
        """Every step of a redirect is checked afresh."""
        try:
            target = httpx.URL(url)
            for _ in range(MAX_REDIRECTS + 1):
                if target.scheme not in ("http", "https") or not target.host:
                    raise FetchError("Only http and https addresses are fetched.")
                if ask_robots:
                    self._wait_for_turn(target)
                reply = asyncio.run(
                    asyncio.wait_for(self._request(target), self._limits.seconds_a_page)
                )
                if not reply.has_redirect_location:
                    return self._accepted(reply)
                target = target.join(reply.headers["location"])
        except TimeoutError as error:
            raise NotNowError(f"No full answer in {self._limits.seconds_a_page:g} s.") from error
        except (httpx.HTTPError, httpx.InvalidURL, OSError, ValueError, OverflowError) as error:
            raise NotNowError(f"It cannot be reached: {error or type(error).__name__}") from error
        raise FetchError(f"It redirects more than {MAX_REDIRECTS} times.")

    def _accepted(self, reply: httpx.Response) -> httpx.Response:
        if reply.is_success:
            return reply
        too_many = reply.status_code == HTTPStatus.TOO_MANY_REQUESTS
        pause: float = UNSTATED_PAUSE * too_many
        with suppress(InvalidHeader):
            pause = Retry().parse_retry_after(reply.headers.get("retry-after", ""))
        site = _site(reply.url)
        self._next_turn[site] = max(self._next_turn.get(site, 0), time.monotonic() + pause)
        kind = NotNowError if too_many or reply.is_server_error else FetchError
        raise kind(_STATUS.format(reply.status_code))

    def _wait_for_turn(self, url: httpx.URL) -> None:
        site = _site(url)
        if site not in self._robots:
            self._robots[site] = self._read_robots(site)
        robots = self._robots[site]
        if isinstance(robots, FetchError):
            raise robots
        if not robots.can_fetch(str(url), AGENT):
            raise FetchError("The site's robots.txt forbids it.")
        wait = self._next_turn.get(site, 0) - time.monotonic()
        if wait > self._limits.seconds_a_page:
            raise NotNowError(f"{url.host} asks for a pause of {wait:,.0f} s.")
        time.sleep(max(wait, 0))
        pause = max(robots.crawl_delay(AGENT) or 0, self._limits.pause)
        self._next_turn[site] = time.monotonic() + pause

    def _read_robots(self, site: str) -> Protego | FetchError:
        """As RFC 9309 says: with no robots.txt all is allowed, and with a failing one nothing."""
        try:
            text = self.get(f"{site}/robots.txt", ask_robots=False).text
        except NotNowError as error:
            return NotNowError(f"The site's robots.txt cannot be read. {error}")
        except FetchError:
            text = ""
        return Protego.parse(text.removeprefix("\ufeff"))

    async def _request(self, url: httpx.URL) -> httpx.Response:
        host = url.raw_host.decode()
        found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
        addresses = [ip_address(entry[4][0]) for entry in found]
        if not all(map(self._allowed, addresses)):
            raise NotNowError(
                f"{host} is a private address. EVALSITE_CRAWL_PRIVATE=true allows those."
            )
        # Connecting to the address just checked leaves the name no chance to change its answer.
        pinned = url.copy_with(host=str(min(addresses, key=lambda address: address.version)))
        headers = {"Host": url.netloc.decode(), "User-Agent": AGENT, "Accept-Encoding": "gzip"}
        async with (
            httpx.AsyncClient(verify=self._tls, trust_env=False, timeout=None) as client,
            client.stream(
                "GET", pinned, headers=headers, extensions={"sni_hostname": host}
            ) as reply,
        ):
            content = await self._content(reply) if reply.is_success else b""
        reply.headers.pop("content-encoding", None)  # It is decoded already.
        asked = httpx.Request("GET", url)
        return httpx.Response(
            reply.status_code, headers=reply.headers, content=content, request=asked
        )

    async def _content(self, reply: httpx.Response) -> bytes:
        encoding = reply.headers.get("content-encoding") or "identity"
        if encoding.lower() not in ENCODINGS:
            raise FetchError(f"It is compressed as {encoding}, which was not asked for.")
        content = bytearray()
        async for piece in reply.aiter_bytes():
            content += piece
            if len(content) > self._limits.bytes_a_page:
                raise FetchError(f"It is larger than {self._limits.bytes_a_page:,} bytes.")
        return bytes(content)


def _site(url: httpx.URL) -> str:
    return f"{url.scheme}://{url.netloc.decode()}"
