"""Every route, as each kind of visitor, on data in which every name and text tries to be markup.

A route that is not listed here is taken to be for researchers, and must refuse viewers.
"""

import csv
import io
import re
import zipfile
from functools import partial
from urllib.parse import urljoin

import pytest
from django.contrib.auth.models import User
from django.contrib.contenttypes.models import ContentType
from django.core.management import call_command
from django.test import Client

from evalsite.core.models import Project, Role
from evalsite.core.scoping import within
from evalsite.studies.assignment import lifecycle
from evalsite.studies.models import Annotator
from tests.support.api import Api, token
from tests.support.batches import arrive, make_batch
from tests.support.roles import another, main, member
from tests.support.world import FILES, admin_addresses, make_world, routes

pytestmark = pytest.mark.django_db
# With a hyphen, so that no random token holds them.
WORD, OTHER = "xss-tag", "other-lab"
MARKUP = f"<{WORD}>"
NASTY = f"=1+1 {MARKUP}\"'\\input{{x}}"
ADMINISTRATOR = Role.OWNER + 1
# The least that it takes to open an address. The first pattern that fits wins.
NEEDS = {
    r"(|password_change/.*|jsi18n/|search/|logout/)": 0,
    r"r/.*": ADMINISTRATOR + 1,
    r"auth/.*|projects/\d+/change/": ADMINISTRATOR,
    r"members/.*|.*/(erase/|payments.csv|demographics/|prolific/|prolific/fetch/)": Role.OWNER,
    r".*/(add|delete)/": Role.RESEARCHER,
    r"(studies/(batch|judgment)|results/(batch|imported|importedratings)|projects)/.*": Role.VIEWER,
    r"judges/judge/.*|tokens/": Role.VIEWER,
    r"studies/|results/|batches/\d+/(study.toml|wording/)": Role.VIEWER,
    r".*": Role.RESEARCHER,
}
API_NEEDS = {
    **dict.fromkeys(["get me", "get batches/", "get ratings"], Role.VIEWER),
    **{f"get batches/<int:id>{end}": Role.VIEWER for end in ("", "/bundle", "/tables/<table>")},
    **dict.fromkeys(["post outputs/", "post batches/", "post batches/upload"], Role.RESEARCHER),
    "put batches/<int:id>/state": Role.RESEARCHER,
    "post batches/<int:id>/invitations": Role.RESEARCHER,
}


@pytest.fixture
def world():
    Project.objects.filter(pk=main().pk).update(name=NASTY)
    with within(main().pk):
        return make_world(NASTY)


@pytest.fixture
def elsewhere(world):
    with within(another(OTHER).pk):
        return make_world(OTHER)


def needs(address):
    path = address.partition("?")[0].partition("#")[0].removeprefix("/admin/")
    return next(role for pattern, role in NEEDS.items() if re.fullmatch(pattern, path))


def secrets(world, role):
    """What somebody with this role in the world's project must never be shown."""
    batch = world["batch"]
    people = list(batch.annotators.all())
    invitation = batch.invitations.get()
    by_role = {
        Role.RESEARCHER: [batch.recruitment.key, *batch.recruitment.codes.values()],
        Role.OWNER: [
            *("platform-id", "submission-id", "{x} label", invitation.key, world["user"].username),
            *(person.receipt for person in people),
        ],
        ADMINISTRATOR + 1: [person.token for person in people],
    }
    return [secret for least, some in by_role.items() if role < least for secret in some]


def body(response):
    content = response.getvalue()
    if zipfile.is_zipfile(io.BytesIO(content)):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            content = b"".join(map(archive.read, archive.namelist()))
    return content.decode(errors="replace")


def stored():
    call_command(
        "dumpdata", exclude=["auth.permission", "contenttypes"], stdout=(dump := io.StringIO())
    )
    return dump.getvalue()


def test_outside_the_admin_there_are_only_the_known_routes():
    secret = {"/rate/<token>/", "/rate/<token>/last/", "/join/<key>/", "/invitation/<key>/"}
    secret.add("/rate/<token>/answers/")
    public = {"/", "/health/", "/api/v1/", "/api/v1/docs", "/api/v1/openapi.json"}
    api = {f"/api/v1/{request.split()[1]}" for request in API_NEEDS}
    assert {r for r in routes() if not r.startswith("/admin/")} == secret | public | api


def api_requests(world, client):
    """Each request of the API, with the role that it needs and a function that sends it."""
    batch, described = world["batch"], Client().get("/api/v1/openapi.json").json()["paths"]
    assert sum(map(len, described.values())) == len(API_NEEDS)
    for request, role in API_NEEDS.items():
        method, route = request.split()
        path = route.replace("<int:id>", str(batch.pk))
        tables = [file.removesuffix(".csv") for file in FILES if file.endswith(".csv")]
        for each in dict.fromkeys(path.replace("<table>", table) for table in tables):
            if method == "get":
                yield request, role, partial(client.get, each, {"name": batch.name})
            else:
                sent = {"state": "paused", "labels": [f"{NASTY} label"]}
                yield request, role, partial(client.send, each, sent, method)


@pytest.mark.parametrize("role", [0, *Role])
def test_a_token_gets_what_its_role_gets_in_the_admin(world, elsewhere, role):
    client = Api(token(role) if role else "evalsite_guess")
    # The open link and the completion codes are a researcher's, and a label is what they sent.
    hidden = [secret for secret in secrets(world, role) if "label" not in secret] + [OTHER]
    for request, needed, send in api_requests(world, client):
        before = stored() if role < needed and not request.startswith("get") else None
        response = send()
        if role < needed:
            assert response.status_code == (403 if role else 401), request
            assert before is None or stored() == before, request
        else:
            # The batch lacks some of the tables, and what is sent is no study.
            lenient = "<table>" in request or request.startswith("post")
            assert response.status_code in ((200, 400, 422) if lenient else (200,)), request
        assert not [secret for secret in hidden if secret in body(response)], request
        assert role >= Role.RESEARCHER or "{x} label" not in body(response), request


def test_another_projects_token_finds_nothing_here(world, elsewhere):
    client = Api(token(Role.OWNER, elsewhere["projects"]))
    before = stored()
    for request, _, send in api_requests(world, client):
        response = send()
        assert response.status_code in (400, 404, 422) or request == "get me", request
        assert response.status_code == 404 or "<int:id>" not in request, request
    assert WORD not in client.get("batches/").text and stored() == before


@pytest.mark.parametrize("visitor", ["stranger", "annotator", "another batch's annotator"])
def test_only_staff_get_past_the_login(world, client, visitor):
    if visitor == "annotator":
        client.get(world["batch"].invitations.get().link)
    elif visitor != "stranger":
        client.post(make_batch().recruitment.link, {"consent": "yes"})
    assert ("annotator" in client.cookies) == (visitor != "stranger")
    addresses = list(admin_addresses(world))
    assert len(addresses) > 80
    for address in addresses:
        for response in (client.get(address), client.post(address)):
            assert response.status_code == 302, address
            assert response["Location"].startswith("/admin/login/"), address


def test_a_secret_opens_only_what_it_is_for(world, client):
    outsider, insider = arrive(make_batch()), world["annotator"]
    for route in routes():
        if "<token>" in route or "<key>" in route:
            wrong = outsider.token if "<key>" in route else world["batch"].recruitment.key
            for secret in ("guess", wrong, insider.pk):
                assert client.get(re.sub("<.*>", str(secret), route)).status_code == 404
    client.cookies["annotator"] = outsider.token
    assert client.get(world["batch"].recruitment.link).status_code == 400
    assert WORD not in client.get(outsider.link).text


@pytest.mark.parametrize("role", [0, *Role, ADMINISTRATOR])
def test_a_role_gets_its_pages_and_no_name_id_or_link_beyond_them(
    world, elsewhere, client, role, settings
):
    settings.PROLIFIC_TOKEN = "a-token"  # Without one, Prolific's pages do not exist.
    if role in Role.values:
        client = member(role)
    else:
        client.force_login(User.objects.create(username="x", is_staff=True, is_superuser=role > 0))
    hidden = secrets(world, role) + [OTHER] * (role < ADMINISTRATOR) + [WORD] * (not role)
    addresses = list(admin_addresses(world, FILES if role == Role.VIEWER else FILES[:1]))
    if role == ADMINISTRATOR:  # On all other pages they are an owner.
        addresses = [address for address in addresses if needs(address) == role]

    before = stored()
    for address in addresses:
        if role < needs(address):
            assert client.get(address).status_code in (403, 404), address
        if role < max(needs(address), Role.RESEARCHER):
            response = client.post(address, {"state": "paused", "sure": "on", "post": "yes"})
            assert role >= needs(address) or response.status_code in (403, 404), address
            assert not [secret for secret in hidden if secret in body(response)], address
    assert stored() == before

    showing = 0
    for address in (address for address in addresses if role >= needs(address)):
        response = client.get(address)
        text, kind = body(response), response["Content-Type"]
        for_nobody = response.status_code == 403 and address.endswith(("/add/", "/delete/"))
        assert for_nobody or response.status_code in (200, 302, 405), address
        assert not [secret for secret in hidden if secret in text], address
        if kind.startswith("text/csv"):
            cells = [cell for row in csv.reader(io.StringIO(text)) for cell in row]
            assert not [cell for cell in cells if cell.startswith("=")], address
        elif kind not in ("application/toml", "application/zip"):
            assert MARKUP not in text, address
            showing += "&lt;xss-tag&gt;" in text
            for target in re.findall(r'(?:href|action)="([^"]*)"', text):
                if (target := urljoin(address, target)).startswith("/admin/"):
                    assert role >= needs(target), f"{address} offers {target}"
    assert showing >= {0: 0, Role.VIEWER: 8, ADMINISTRATOR: 1}.get(role, 25)


def test_an_owner_is_shown_what_the_others_are_not(world):
    client, pk = member(Role.OWNER), world["batch"].pk
    pages = [f"studies/batch/{pk}/change/", f"batches/{pk}/payments.csv", "members/"]
    text = "".join(body(client.get(f"/admin/{page}")) for page in pages)
    tokens, receipts = zip(*Annotator.objects.values_list("token", "receipt"), strict=True)
    assert {secret for secret in secrets(world, 0) if secret not in text} <= {*tokens, *receipts}


@pytest.mark.filterwarnings("ignore:Pagination may")
def test_another_projects_owner_cannot_tell_that_anything_here_exists(world, elsewhere):
    client = member(Role.OWNER, elsewhere["projects"])
    keyed = [address for address in admin_addresses(world) if re.search(r"/\d+[/.]", address)]
    assert len(keyed) > 50
    corpus = ContentType.objects.get_for_model(world["launch|corpus|coverage"])
    keyed.append(f"/admin/r/{corpus.pk}/{world['launch|corpus|coverage'].pk}/")
    hidden, before = [WORD, *secrets(world, 0)], stored()
    for address in keyed:
        unused = re.sub(r"/\d+(?=[/.])(?!/\d)", "/987654", address)
        for send in (client.get, client.post):
            response = send(address)
            assert response.status_code in (403, 404, 405), address
            assert not [secret for secret in hidden if secret in body(response)], address
            if response.status_code != 404:
                assert send(unused).status_code == response.status_code, address
    assert stored() == before
    field = "app_label=generation&model_name=source&field_name=corpus"
    for address in ("/admin/search/?s=ss&extended=1", f"/admin/autocomplete/?{field}"):
        assert WORD not in client.get(address).text


def test_nothing_of_another_project_can_be_named_beside_something_of_ones_own(world, elsewhere):
    client, before = member(Role.OWNER, elsewhere["projects"]), stored()
    (batch, corpus), (our_batch, our_corpus) = (
        (each["batch"].pk, each["launch|corpus|coverage"].pk) for each in (world, elsewhere)
    )
    for address in (
        f"/admin/results/batch/{our_batch}/with/{batch}/",
        f"/admin/results/batch/{our_batch}/with/{batch}/judgments.csv",
        f"/admin/batches/launch/{our_corpus}/?follows={batch}",
    ):
        assert client.get(address).status_code == 404, address
    for response in (
        client.get(f"/admin/results/batch/{our_batch}/with/", {"others": batch}),
        client.post(f"/admin/batches/{our_batch}/follow-up/", {"corpus": corpus}),
        client.post(f"/admin/batches/{our_batch}/grow/", {"corpus": corpus}),
        client.post(f"/admin/batches/launch/{our_corpus}/", {"earlier_pilot": batch}),
    ):
        assert "Select a valid choice" in response.text
        assert WORD not in response.text
    for listed in ("judgment", "annotator"):
        found = client.get(f"/admin/studies/{listed}/", {"batch__id__exact": batch}, follow=True)
        assert WORD not in found.text
    assert "No batch here" in client.post("/admin/batches/erase/", {"who": f"{NASTY} label"}).text
    assert stored() == before


def test_text_stays_text_for_annotators(world, client):
    batch, annotator = world["batch"], world["annotator"]
    consent = f"{batch.recruitment.link}?PROLIFIC_PID=p&SESSION_ID=s"
    for address in (consent, lifecycle.admit(batch).link, annotator.link, f"{annotator.link}last/"):
        text = client.get(address).text
        assert "&lt;xss-tag&gt;" in text
        assert MARKUP not in text


def test_the_admins_forms_need_their_csrf_token(world, admin_user):
    (client := Client(enforce_csrf_checks=True)).force_login(admin_user)
    for address in admin_addresses(world):
        assert client.post(address).status_code == 403, address
