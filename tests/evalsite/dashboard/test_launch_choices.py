"""The launch form offers what fits the corpus, and shows only the fields that apply."""

import pytest
from playwright.sync_api import expect

from evalsite.core.tables import rows_file
from evalsite.corpora import files, storage
from evalsite.dashboard import launch_estimate
from evalsite.protocol.study_file import StudyFile
from evalsite.recruiting.budget import budget
from evalsite.recruiting.models import Recruitment
from evalsite.studies.models import Batch
from tests.support.uploads import upload


def answers(sources=12):
    rows = (
        {"id": n, "system": s, "talk": n // 4, "prompt": f"Why {n}?", "output": f"**{s}**: {n}."}
        for n in range(sources)
        for s in "abcd"
    )
    options = files.OutputOptions()
    return storage.import_files(name="c", paths=[rows_file(rows)], options=options).corpus


@pytest.fixture
def corpus(db):
    return answers()


@pytest.fixture
def send(admin_client, corpus):
    url = f"/admin/batches/launch/{corpus.pk}/"
    defaults = {f.name: f.value() for f in admin_client.get(url).context["form"]}

    def press(button="estimate", **changes):
        data = {**defaults, button: "", **changes}
        return admin_client.post(url, {k: v for k, v in data.items() if v is not None})

    return press


def shown(response):
    sections = response.context["form"].sections()
    return {group.name for section in sections for group in section.groups if not group.hidden}


def test_questionnaires_are_described_and_each_can_be_previewed(send):
    page = send().text
    assert "side by side: which is better?" in page
    assert 'value="intersection"' not in page
    assert "Which text is better?" in send(preview="preference").text


@pytest.mark.parametrize(
    ("changes", "come", "go"),
    [
        ({"questionnaire": "preference"}, "baseline", "drop_outlier oracle"),
        ({"judgments": 30}, "", "sample total_pay experts"),
        ({"gold_every": 0}, "", "gold_misses gold_accuracy reoffers"),
        ({"way": "platform"}, "participant_parameter submission_parameter return_url", ""),
        ({"baseline": "a"}, "baseline", ""),
    ],
)
def test_only_the_fields_that_apply_or_have_an_error_are_shown(send, changes, come, go):
    before, after = shown(send()), shown(send(**changes))
    assert (after - before, before - after) == (set(come.split()), set(go.split()))


def test_only_the_section_with_an_error_unfolds(send):
    sections = send(seed=-1).context["form"].sections()
    assert [section.title for section in sections if section.unfolded][3:] == ["Analysis plan"]


def test_the_format_that_texts_seem_to_have_is_proposed_previewed_and_can_be_declined(send):
    assert "Markdown, as the texts seem to be" in send().text
    assert "<strong>a</strong>" in send("preview", systems=["a"]).text
    send("launch", name="proposed")
    send("launch", name="declined", format_output="text", format_prompt="code")
    assert {batch.name: batch.questionnaire.formats for batch in Batch.objects.all()} == {
        "proposed": {"output": "markdown"},
        "declined": {"prompt": "code"},
    }


def test_a_study_file_that_names_no_format_fills_in_plain_text(send):
    form = send("read", study=upload('name = "s"\njudgments = 20', "s.toml")).context["form"]
    assert (form.study.formats, form.study.judgments) == ({}, 20)


def test_a_budget_and_documents_are_launched(send):
    send("launch", name="budget", judgments=40)
    assert 'class="neighbours' in send("preview", document="talk").text
    send("launch", name="documents", document="talk", sample=4)
    documents, spread = Batch.objects.all()
    assert (spread.slots, spread.raters, spread.budget) == (40, 1, 40)
    assert (documents.document, documents.item_count) == ("talk", 16)


def test_a_ranking_takes_its_size_and_can_ask_for_the_best_and_the_worst(send):
    send("launch", questionnaire="ranking", ranked=3, best_worst="on")
    question = Batch.objects.get().questionnaire.question("ranking")
    assert (question.outputs, question.best_worst) == (3, True)


@pytest.mark.parametrize("keys", [{"judgments": 50}, {"judgments": 400}, {"total_pay": 30}])
def test_a_budget_on_a_large_corpus_is_estimated_from_a_share_of_it(db, keys, monkeypatch):
    corpus, study = answers(200), StudyFile(name="b", items_a_person=20, **keys)
    whole = launch_estimate.trial(study, corpus).draft.batch
    monkeypatch.setattr(launch_estimate, "WHOLE", 0)
    monkeypatch.setattr(launch_estimate, "PART", 100)
    part = launch_estimate.trial(study, corpus).draft.batch
    assert part.slots == pytest.approx(whole.slots, rel=0.15)
    costs = [float(budget(batch, Recruitment()).total) for batch in (part, whole)]
    assert costs[0] == pytest.approx(costs[1], rel=0.15)


def test_in_a_browser_the_fields_follow_each_choice(corpus, admin_client, live_server, browser):
    page = browser.new_page()
    cookies = admin_client.cookies.items()
    page.context.add_cookies(
        [{"name": k, "value": c.value, "url": live_server.url} for k, c in cookies]
    )
    page.goto(f"{live_server.url}/admin/batches/launch/{corpus.pk}/")
    page.set_default_timeout(60_000)
    expect(page.get_by_label("Baseline")).to_be_hidden()
    page.locator("[name=questionnaire][value=preference]").check()
    page.get_by_label("Baseline").select_option("a")
    page.locator("[name=questionnaire][value=direct-assessment]").check()
    page.locator("[data-part=baseline] .error").wait_for()
    page.get_by_label("Baseline").select_option("")
    page.get_by_label("Baseline").wait_for(state="hidden")
    page.get_by_role("button", name="Launch").click()
    page.get_by_text("The batch is open.").wait_for()
