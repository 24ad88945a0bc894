"""From an RSS or Atom feed to the text of its articles."""

import html
import io
import time
from collections.abc import Callable, Container
from dataclasses import dataclass, field

import feedparser
import nh3
import trafilatura

from evalsite.core.validation import storable
from reduction.mining.fetching import Fetcher, FetchError, Limits, NotNowError, is_public
from reduction.mining.news import MAX_DOCUMENT_LENGTH, Document


@dataclass
class Harvest:
    """`failures` gives the reason for each dead link, and under the feed's address what is left."""

    documents: list[Document] = field(default_factory=list)
    failures: dict[str, str] = field(default_factory=dict)


def crawl(
    feed: str,
    *,
    known: Container[str] = (),
    failed_before: Container[str] = (),
    allow_private: bool = False,
    limits: Limits | None = None,
    go_on: Callable[[Harvest], bool] = lambda harvest: True,
) -> Harvest:
    """The feed's articles, except those whose address is `known`. A dead link stops nothing.

    Links that `failed_before` are tried last, so that they do not use up the feed's limits.
    `go_on` is called before each article, with the harvest so far.
    """
    limits = limits or Limits()
    fetcher = Fetcher(limits, (lambda _: True) if allow_private else is_public)
    deadline = time.monotonic() + limits.seconds_a_feed
    harvest = Harvest()
    try:
        entries = [entry for entry in _entries(fetcher, feed).items() if entry[0] not in known]
    except FetchError as error:
        return Harvest(failures={feed: str(error)})
    entries.sort(key=lambda entry: entry[0] in failed_before)
    left, cause = len(entries), ""
    for url, title in entries:
        if len(entries) - left >= limits.articles_a_feed or time.monotonic() > deadline:
            cause = (
                f"A feed gets {limits.articles_a_feed} articles and {limits.seconds_a_feed:g} s."
            )
            break
        if not go_on(harvest):
            cause = "The crawl was stopped."
            break
        try:
            harvest.documents.append(Document(_article(fetcher, url), title, url=url))
        except NotNowError as error:
            cause = str(error)
            continue
        except FetchError as error:
            harvest.failures[url] = str(error)
        left -= 1
    if left:
        verb = "is" if left == 1 else "are"
        harvest.failures[feed] = f"{cause} Crawl again for the {left} that {verb} left."
    return harvest


def _entries(fetcher: Fetcher, feed: str) -> dict[str, str]:
    """Titles by address."""
    reply = fetcher.get(feed)
    headers = {**reply.headers, "content-location": str(reply.url)}
    # As a stream: feedparser would take bare bytes for the name of a file.
    parsed = feedparser.parse(io.BytesIO(reply.content), response_headers=headers)
    entries = {storable(e.link): storable(_title(e)) for e in parsed.entries if e.get("link")}
    if not entries:
        raise FetchError("It is no RSS or Atom feed, or it links to no article.")
    return entries


def _title(entry: feedparser.FeedParserDict) -> str:
    title = entry.get("title", "")
    marked_up = title and entry.title_detail.type != "text/plain"
    return html.unescape(nh3.clean(title, tags=set())) if marked_up else title


def _article(fetcher: Fetcher, url: str) -> str:
    reply = fetcher.get(url)
    # Where the headers name no charset, the page itself may.
    page = reply.text if reply.charset_encoding else reply.content
    text = trafilatura.extract(page, include_comments=False, include_tables=False)
    if not text:
        raise FetchError("The page holds no article text.")
    return storable(text[:MAX_DOCUMENT_LENGTH])
