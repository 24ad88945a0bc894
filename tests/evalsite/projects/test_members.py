"""Managing members and projects, and moving between projects."""

import io
import re

import pytest
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.urls import reverse

from evalsite.core.models import Project, Role
from evalsite.core.scoping import within
from evalsite.corpora.models import Corpus
from evalsite.projects.models import Member
from evalsite.recruiting import admission
from evalsite.studies.models import CustomQuestionnaire
from evalsite.studies.views.editor import START, _sample
from tests.support.batches import join, make_batch, on_prolific
from tests.support.roles import another, main, member

pytestmark = pytest.mark.django_db
MEMBERS = "/admin/members/"


def password_on(response):
    return re.findall(r'id="password" readonly value="(\w+)"', response.text)


def test_one_form_gives_a_new_member_a_login_that_works_even_if_it_is_sent_twice(client):
    owner, form = member(Role.OWNER), {"name": "new", "role": Role.RESEARCHER}
    (password,) = password_on(owner.post(MEMBERS, form))
    assert password_on(owner.post(MEMBERS, form)) == [password]
    login = {"username": "new", "password": password, "next": "/admin/"}
    assert "Upload a corpus" in client.post("/admin/login/", login, follow=True).text


def test_adding_a_login_that_exists_asks_first_and_changes_nothing_about_it(admin_user):
    owner, before = member(Role.OWNER), User.objects.values().get(username="admin")
    form = {"name": "Admin", "role": Role.VIEWER}
    assert "Is this the same person?" in owner.post(MEMBERS, form).text
    assert Member.objects.count() == 1
    assert not password_on(owner.post(MEMBERS, form | {"confirmed": "admin"}))
    assert User.objects.values().get(username="admin") == before
    User.objects.create(username="gone", is_staff=True, is_active=False)
    assert "switched off" in owner.post(MEMBERS, {"name": "gone", "role": Role.VIEWER}).text
    assert "valid username" in owner.post(MEMBERS, {"name": "a b", "role": Role.VIEWER}).text
    assert Member.objects.count() == 2


def test_a_role_changes_at_once_and_the_last_owner_cannot_leave():
    owner, viewer = member(Role.OWNER), member(Role.VIEWER)
    own, theirs = (f"{MEMBERS}{each.pk}/" for each in Member.objects.all())
    for change in ({"remove": ""}, {"role": Role.VIEWER}):
        assert "needs an owner" in owner.post(own, change, follow=True).text
    owner.post(theirs, {"role": Role.OWNER})
    assert viewer.get(MEMBERS).status_code == 200
    assert "not a member of any project" in owner.post(own, {"remove": ""}, follow=True).text


def test_an_administrator_switches_a_login_off_and_on(admin_client):
    viewer, user = member(Role.VIEWER), User.objects.get(username="viewer")
    page = reverse("admin:auth_user_change", args=[user.pk])
    admin_client.post(page, {"username": "viewer"})
    assert viewer.get("/admin/").status_code == 302
    User.objects.filter(pk=user.pk).update(is_staff=False)
    admin_client.post(page, {"username": "viewer", "is_active": "on"})
    viewer.force_login(user)
    assert viewer.get("/admin/").status_code == 200


def test_somebody_with_one_project_is_not_told_of_projects(admin_client):
    for client in (admin_client, member(Role.RESEARCHER)):
        response = client.get("/admin/")
        assert "Main" not in response.text
        assert "project" not in response.cookies
    assert "project" not in response.text.lower()


def test_a_link_into_another_of_ones_projects_leads_there_with_the_role_that_one_has_there():
    other, ours = another(), make_batch(name="ours")
    with within(other.pk):
        theirs = make_batch(name="theirs")
    member(Role.VIEWER, name="both")
    client = member(Role.RESEARCHER, other, name="both")
    assert "theirs" not in client.get("/admin/").text
    assert client.get(reverse("corpora:upload")).status_code == 403

    assert theirs.recruitment.key in client.get(theirs.get_absolute_url()).text
    file = SimpleUploadedFile("one.txt", b"A sentence.")
    client.post(reverse("corpora:upload"), {"sentences": 1, "file": file})
    assert Corpus.objects.get().project == other

    client.post(reverse("dashboard:state", args=[ours.pk]), {"state": "paused"})
    ours.refresh_from_db()
    assert ours.state == "open"
    assert ours.recruitment.key not in client.get(ours.get_absolute_url()).text
    assert "theirs" in client.get(reverse("projects:open", args=[other.pk]), follow=True).text


def test_a_cookie_opens_no_project_of_which_one_is_no_member():
    make_batch(name="secret")
    client = member(Role.OWNER, another())
    client.cookies["project"] = str(main().pk)
    assert "secret" not in client.get("/admin/").text


def test_a_name_is_taken_only_within_its_project():
    form = {"name": "tone", "definition": START + _sample("scale")}
    page = reverse("admin:studies_customquestionnaire_add")
    for client in (member(Role.RESEARCHER), member(Role.OWNER, another())):
        assert client.post(page, form).status_code == 302
        assert "This name is taken" in client.post(page, form).text
    assert CustomQuestionnaire.objects.count() == 2


def test_an_administrator_makes_renames_and_deletes_projects_but_none_that_holds_work(admin_client):
    first = main()
    admin_client.post(reverse("projects:list"), {"name": "Lab"}, follow=True)
    lab = Project.objects.get(name="Lab")
    assert "Members of Lab" in admin_client.get(MEMBERS).text
    page = reverse("projects:change", args=[lab.pk])
    assert "already exists" in admin_client.post(page, {"name": "Main"}).text
    admin_client.post(page, {"name": "Old lab"})
    corpus = Corpus.objects.create(project=lab, name="c", sentences=1)
    refused = admin_client.post(page, {"delete": ""}, follow=True)
    assert "Old lab still has corpora" in refused.text
    corpus.delete()
    for project in (lab, first):
        admin_client.post(reverse("projects:change", args=[project.pk]), {"delete": ""})
    assert Project.objects.get() == first


def test_only_an_owner_finds_an_annotator_by_who_they_are():
    batch = on_prolific()
    first, second = join(batch, 0), join(batch, 1)
    researcher, owner = member(Role.RESEARCHER), member(Role.OWNER)
    page = reverse("admin:studies_annotator_changelist")

    def found(client, query):
        return set(client.get(f"{page}?{query}").context["cl"].result_list)

    for query in ("q=p0", f"q={first.receipt}"):
        assert (found(owner, query), found(researcher, query)) == ({first}, {first, second})
    assert found(researcher, f"batch__id__exact={batch.pk}&excluded__exact=0") == {first, second}
    for query in ("token__startswith=a", "receipt=A", "participant__participant_id=p0"):
        assert researcher.get(f"{page}?{query}").status_code == 400


def test_a_researcher_gets_the_links_that_they_make_and_no_others():
    batch = make_batch()
    admission.invite(batch, ["Ann"])
    page = reverse("dashboard:invite", args=[batch.pk])
    text = member(Role.RESEARCHER).post(page, {"labels": "Ann\nBo"}).text
    assert [each.key in text for each in batch.invitations.all()] == [False, True]
    assert "no second link: Ann." in text


@pytest.mark.parametrize("name", ["ann", "Ann"])
def test_resetting_a_password_gives_no_new_right(name):
    member(Role.VIEWER, another(), name="ann")
    call_command("researcher", name, stdout=(printed := io.StringIO()))
    ann = User.objects.get()
    assert ann.check_password(printed.getvalue().strip())
    assert (ann.is_superuser, [each.role for each in ann.memberships.all()]) == (
        False,
        [Role.VIEWER],
    )
    call_command("researcher", name, "--administrator")
    assert User.objects.get().is_superuser
