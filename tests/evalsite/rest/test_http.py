import io
import json
import re

import pytest
from django.contrib.auth.models import User
from django.contrib.staticfiles import finders
from django.core.management import call_command
from django.urls import reverse

from evalsite.core.models import Role
from evalsite.core.tables import NamedBytes
from evalsite.corpora.models import Output
from evalsite.projects.models import Member
from evalsite.rest.models import Token
from evalsite.results.reading import read_study
from evalsite.studies.models import Batch
from tests.support.api import ROWS, STUDY, Api, token
from tests.support.batches import arrive, finish, make_batch
from tests.support.roles import member

pytestmark = pytest.mark.django_db


@pytest.fixture
def api():
    return Api(token(Role.RESEARCHER))


def rows_file(name="o.jsonl"):
    return NamedBytes(name, "\n".join(map(json.dumps, ROWS)).encode())


def test_a_token_is_shown_once_stored_as_a_hash_and_can_be_revoked(client):
    browser, page = member(Role.VIEWER), reverse("rest:tokens")
    [secret] = re.findall(r"evalsite_\w{48}", browser.post(page, {"name": "laptop"}).text)
    assert secret not in browser.get(page).text + str(list(Token.objects.values()))
    assert "evalsite_" not in browser.post(page, {"name": "laptop"}).text
    assert Api(secret).get("me").json()["role"] == "viewer"
    member(Role.RESEARCHER).post(page, {"revoke": Token.objects.get().pk})
    assert Api(secret).get("batches/").json() == []
    browser.post(page, {"revoke": Token.objects.get().pk})
    assert Api(secret).get("batches/").status_code == 401
    assert browser.get("/api/v1/batches/").status_code == 401  # A login's cookie is no token.


def test_a_token_has_the_role_that_its_login_has_now():
    member(Role.RESEARCHER, name="ann")
    call_command("token", "ann", stdout=(printed := io.StringIO()))
    api = Api(printed.getvalue().split()[-1])
    Member.objects.update(role=Role.VIEWER)
    assert api.send("batches/", STUDY | {"outputs": ROWS}).status_code == 403
    User.objects.update(is_active=False)
    assert api.get("me").status_code == 401


def test_a_study_runs_over_http_and_each_request_can_be_sent_twice(api):
    first, again = (api.send("batches/", STUDY | {"outputs": ROWS}).json() for _ in "12")
    assert (first["new"], again["new"], first["link"]) == (True, False, again["link"])
    batch = Batch.objects.get()
    at = f"batches/{batch.pk}"
    links = [api.send(f"{at}/invitations", {"labels": ["Ann"]}).json()["links"] for _ in "12"]
    assert links == [{"Ann": batch.invitations.get().link}] * 2

    finish(arrive(batch), lambda item: {"quality": "90" if "stork" in item.systems else "20"})
    for state in ("paused", "paused", "closed"):
        assert api.send(f"{at}/state", {"state": state}, "put").json()["batch"]["state"] == state
    assert len(Batch.objects.get().pauses) == 1
    now = api.get(at).json()
    assert (now["judgments"], now["planned"], now["annotators"]) == (8, 8, 1)

    table = api.get(f"{at}/tables/systems").json()
    assert {row["system"]: row["quality"] for row in table["rows"]} == {"stork": 90, "heron": 20}
    assert "stork" in table["summary"]
    split = api.get(f"{at}/tables/systems", {"by": "topic"}).json()
    assert sorted(row["topic"] for row in split["rows"]) == ["a", "a", "b", "b"]
    bundle = read_study(NamedBytes("b.zip", api.get(f"{at}/bundle").content))
    assert bundle.report().table("systems").rows == table["rows"]


def test_outputs_that_are_sent_twice_are_imported_once(api):
    added = [
        api.post("outputs/", {"corpus": "c", "files": [rows_file()]}).json()["added"] for _ in "12"
    ]
    assert (added, Output.objects.count()) == ([8, 0], 8)
    assert api.send("batches/", STUDY | {"corpus": "c"}).json()["batch"]["items"] == 8


@pytest.mark.parametrize("key", ["outputs", "gold", "words", "consent", "questionnaire", "sources"])
def test_a_study_cannot_name_a_file_on_the_servers_disk(api, tmp_path, key):
    suffix = {"consent": "md", "questionnaire": "toml", "words": "toml"}.get(key, "csv")
    (file := tmp_path / f"private.{suffix}").write_text("id,output\n1,private words\n")
    study = STUDY | {"outputs": "o.jsonl", key: str(file)}
    sent = {"study": NamedBytes("s.json", json.dumps(study).encode()), "files": [rows_file()]}
    for response in (api.post("batches/upload", sent), api.send("batches/", study)):
        assert response.status_code == 400 and "did not come with" in response.json()["detail"]


def test_only_an_owner_gets_the_link_that_somebody_else_made(api):
    path, owner = f"batches/{make_batch().pk}/invitations", Api(token(Role.OWNER))
    made = owner.send(path, {"labels": ["Ann"]}).json()["links"]
    got = api.send(path, {"labels": ["ann", "Bo"]}).json()
    assert list(got["links"]) == ["Bo"] and "no second link: ann" in got["warnings"][0]
    assert owner.send(path, {"labels": ["Ann", "Bo"]}).json()["links"] == made | got["links"]


def test_a_json_body_past_the_limit_is_refused_with_advice(api, settings):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 100
    response = api.send("batches/", STUDY | {"outputs": ROWS})
    assert response.status_code == 413 and "as files" in response.json()["detail"]


def test_the_openapi_page_loads_nothing_from_elsewhere(client):
    page = client.get("/api/v1/docs").text
    assert "/api/v1/openapi.json" in page and "://" not in page
    assert all(map(finders.find, re.findall(r'"/static/(.*?)"', page)))
