"""Addresses: `serve --public`, unknown hosts, and links that stay the same."""

import io

import httpx
import pytest
from django.core.cache import cache
from django.core.management import call_command

from evalsite.core.errors import InputError
from evalsite.management.commands import demo
from evalsite.server import reachability
from evalsite.server.address import Server, absolute, admin_url, announced
from generation.demo import page
from tests.support.prolific import Prolific
from tests.support.servers import Site, free_port, wait_until

PUBLIC = "https://rate.example.org"  # A name in headers and links. Nothing connects to it.


@pytest.fixture(autouse=True)
def home(settings, tmp_path):
    settings.HOME = tmp_path


def test_a_tunnel_that_adds_no_header_reaches_annotators_pages_and_nothing_else(start, tmp_path):
    site, port = start(lambda: Site(tmp_path, WEB_CONCURRENCY="1")), free_port()
    rows = "id,system,output,sentence1,sentence2\n1,a,Out.,One.,Two.\n"
    (tmp_path / "outputs.csv").write_text(rows)
    link = site.run("launch", tmp_path / "outputs.csv", "--name", "b", "--no-checks").strip()
    site.serve("--public", PUBLIC, "--public-port", port, "--no-worker")
    tunnel = start(
        lambda: httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=90, trust_env=False)
    )
    wait_until(lambda: tunnel.get("/health/").is_success)

    for host in ("rate.example.org", f"127.0.0.1:{port}"):
        tunnel.headers["Host"] = host
        joined = tunnel.post(httpx.URL(link).path, data={"consent": "yes"})
        assert tunnel.get(joined.headers["Location"]).status_code == 200
        assert tunnel.get("/admin/login/").status_code == 404
    wrong = tunnel.get("/", headers={"Host": "other.example.org"})
    assert "--public https://other.example.org" in wrong.text
    assert httpx.get(f"{site.url}/admin/login/", trust_env=False).status_code == 200


@pytest.mark.parametrize(
    ("headers", "name"),
    [
        ({"Host": "abc.example.org"}, "abc.example.org"),
        ({"Host": "localhost", "X-Forwarded-For": "127.0.0.9"}, "NAME"),
        ({"Host": "localhost", "X-Forwarded-Host": "abc.example.org"}, "abc.example.org"),
        ({"Host": "<script>"}, "NAME"),
    ],
)
def test_a_tunnel_to_the_admins_port_gets_advice_and_no_login(client, headers, name):
    response = client.get("/admin/login/", headers=headers)
    assert response.status_code == 400
    assert f"evalsite serve --public https://{name}" in response.text


def test_a_second_server_on_another_port_changes_no_link():
    with announced(Server(8000)):
        with announced(Server(9000)):
            assert absolute("/") == "http://127.0.0.1:8000/"
        assert absolute("/") == "http://127.0.0.1:8000/"
    with announced(Server(9000)):
        assert absolute("/") == "http://127.0.0.1:9000/"
    assert absolute("/") == "http://127.0.0.1:8000/"


def test_a_second_server_on_the_usual_port_changes_no_link_either():
    with announced(Server(9000)), announced(Server(8000)):
        pass
    assert absolute("/") == "http://127.0.0.1:9000/"


def test_a_public_address_outlasts_its_server_and_is_not_the_admins():
    with announced(Server(9000)), announced(Server(8000, PUBLIC)):
        assert (absolute("/"), admin_url("/")) == (f"{PUBLIC}/", "http://127.0.0.1:8000/")
    with announced(Server(9000)):
        pass
    assert absolute("/") == f"{PUBLIC}/"
    assert f"`evalsite serve --public {PUBLIC}` runs" in reachability.check().message


def test_a_killed_server_does_not_count_as_running(tmp_path):
    (tmp_path / "serving").mkdir()
    (tmp_path / "serving/1.json").write_text('{"port": 9000, "public": ""}')
    assert absolute("/") == "http://127.0.0.1:8000/"


@pytest.mark.parametrize(
    ("address", "words"),
    [("", "on this machine only"), ("http://lab-pc.local:8000", "within your own network only")],
)
def test_a_local_link_is_said_to_be_local(settings, address, words):
    settings.PUBLIC_URL = address
    assert words in reachability.check().message


def test_an_address_at_which_nothing_or_another_site_answers_is_not_reachable(start, monkeypatch):
    monkeypatch.setattr(reachability, "is_public", lambda _: True)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    cache.clear()
    for address, words in (
        ("http://127.0.0.1:0", "does not answer"),
        (start(Prolific).url, "but not for this site"),
    ):
        with announced(Server(8000, address)):
            found = reachability.check()
        assert (found.ok, words in found.message) == (False, True)


def test_a_request_that_never_left_the_network_proves_nothing(live_server, monkeypatch):
    monkeypatch.setattr(reachability, "is_public", lambda _: True)
    for name in ("http_proxy", "HTTP_PROXY"):
        monkeypatch.delenv(name, raising=False)
    with announced(Server(8000, live_server.url)):
        found = reachability.check()
    assert not found.ok
    assert "has just arrived here, but by the private address 127.0.0.1" in found.message


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--public", "rate.example.org"], "must look like"),
        (["--public", f"{PUBLIC}/study"], "no path"),
        (["--public-port", "8001"], "needs --public"),
    ],
)
def test_bad_flags_are_refused_before_anything_listens(db, flags, message):
    with pytest.raises(InputError, match=message):
        call_command("serve", *flags)


def test_the_demo_behind_a_tunnel_gives_the_admins_pages_at_the_local_address(db, monkeypatch):
    monkeypatch.setattr("evalsite.demo.DEMOS", [])
    with announced(Server(9000, PUBLIC)):
        demo.Command(stdout=(printed := io.StringIO())).started(simulate=False)
        assert page("results:batch", 1).startswith("http://127.0.0.1:9000/admin/")
    assert printed.getvalue().split()[:2] == ["Admin:", "http://127.0.0.1:9000/admin/"]
