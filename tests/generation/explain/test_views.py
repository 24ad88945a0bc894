import pytest
from django.urls import reverse
from django.utils.html import escape

from evalsite.corpora.models import Corpus, Output
from evalsite.jobs.models import Job
from generation.explain import jobs
from generation.systems import all_systems

PAIR = ["The old ferry hit a terrier on Monday.", "The ferry hit a dog on Friday."]


@pytest.fixture(autouse=True)
def quick_systems(monkeypatch):
    quick = {name: all_systems()[name] for name in ("segmented", "aligned-words")}
    monkeypatch.setattr(jobs, "all_systems", lambda sentences: quick)


@pytest.fixture
def corpus(db):
    corpus = Corpus.objects.create(name="ferries", sentences=2, columns=["union"])
    for key in range(11):  # More than one chunk.
        corpus.sources.create(
            key=key,
            sentences=["The old ferry sank.", "The ferry sank near Oslo."],
            extra={"union": "The old ferry sank near Oslo."},
        )
    return corpus


def explain(client, *sentences):
    fields = {f"sentence{number}": text for number, text in enumerate(sentences, 1)}
    return client.post(reverse("explain:new"), fields)


def test_a_typed_pair_is_explained_by_a_job_on_the_interactive_queue(admin_client, work):
    url = explain(admin_client, *PAIR).url
    assert Job.objects.get().queue == "interactive"
    assert "data-busy" in admin_client.get(url).text
    work()
    page = admin_client.get(url).text
    assert "data-busy" not in page
    for part in ("The ferry hit a dog.", "link same", "link entailed", "link conflict", "<mark"):
        assert part in page


def test_each_system_says_what_it_is_and_what_it_chose_from(admin_client, work, monkeypatch):
    systems = {name: all_systems()[name] for name in ("rewrite", "beam", "hybrid")}
    monkeypatch.setattr(jobs, "all_systems", lambda sentences: systems)
    url = explain(admin_client, "The bank may close in May.", "The old bank will close.").url
    work()
    page = admin_client.get(url).text
    assert all(escape(system.description) in page for system in systems.values())
    assert page.count("How it chose") == page.count(">chosen<") == len(systems)


def test_three_sentences_are_explained_without_the_papers_decoders(admin_client, work, monkeypatch):
    monkeypatch.setattr(jobs, "all_systems", all_systems)
    triple = [
        "The town’s old ferry sank.",
        "The town’s ferry sank today.",
        "The town’s ferry sank.",
    ]
    url = explain(admin_client, *triple[:2], "", triple[2]).url
    work()
    page = admin_client.get(url).text
    assert Job.objects.get().params["sentences"] == triple
    assert "<strong>The town’s ferry sank.</strong>" in page
    assert page.count(">chosen<") == 1
    assert "take exactly two sentences" in page and "<h2>Lattice" not in page


def test_a_vetoed_candidate_is_shown_with_its_reason(admin_client, work):
    url = explain(admin_client, *PAIR).url
    work()
    job = Job.objects.get()
    job.result["outputs"][0]["candidates"] = [{"text": "It <sank>.", "score": 1, "veto": "Why."}]
    job.save()
    page = admin_client.get(url).text
    assert "It &lt;sank&gt;." in page and "Vetoed. Why." in page


def test_markup_in_a_sentence_stays_text(admin_client, work):
    sentence = "The <blink>ferry</blink> sank."
    url = explain(admin_client, sentence, sentence).url
    work()
    page = admin_client.get(url).text
    assert "&lt;blink&gt;" in page
    assert "<blink" not in page


def test_a_pair_with_nothing_in_common_says_so(admin_client, work):
    url = explain(admin_client, "The senate passed a budget.", "Kittens sleep all day").url
    work()
    assert "there is no lattice" in admin_client.get(url).text


def test_an_overlong_sentence_starts_no_job(admin_client):
    assert "201 tokens" in explain(admin_client, "word " * 201, "It rained.").text
    assert not Job.objects.exists()


def test_a_sources_page_also_shows_its_imported_outputs(admin_client, work, corpus):
    source = corpus.sources.first()
    Output.objects.create(
        source=source, run=corpus.runs.create(name="theirs"), text="A boat went down."
    )
    url = admin_client.get(reverse("explain:source", args=[source.pk])).url
    work()
    assert "A boat went down." in admin_client.get(url).text


def test_coverage_gathers_every_chunk(admin_client, work, corpus):
    url = reverse("explain:coverage", args=[corpus.pk])
    admin_client.post(url, {"systems": ["segmented"]})
    work()
    job = admin_client.get(url).context["scored"][0]["job"]
    table = admin_client.get(reverse("explain:download_coverage", args=[job.pk])).getvalue()
    system, bleu, _, sentences, *_ = table.decode().splitlines()[1].split(",")
    assert (system, bleu, sentences) == ("segmented", "1.0", "22")


def test_coverage_leaves_out_a_source_without_a_union_and_names_it(admin_client, work, corpus):
    corpus.sources.filter(key="3").update(extra={"union": ""})
    url = reverse("explain:coverage", args=[corpus.pk])
    admin_client.post(url, {"systems": ["other-sentence"]})
    work()
    page = admin_client.get(url).text
    assert all(part in page for part in (">20<", "1 failure<", "It copies the sentence"))
    assert [job.status for job in Job.objects.all()] == ["done", "done with failures"]
    assert Job.objects.last().failures.get().subject == "3"
    for job in Job.objects.all():
        assert f'"{url}">See the coverage' in admin_client.get(job.get_absolute_url()).text


def test_a_stored_coverage_job_fails_only_a_system_that_was_removed(work, corpus):
    job = jobs.start_coverage(corpus=corpus, systems=["other-sentence"])
    Job.objects.update(params={**job.params, "systems": ["syntax", "other-sentence"]})
    work()
    assert all("has been removed" in failure.reason for failure in job.failures.all())
    rows = Job.objects.get(kind="coverage").result["rows"]
    assert [(row["system"], row["bleu"]) for row in rows] == [("syntax", 0), ("other-sentence", 1)]


def test_coverage_with_no_union_at_all_fails(work, corpus):
    corpus.sources.update(extra={"union": ""})
    jobs.start_coverage(corpus=corpus, systems=["other-sentence"])
    work()
    assert Job.objects.get().status == "failed"


@pytest.mark.parametrize("name", ["pair", "source", "coverage", "download_coverage"])
def test_staff_without_rights_are_refused(client, django_user_model, name):
    client.force_login(django_user_model.objects.create_user("clerk", is_staff=True))
    assert client.get(reverse(f"explain:{name}", args=[1])).status_code == 403
