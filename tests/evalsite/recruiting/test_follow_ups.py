import pytest
from django.urls import reverse

from evalsite.core.errors import InputError
from evalsite.protocol.study_file import StudyFile
from evalsite.recruiting import admission, erasure, identity
from evalsite.recruiting.batch_setup import open_batch
from evalsite.recruiting.models import Recruitment
from evalsite.recruiting.prolific import sync
from evalsite.recruiting.study_files import draft_of, recruitment_of
from evalsite.studies.assignment import lifecycle
from evalsite.studies.launch import batch_growth
from evalsite.studies.models import Batch
from tests.support.batches import finish, import_records, join, make_batch, on_prolific, records
from tests.support.prolific import faults_in

pytestmark = pytest.mark.django_db
THREE = records(9, systems=("alpha", "beta", "gamma"))


def drafted(outputs=THREE, **keys):
    study = StudyFile.read({"name": "next", "seed": 7, "follows": "study", **keys})
    return draft_of(study, outputs), recruitment_of(study)


def ids(batch):
    return list(batch.sources.order_by("position").values_list("key", flat=True))


def test_a_follow_up_rates_the_same_sources_whatever_its_seed():
    first = make_batch(records(9), sample=3)
    same = open_batch(*drafted(systems=["alpha", "gamma"]))
    assert (ids(same), same.systems) == (ids(first), ["alpha", "gamma"])
    more = ids(open_batch(*drafted(name="more", sample=5)))
    assert (more[:3], len(set(more))) == (ids(first), 5)


def test_it_grows_by_the_earlier_batchs_sources_first_and_by_others_where_none_is_there():
    first = make_batch(records(9), sample=5)
    batch = open_batch(*drafted(sample=2))
    batch_growth.grow(batch, raters=batch.raters, more=batch_growth.addition(batch, THREE, 6))
    assert ids(batch) == ids(open_batch(*drafted(name="larger", sample=6)))
    assert ids(batch)[:5] == ids(first)
    only_new = records(10, systems=batch.systems)[-3:]
    assert [source.key for source in batch_growth.addition(batch, only_new, 7).sources] == ["s9"]


def test_it_says_which_sources_it_lacks():
    make_batch(records(4))
    assert "lack 1 of the 4 sources" in drafted(records(3))[0].warnings[-1]
    with pytest.raises(InputError, match="follows: no source of “study” is here"):
        drafted(records(9)[8:])
    with pytest.raises(InputError, match="keep_out: There is no batch “pilot”"):
        drafted(keep_out=["pilot"])


def test_a_platforms_earlier_participants_are_sent_back_with_a_code(client):
    first = on_prolific()
    finish(join(first, 1))
    admission.admit_participant(first.recruitment, participant="saw-no-item", submission="s")
    Recruitment.objects.update(study_id="abc")
    recruitment = open_batch(
        *drafted(keep_out="study", recruitment={"way": "prolific"})
    ).recruitment

    def come(who):
        address = f"{recruitment.link}?PROLIFIC_PID={who}&SESSION_ID=new"
        return client.post(address, {"consent": "yes"}, follow=True).text

    page = come("p1")
    assert ["earlier round" in page, recruitment.codes["no_work"] in page] == [True, True]
    assert not recruitment.batch.annotators.exists()
    assert ["Before you start" in come(who) for who in ("p2", "saw-no-item")] == [True, True]
    study = sync._study(recruitment)
    assert (study["filters"][0]["selected_values"], faults_in(study)) == (["abc"], {})


def test_an_invitee_is_known_by_their_label_and_an_open_link_knows_nobody(client):
    first = make_batch()
    admission.invite(first, ["ann@example.org"])
    lifecycle.proceed(admission.admit_invited(first.invitations.get()).token, step=0)
    draft, recruitment = drafted(keep_out="study")
    assert "keeps nobody out" in draft.warnings[-1]
    links = admission.links_for(open_batch(draft, recruitment), ["Ann@example.org", "Bo"])
    assert ["earlier round" in client.get(link).text for link in links.values()] == [True, False]


def test_the_page_fills_in_the_launch_form_with_what_is_new(admin_client):
    first = on_prolific(sample=3, raters=2, consent="Our own words.")
    corpus = import_records(name="c", records=THREE)
    address = reverse("dashboard:follow_up", args=[first.pk])
    response = admin_client.post(address, {"corpus": corpus.pk}, follow=True)
    data = {k: v for k, v in response.context["form"].data.items() if v is not None}
    admin_client.post(response.request["PATH_INFO"], data | {"launch": ""})
    batch = Batch.objects.get(name="study follow-up")
    assert (batch.systems, batch.keeps_out, ids(batch)) == (["gamma"], [first.pk], ids(first))
    assert (batch.consent, batch.raters, batch.recruitment.way) == ("Our own words.", 2, "prolific")
    assert "follows up “study”" in admin_client.get(batch.get_absolute_url()).text


@pytest.mark.parametrize("again", ["Zoë  Lee", "zoe\u0308 lee", "Zoë\u00a0Lee"])
def test_a_label_that_is_typed_differently_is_the_same_person_in_every_batch(client, again):
    admission.invite(first := make_batch(), ["Zoë Lee"])
    lifecycle.proceed(admission.admit_invited(first.invitations.get()).token, step=0)
    second = open_batch(*drafted(keep_out="study"))
    assert "earlier round" in client.get(admission.links_for(second, [again])[again]).text
    admission.admit_invited(second.invitations.get())
    assert identity.persons(second) == identity.persons(first)
    assert erasure.erase(first.project_id, "Zoë Lee") == [first, second]
    assert erasure.erased(first.project_id, [again, "Zoë"]) == [again]
