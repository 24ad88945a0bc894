import gzip
from dataclasses import replace
from ipaddress import ip_address

import pytest

from reduction.mining.crawl import crawl
from reduction.mining.fetching import Fetcher, FetchError, Limits, is_public
from tests.support.news_site import ARTICLE, STORY, Reply, news_site, rss

QUICK = Limits(pause=0)


def harvest(site, known=(), **limits):
    return crawl(
        f"{site.url}/feed", known=known, allow_private=True, limits=replace(QUICK, **limits)
    )


def test_an_atom_feed_gives_its_articles_text():
    feed = (
        '<feed xmlns="http://www.w3.org/2005/Atom">'
        '<entry><title>Pier to be mended</title><link href="/pier"/></entry></feed>'
    )
    with news_site({"/feed": feed, "/pier": ("redirect", "/moved"), "/moved": ARTICLE}) as site:
        (document,) = harvest(site).documents
    assert (document.title, document.url) == ("Pier to be mended", f"{site.url}/pier")
    assert STORY in document.text
    assert "Home" not in document.text


def test_the_crawl_goes_on_past_every_kind_of_bad_link():
    pages = {
        "/robots.txt": "User-agent: *\nDisallow: /*secret",
        "/a-secret": ARTICLE,
        "/sly": ("redirect", "/a-secret"),
        "/loop": ("redirect", "/loop"),
        "/huge": "x" * 20_000,
        "/blank": "<html></html>",
        "/good": ARTICLE,
    }
    causes = {
        "/dead": "404",
        "/a-secret": "robots.txt",
        "/sly": "robots.txt",
        "/loop": "redirects",
        "/huge": "larger than",
        "/blank": "no article",
    }
    with news_site(pages) as site:
        pages["/feed"] = rss(*causes, "mailto:desk", "/good")
        found = harvest(site, bytes_a_page=10_000)
    assert [document.url for document in found.documents] == [f"{site.url}/good"]
    assert "Only http" in found.failures["mailto:desk"]
    assert all(cause in found.failures[site.url + path] for path, cause in causes.items())
    assert "/a-secret" not in site.requested


@pytest.mark.parametrize(
    ("kind", "title", "plain"),
    [
        ("html", "&lt;b&gt;Fish&lt;/b&gt; &amp;amp; chips", "Fish & chips"),
        ("xhtml", '<div xmlns="http://www.w3.org/1999/xhtml"><i>Fish</i> sold</div>', "Fish sold"),
        ("text", "The &lt;b&gt; tag", "The <b> tag"),
    ],
)
def test_a_title_loses_its_markup(kind, title, plain):
    entry = f'<entry><title type="{kind}">{title}</title><link href="/a"/></entry>'
    feed = f'<feed xmlns="http://www.w3.org/2005/Atom">{entry}</feed>'
    with news_site({"/feed": feed, "/a": ARTICLE}) as site:
        assert harvest(site).documents[0].title == plain


def test_a_charset_that_only_the_headers_give_is_used():
    feed = rss("/a").replace("Title", "Мост").encode("koi8-r")
    article = ARTICLE.replace("old", "£5").encode("latin-1")
    pages = {
        "/feed": Reply(feed, {"Content-Type": "application/rss+xml; charset=koi8-r"}),
        "/a": Reply(article, {"Content-Type": "text/html; charset=iso-8859-1"}),
    }
    with news_site(pages) as site:
        (document,) = harvest(site).documents
    assert document.title == "Мост"
    assert "the £5 pier" in document.text


def test_compressed_replies_are_read_and_their_full_size_counts():
    texts = {
        "/robots.txt": "User-agent: *\nDisallow: /secret",
        "/feed": rss("/secret", "/huge", "/a"),
        "/huge": "x" * 20_000,
        "/a": ARTICLE,
    }
    zipped = {"Content-Encoding": "gzip"}
    with news_site({p: Reply(gzip.compress(t.encode()), zipped) for p, t in texts.items()}) as site:
        found = harvest(site, bytes_a_page=10_000)
    assert STORY in found.documents[0].text
    assert "larger than" in found.failures[f"{site.url}/huge"]
    assert "/secret" not in site.requested


@pytest.mark.parametrize(
    ("status", "headers", "goes_on"),
    [
        (429, {"Retry-After": "120"}, False),
        (429, {}, False),
        (503, {"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"}, False),
        (429, {"Retry-After": "0"}, True),
        (500, {}, True),
    ],
)
def test_a_site_gets_the_pause_it_asks_for_and_no_link_counts_as_dead(status, headers, goes_on):
    pages = {"/feed": rss("/a", "/b"), "/a": Reply(b"", headers, status), "/b": ARTICLE}
    with news_site(pages) as site:
        found = harvest(site)
    assert ("/b" in site.requested) == goes_on
    assert list(found.failures) == [f"{site.url}/feed"]
    assert f"again for the {1 if goes_on else 2} that" in found.failures[f"{site.url}/feed"]


def test_a_page_that_trickles_runs_out_of_time():
    with news_site({"/slow": ("trickle", 5)}) as site, pytest.raises(FetchError, match="No full"):
        Fetcher(replace(QUICK, seconds_a_page=0.3), lambda _: True).get(f"{site.url}/slow")


def test_a_failing_robots_file_forbids_the_site():
    with news_site({"/robots.txt": 503, "/feed": rss("/a")}) as site:
        assert "robots.txt" in harvest(site).failures[f"{site.url}/feed"]
    assert site.requested == ["/robots.txt"]


def test_a_second_crawl_takes_up_what_the_limit_left():
    with news_site({"/feed": rss("/a", "/b"), "/a": ARTICLE, "/b": ARTICLE}) as site:
        first = harvest(site, articles_a_feed=1)
        second = harvest(site, known={first.documents[0].url}, articles_a_feed=1)
    assert "the 1 that is left" in first.failures[f"{site.url}/feed"]
    assert [document.url for document in second.documents] == [f"{site.url}/b"]


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_a_private_address_gets_no_request_by_default(host):
    with news_site({"/feed": rss("/a")}) as site:
        (reason,) = crawl(f"http://{host}:{site.server_port}/feed").failures.values()
    assert "private address" in reason
    assert site.requested == []


def test_the_address_is_checked_again_after_a_redirect():
    with news_site({"/page": ARTICLE}) as inner, news_site({}) as outer:
        outer.pages["/page"] = ("redirect", f"{inner.url}/page")
        # Both are on the loopback interface, so it counts as public only until the redirect.
        fetcher = Fetcher(QUICK, lambda _: "/page" not in outer.requested)
        with pytest.raises(FetchError, match="private address"):
            fetcher.get(f"{outer.url}/page")
    assert "/page" in outer.requested
    assert inner.requested == []


@pytest.mark.parametrize(
    "address",
    [
        *("10.1.2.3", "192.168.0.1", "169.254.1.1", "100.64.0.1", "0.0.0.0", "224.0.0.1"),
        *(
            "::1",
            "fe80::1",
            "fd00::1",
            "fec0::1",
            "::ffff:10.0.0.1",
            "64:ff9b::a00:1",
            "2002:a00:1::",
        ),
    ],
)
def test_these_addresses_are_not_public(address):
    assert not is_public(ip_address(address))


@pytest.mark.parametrize("address", ["93.184.216.34", "2606:2800::1", "64:ff9b::5db8:d822"])
def test_these_addresses_are_public(address):
    assert is_public(ip_address(address))
