import io

import pytest
from django.core.management import call_command
from django.urls import reverse

from evalsite.core.errors import InputError
from evalsite.core.models import Role
from evalsite.core.scoping import within
from evalsite.recruiting import admission, erasure
from evalsite.recruiting.models import Erased, Participant
from evalsite.studies.assignment import lifecycle, quality_rules
from evalsite.studies.models import secret_for
from evalsite.studies.records import counted
from tests.support.batches import finish, fresh, join, make_batch, on_prolific, rate
from tests.support.roles import another, main, member

pytestmark = pytest.mark.django_db
ADDRESS = "Zoë@example.org"


def everything():
    call_command("dumpdata", stdout=(dump := io.StringIO()))
    return dump.getvalue().casefold()


def erase(annotator):
    page = reverse("dashboard:erase", args=[annotator.pk])
    return member(Role.OWNER).post(page, {"sure": "on"}, follow=True).text


def test_a_platform_id_goes_from_every_batch_of_the_project_and_the_answers_stay():
    first, second = on_prolific(), on_prolific(name="second")
    person, _, _ = finish(join(first, 0)), join(second, 0), join(first, 1)
    with within(another().pk):
        join(on_prolific(), 0)
    assert "erased from study, second." in erase(person)
    ids = Participant.objects.order_by("pk").values_list("participant_id", "submission_id")
    assert list(ids) == [("", ""), ("", ""), ("p1", "s1"), ("p0", "s0")]
    assert counted(first) == 18


def test_they_cannot_come_again_but_others_can(client):
    batch = on_prolific()
    erase(person := rate(join(batch, 0)))
    assert client.get(person.link).status_code == 404
    with within(another().pk):
        elsewhere = on_prolific()

    def enter(batch, who):
        link = f"{batch.recruitment.link}?PROLIFIC_PID={who}&SESSION_ID=new"
        return client.post(link, {"consent": "yes"})

    for each, who in [(batch, "p0"), (batch, "P0"), (on_prolific(name="later"), "p0")]:
        refusal = enter(each, who).text
        assert "You cannot take part" in refusal
        assert each.recruitment.codes["no_work"] in refusal
    assert Participant.objects.count() == 1
    assert enter(batch, "p1").status_code == enter(elsewhere, "p0").status_code == 303


def test_nothing_of_an_invitee_is_left_in_the_database(client):
    first, second = make_batch(), make_batch(name="second")
    admission.invite(first, [ADDRESS, "Bo"])
    admission.invite(second, [ADDRESS.upper()])
    used, unused = first.invitations.first(), second.invitations.get()
    person = rate(lifecycle.proceed(admission.admit_invited(used).token, step=0))
    quality_rules.override(
        annotator=person, excluded=True, reason=f"{ADDRESS} wrote to us", by="pi"
    )
    traces = [ADDRESS, used.key, unused.key, person.token, person.receipt]
    assert all(trace.casefold() in everything() for trace in traces)
    erase(person)
    assert not [trace for trace in traces if trace.casefold() in everything()]
    assert client.get(used.link).status_code == client.get(unused.link).status_code == 404
    assert fresh(person).judgments.count() == 1
    with pytest.raises(InputError, match="erased on request: zoë@"):
        admission.links_for(first, ["Cy", ADDRESS.lower()])
    assert [each.label for each in first.invitations.all()] == ["Bo"]


def test_an_invitation_that_nobody_used_is_found_and_erased_by_its_label():
    admission.invite(batch := make_batch(), [ADDRESS])
    owner, page = member(Role.OWNER), reverse("dashboard:erase_id")
    assert "No batch here has it" in owner.post(page, {"who": "Bo"}).text
    assert "is the only batch" in owner.post(page, {"who": ADDRESS}).text
    assert batch.invitations.exists()
    for said in ("erased from study", "No batch here has that id any more"):
        assert said in owner.post(page, {"who": ADDRESS, "sure": "on"}, follow=True).text
    assert "It has been erased" in owner.post(page, {"who": ADDRESS}).text
    again = owner.post(reverse("dashboard:invite", args=[batch.pk]), {"labels": ADDRESS})
    assert "Nobody was invited" in again.text


def test_erasing_somebody_twice_or_somebody_with_no_id_touches_nobody_else():
    batch = on_prolific()
    erasure.erase(main().pk, erasure.id_of(person := join(batch, 0)))
    before = everything()
    assert erasure.erase(main().pk, erasure.id_of(person)) == []
    assert everything() == before


def test_a_label_that_an_earlier_release_erased_with_its_spacing_stays_erased():
    project = main().pk
    Erased.objects.create(project_id=project, digest=secret_for("erased", project, "ann  lee"))
    assert erasure.erased(project, ["Ann  Lee", "Bo"]) == ["Ann  Lee"]
