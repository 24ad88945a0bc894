import logging
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack
from datetime import timedelta
from threading import Event, Thread

import httpx
import pytest
from django.db import OperationalError
from django.test import Client
from django.utils import timezone

from evalsite.jobs.models import Worker
from evalsite.jobs.runner import QUEUES
from evalsite.models import Attempts
from evalsite.server import rate_limits, web
from evalsite.server.log_redaction import RedactingFormatter
from tests.support.servers import EVALSITE, Redis, Site, accepts, wait_until


def test_the_documented_settings_pass_djangos_deployment_check(tmp_path):
    site = Site(tmp_path, EVALSITE_URL="https://rate.example.org")
    assert "no issues (2 silenced)" in site.run("check", "--deploy", "--fail-level=WARNING")


def test_hsts_binds_the_host_alone(tmp_path):
    code = (
        "from django.test import Client;"
        "reply = Client().get('/nothing/', secure=True, headers={'Host': 'rate.example.org'});"
        "print(reply['Strict-Transport-Security'])"
    )
    site = Site(tmp_path, EVALSITE_URL="https://rate.example.org")
    assert site.run("shell", "-v", 0, "-c", code) == "max-age=31536000\n"


def test_only_the_owner_can_read_the_data_in_a_folder_that_others_can_open(tmp_path):
    def readable():
        names = ("db.sqlite3", "secret_key", "broker", "dump.json")
        return [name for name in names if (tmp_path / name).stat().st_mode & 0o077]

    tmp_path.chmod(0o755)
    site, dump = Site(tmp_path), ["dumpdata", "auth.user", f"--output={tmp_path / 'dump.json'}"]
    site.run("migrate")
    site.run(*dump)
    assert readable() == []
    for name in ("db.sqlite3", "dump.json"):
        (tmp_path / name).chmod(0o644)
    site.run(*dump)
    assert readable() == []


@pytest.mark.parametrize("name", ["EVALSITE_URL", "DATABASE_URL", "WEB_CONCURRENCY"])
def test_a_malformed_setting_gets_one_line(tmp_path, name):
    env = Site(tmp_path, **{name: "nonsense"}).env
    done = subprocess.run([*EVALSITE, "jobs"], env=env, capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr.startswith(f"Error: {name} must")
    assert done.stderr.count("\n") == 1


def test_a_web_process_loads_no_language_model_or_solver(tmp_path):
    code = (
        "import sys, evalsite.wsgi, evalsite.urls; from generation.systems import all_systems; "
        "all_systems(); print(*{'spacy', 'kenlm', 'nltk', 'pulp', 'highspy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], env=Site(tmp_path).env) == b"\n"


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_nothing_outlives_serve(tmp_path, number):
    with Site(tmp_path) as site:
        serve = site.serve()
        wait_until(lambda: all(site.health()["workers"].values()))
        children = site.children(serve)
        assert set(children) == {"web", *QUEUES}
        serve.send_signal(number)
        wait_until(lambda: not accepts(site.port), 20)
        wait_until(lambda: not site.alive(children.values()), 20)


def test_stalled_and_oversized_requests_take_no_thread(tmp_path):
    def post(length):
        client = stack.enter_context(socket.create_connection(("127.0.0.1", site.port), 60))
        head = f"POST /admin/login/ HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length}\r\n"
        form = "Content-Type: application/x-www-form-urlencoded\r\n"
        client.sendall(f"{head}{form}\r\nusername=".encode())
        return client

    with Site(tmp_path, WEB_CONCURRENCY="1") as site, ExitStack() as stack:
        site.serve("--no-worker")
        for _ in range(200):
            post(100)
        assert site.health()
        with post(2**40).makefile() as refusal:
            assert "An upload may hold 100 MB" in refusal.read()
        with post(2**21).makefile() as refusal:  # Refused although its body never comes.
            assert "Without a login" in refusal.read()

        chunked = stack.enter_context(socket.create_connection(("127.0.0.1", site.port), 60))
        head = "POST /admin/login/ HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n"
        chunked.sendall(f"{head}\r\n{2**21:x}\r\n".encode() + b"x" * 2**20)
        assert b" 413 " in chunked.recv(100)

        researcher = stack.enter_context(site.logged_in())
        sent = researcher.post("/admin/members/", files={"file": b"x" * 2**21})
        assert sent.status_code == 200


def test_reports_that_wait_take_no_thread_from_annotators_or_the_admin(tmp_path):
    def application(environ, start_response):
        if environ["PATH_INFO"].startswith("/admin/results/"):
            release.wait(60)
        start_response("200 OK", [("Content-Length", "0")])
        return []

    release, listener = Event(), socket.create_server(("127.0.0.1", 0))
    server = web.create(application, listener)
    Thread(target=server.run, daemon=True).start()
    with ExitStack() as stack:
        stack.callback(server.task_dispatcher.shutdown)
        stack.callback(release.set)
        for _ in range(8):
            report = stack.enter_context(socket.create_connection(listener.getsockname()))
            report.sendall(b"GET /admin/results/batch/1/ HTTP/1.1\r\nHost: localhost\r\n\r\n")
        for path in ("/rate/token/", "/admin/"):
            url = f"http://127.0.0.1:{listener.getsockname()[1]}{path}"
            assert httpx.get(url, timeout=30, trust_env=False).status_code == 200


def test_a_stalled_redis_does_not_hang_whoever_starts_a_job(tmp_path, start):
    redis = start(Redis)
    redis.process.send_signal(signal.SIGSTOP)
    site = Site(tmp_path, CELERY_BROKER_URL=redis.url)
    site.run("migrate")
    code = "from evalsite.jobs.runner import *; start(Kind('k', print), title='', params={})"
    done = subprocess.run(
        [*EVALSITE, "shell", "-c", code], env=site.env, capture_output=True, text=True, timeout=120
    )
    assert "a worker will find the work" in done.stderr


def test_health_follows_the_database_and_reports_the_workers(client, db, monkeypatch):
    def outage():
        raise OperationalError

    assert client.get("/health/").json()["workers"] == dict.fromkeys(QUEUES, False)
    monkeypatch.setattr(Worker, "live_queues", outage)
    assert client.get("/health/").status_code == 503


def test_health_fails_on_a_full_disk(client, db, monkeypatch):
    usage = shutil.disk_usage(".")
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage._replace(free=0))
    response = client.get("/health/")
    assert (response.status_code, response.json()["disk"]) == (503, False)


def test_guessing_a_password_is_stopped_without_locking_others_out(admin_user, monkeypatch):
    def log_in(name, password):
        return Client().post("/admin/login/", {"username": name, "password": password}).status_code

    monkeypatch.setattr(rate_limits, "LOGINS_AN_ACCOUNT", (3, timedelta(days=1)))
    assert [log_in("pi", "guess") for _ in range(4)] == [200, 200, 200, 429]
    assert log_in("admin", "password") == 302
    Attempts.objects.update(until=timezone.now())
    assert log_in("pi", "guess") == 200


@pytest.mark.parametrize("port", ["", ":5123"])
def test_only_the_proxys_word_on_an_address_counts(rf, settings, port):
    request = rf.get("/", headers={"X-Forwarded-For": f"127.0.0.9, 127.0.0.7{port}"})
    assert rate_limits.client_address(request) == "127.0.0.1"
    settings.BEHIND_PROXY = True
    assert rate_limits.client_address(request) == "127.0.0.7"


def test_an_oversized_request_is_refused_unread(client):
    assert client.post("/admin/corpora/upload/", CONTENT_LENGTH=str(2**31)).status_code == 413


def test_secrets_in_addresses_stay_out_of_the_logs():
    message = "Error: /rate/s3cret/last/ and '/join/k3y/?PROLIFIC_PID=p1' at /admin/x/"
    line = RedactingFormatter().format(logging.makeLogRecord({"msg": message}))
    assert line == "Error: /rate/… and '/join/…' at /admin/x/"
