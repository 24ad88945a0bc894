from decimal import Decimal

import pytest
from django.core.management import call_command
from django.db import connection
from django.db.models import ProtectedError
from django.test.utils import CaptureQueriesContext
from django.utils.html import escape

from evalsite.corpora.files import read_outputs
from evalsite.corpora.models import Output
from evalsite.corpora.outputs import output_records
from evalsite.dashboard.launch_form import KEYS, TOP_KEYS, LaunchForm
from evalsite.protocol.library import builtins
from evalsite.recruiting.study_files import Launched
from evalsite.studies.models import Batch, CustomQuestionnaire, Item
from evalsite.studies.questionnaires import find_questionnaire
from evalsite.studies.records import item_rows
from tests.support.batches import (
    arrive,
    finish,
    import_records,
    launch_file,
    make_batch,
    rate,
    records,
)
from tests.support.uploads import stored_files, upload


@pytest.fixture
def corpus(db):
    return import_records(name="news", records=records(10))


@pytest.fixture
def send(admin_client, corpus):
    """Press one of the launch form's buttons, with its defaults and these changes."""
    url = f"/admin/batches/launch/{corpus.pk}/"
    defaults = {f.name: f.value() for f in admin_client.get(url).context["form"]}

    def press(button, **changes):
        data = {**defaults, **changes, button: ""}
        return admin_client.post(url, {k: v for k, v in data.items() if v is not None})

    return press


def test_the_form_costs_and_previews_a_batch_without_launching_it(send):
    estimate = send("estimate", items_a_person=12, gold_every=0, practice=False).context["estimate"]
    # Three people for each of four packets of 10 items.
    # 2 minutes and 10 × 20 seconds each, rounded up, at £9 an hour.
    budget = estimate["budget"]
    assert (budget.people, budget.minutes, budget.total) == (12, 6, Decimal("10.80"))
    assert estimate["power"]["difference"] > 0
    assert "of pair" in send("preview").text
    assert not Batch.objects.exists()


def test_launching_freezes_the_texts(send, corpus):
    send("launch", sample=4, systems=["alpha"], raters=2)
    batch = Batch.objects.get()
    before = list(item_rows(batch))
    assert (len(before), batch.slots, batch.systems) == (8, 16, ["alpha"])
    Output.objects.update(text="Changed.")
    corpus.delete()
    assert list(item_rows(batch)) == before


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"way": "prolific", "hourly_pay": 5}, "at least £6"),
        ({"way": "platform"}, "documentation names it"),
        ({"return_url": "javascript:alert(1)"}, "valid URL"),
        ({"language": "Arabic please"}, "not a language tag"),
        ({"words": "next = Weiter"}, "line 1"),
        ({"words": 'nxt = "Weiter"'}, "the key “nxt”"),
        ({"words": 'next = "{place}"'}, "cannot hold {place}"),
        ({"gold_every": 1}, "every page would be gold"),
        ({"show": ["sentence1"]}, "sentence1 is a view"),
        ({"baseline": "alpha"}, "side by side"),
        ({"questionnaire": "preference", "systems": ["alpha"]}, "outputs of 2 to"),
        ({"oracle": ["alpha"]}, "at least two systems"),
        ({"name": "study"}, "already a batch named"),
    ],
)
def test_a_batch_that_cannot_work_is_not_launched(send, changes, message):
    make_batch(name="study")
    assert message in send("launch", **changes).text
    assert Batch.objects.count() == 1


def test_a_double_tap_launches_copies_and_invites_once(send, admin_client):
    assert send("launch")["Location"] == send("launch")["Location"]
    assert "already a batch" in send("launch", raters=2).text
    batch = Batch.objects.get()
    for action, data in {"copy": {"name": "again"}, "invite": {"labels": "Ann\nAnn"}}.items():
        for _ in range(2):
            assert (
                admin_client.post(f"/admin/batches/{batch.pk}/{action}/", data).status_code == 302
            )
    assert (Batch.objects.count(), batch.invitations.count()) == (2, 1)


def test_closing_asks_first_and_says_whom_it_stops(admin_client):
    rate(arrive(batch := make_batch()))
    address = f"/admin/batches/{batch.pk}/state/"
    assert "1 person has not finished" in admin_client.post(address, {"state": "closed"}).text
    assert Batch.objects.get().state == "open"
    admin_client.post(address, {"state": "closed", "sure": ""})
    assert Batch.objects.get().state == "closed"


def test_a_batch_in_another_language_has_its_words_and_no_english_items(send, client):
    send("launch", language="AR", words='start = "<ابدأ>"\nnext = "Next"')
    batch = Batch.objects.get()
    assert (batch.language, batch.words) == ("ar", {"start": "<ابدأ>"})
    assert not any([*batch.checks.values(), batch.questionnaire.examples])
    page = client.post(batch.recruitment.link, {"consent": "yes"}, follow=True).text
    assert '<html lang="ar" dir="rtl">' in page
    assert "&lt;ابدأ&gt;" in page


def test_the_command_takes_a_language_words_and_consent(db, tmp_path, capsys):
    files = {
        "outputs.csv": "id,system,output,sentence\n1,a,市长来了。,市长周一来了。",
        "words.toml": '\ufeffnext = "下一题"\r\n',
        "consent.txt": "自愿参加。\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    outputs, words, consent = (tmp_path / name for name in files)
    call_command("launch", outputs, name="forgot")
    assert "do not look English" in capsys.readouterr().err
    call_command("launch", outputs, name="zh", language="zh", words=words, consent=consent)
    batch = Batch.objects.get(name="zh")
    assert (batch.words, batch.consent) == ({"next": "下一题"}, "自愿参加。")
    assert not Item.objects.exclude(kind="real").exists()


STYLE = """title = "Style"
questions.natural = { text = "How natural?", answers = ["Stilted", "Passable", "Natural"] }
questions.tone = { text = "How warm?", kind = "slider" }
"""


def write_questionnaire(client, definition=STYLE, address="add", **more):
    data = {"name": "style", "definition": definition, **more}
    return client.post(f"/admin/studies/customquestionnaire/{address}/", data)


def test_a_researchers_own_questionnaire_is_asked_as_it_stood_at_launch(admin_client, send):
    write_questionnaire(admin_client)
    send("launch", questionnaire="style")
    CustomQuestionnaire.objects.get().delete()
    person = arrive(batch := Batch.objects.get())
    assert "Passable" in admin_client.get(person.link).text
    assert "How natural?" in admin_client.get(batch.get_absolute_url()).text
    admin_client.post(person.link, {"step": person.step, "natural": "Passable", "tone": "7"})
    assert person.judgments.get().answers == {"natural": "Passable", "tone": "7"}


@pytest.mark.parametrize(
    ("definition", "message"),
    [
        ("title = 'Style'", "questions: it is missing"),
        ("questions = {}", "questions: there must be at least one"),
        (STYLE.replace("natural", "System"), "cannot be called"),
        (STYLE.replace("natural", "step"), "questions.step: a form or a file needs this name"),
        (STYLE.replace('text = "How warm?", ', ""), "questions.tone.text: it is missing"),
        (STYLE.replace("tone", "natural_confidence"), "the results need this name for a column"),
        ("title = Style", "is not TOML"),
    ],
)
def test_a_questionnaire_that_could_not_be_asked_is_refused(admin_client, definition, message):
    for more in ({}, {"preview": ""}):
        assert message in write_questionnaire(admin_client, definition, **more).text
    assert not CustomQuestionnaire.objects.exists()


def test_two_questions_can_swap_their_names(admin_client):
    write_questionnaire(admin_client)
    swapped = STYLE.replace(".natural", ".x").replace(".tone", ".natural").replace(".x", ".tone")
    write_questionnaire(admin_client, swapped, f"{CustomQuestionnaire.objects.get().pk}/change")
    assert find_questionnaire("style").question("natural").kind == "slider"


@pytest.mark.parametrize("name", builtins())
def test_the_editor_starts_from_any_built_in_and_changes_nothing_of_it(admin_client, name):
    page = admin_client.get(f"/admin/studies/customquestionnaire/add/?based_on={name}")
    write_questionnaire(admin_client, text := page.context["form"]["definition"].value())
    for question in builtins()[name].questions:
        options = getattr(question, "labels", question.buttons)
        assert all(option.label in text and option.hint in text for option in options)
        assert all(anchor in text for anchor in getattr(question, "anchors", ()))
    own = builtins()[name].changed(name="style", based_on=name, description="")
    assert find_questionnaire("style") == own


@pytest.mark.parametrize("name", ["direct-assessment", "style"])
def test_the_form_and_the_command_choose_the_columns_to_show(name, admin_client, tmp_path):
    write_questionnaire(admin_client)
    (file := tmp_path / "outputs.csv").write_text("article,topic,reference,output\nA.,B.,C.,D.")
    call_command(
        "launch", file, "--name=flags", "--show=article", "--show=Reference", questionnaire=name
    )
    corpus = import_records(name="c", records=read_outputs(file))
    url = f"/admin/batches/launch/{corpus.pk}/"
    data = {
        f.name: f.value() for f in admin_client.get(url).context["form"] if f.value() is not None
    }
    admin_client.post(
        url, data | {"questionnaire": name, "show": ["article", "reference"], "launch": ""}
    )
    assert [(b.questionnaire.name, b.questionnaire.shown) for b in Batch.objects.all()] == [
        (name, ("article", "reference"))
    ] * 2


def test_a_batchs_wording_can_be_read_as_annotators_read_it(admin_client):
    address = f"/admin/batches/{(batch := make_batch()).pk}/wording/"
    assert address in admin_client.get(batch.get_absolute_url()).text
    page = admin_client.get(address).text
    for words in ("is voluntary", "a new footbridge", "It adds or changes something", "Text 0 1."):
        assert words in page


def test_a_preview_shows_the_practice_and_gold_items_with_their_answers(send, admin_client):
    before = send("preview", practice="on", gold_every=2).text
    send("launch", practice="on", gold_every=2)
    batch = Batch.objects.get()
    for page in (before, admin_client.get(f"/admin/batches/{batch.pk}/wording/").text):
        assert page.count("A practice item, with its right answers") == 3
        assert "“Will” claims more than “may”." in page
        assert escape(batch.items.filter(kind="gold").earliest("number").outputs[0]) in page


GOLD = "sentence,output,new_information,use\nA b.,A.,no,\nC.,C d.,yes,\nE.,E.,no,practice"


def resend(send, response, button, **changes):
    """As a browser does, with no file."""
    shown = {field.name: field.value() for field in response.context["form"]}
    return send(button, **shown | {"checks": None} | stored_files(response.text) | changes)


def test_a_chosen_gold_file_is_kept_through_an_error_and_its_items_are_counted(send):
    refused = send("launch", checks=upload(GOLD), gold_every=1)
    assert "Read 3 items from file.csv: 2 for gold, 1 for practice." in refused.text
    assert "Read 3" not in resend(send, refused, "estimate", checks_stored=[]).text
    resend(send, refused, "launch", gold_every=4, gold_misses=2)
    assert Batch.objects.get().checks == {"gold": 2, "practice": 1, "qualification": 0}


def test_the_form_downloads_a_study_file_that_fills_it_in_again(send, admin_client, tmp_path):
    write_questionnaire(admin_client, "based_on = 'intersection'\ntitle = 'Mine'")
    changes = {"questionnaire": "style", "way": "prolific", "hourly_pay": "9.50", "sample": 4}
    changes |= {
        "oracle": ["alpha", "beta"],
        "gold_every": 3,
        "gold_misses": 2,
        "words": 'next = "On"',
        "pilot": "on",
    }
    file = send("download", checks=upload(GOLD), **changes).content
    CustomQuestionnaire.objects.get().delete()
    resend(send, send("read", study=upload(file, "study.toml")), "launch")
    batch = Batch.objects.get()
    assert batch.study_file.encode() == file
    assert (batch.questionnaire.title, batch.source_count, batch.checks["gold"]) == ("Mine", 4, 2)
    assert (batch.recruitment.hourly_pay, batch.plan["oracle"]) == (9.5, ["alpha", "beta"])
    (tmp_path / "study.toml").write_bytes(file)
    assert launch_file(tmp_path / "study.toml") == Launched(batch, new=False)


def test_an_uploaded_study_file_needs_the_files_that_it_names(send):
    study = 'name = "s"\nconsent = "texts/consent.md"'
    assert "choose texts/consent.md too" in send("read", study=upload(study, "s.toml")).text
    both = [upload(study, "s.toml"), upload("Be *sure*.", "consent.md")]
    assert send("read", study=both).context["form"]["consent"].value() == "Be *sure*."


def test_a_study_file_has_a_key_for_every_field_of_the_form():
    keys = {
        *TOP_KEYS,
        *(key for table in KEYS.values() for key in table),
        "questionnaire",
        "checks",
    }
    # The pilot only informs the estimate, and the others make the key `questionnaire`.
    others = {"earlier_pilot", "own_questionnaire", "ranked", "best_worst"}
    assert set(LaunchForm.base_fields) == keys | others


def test_a_copy_has_the_same_items_and_a_life_of_its_own(admin_client):
    batch = make_batch()
    finish(arrive(batch))
    admin_client.post(f"/admin/batches/{batch.pk}/copy/", {"name": "again"})
    copy = Batch.objects.get(name="again")
    assert list(item_rows(copy)) == list(item_rows(batch))
    assert copy.recruitment.link != batch.recruitment.link
    assert [finish(arrive(copy)).rated for _ in range(7)] == [4] * 6 + [0]
    assert batch.judgments.count() == 4


def test_a_batch_with_judgments_cannot_be_deleted(admin_client):
    batch = make_batch()
    person = rate(arrive(batch))
    for row in (batch, person, person.judgments.get().item):
        with pytest.raises(ProtectedError):
            row.delete()
    admin_client.post(f"/admin/studies/batch/{batch.pk}/delete/", {"post": "yes"})
    data = {"action": "delete_selected", "_selected_action": batch.pk, "post": "yes"}
    admin_client.post("/admin/studies/batch/", data)
    assert batch.judgments.count() == 1


@pytest.mark.parametrize(
    "page",
    ["", "studies/batch/", "studies/batch/{}/change/", "studies/annotator/", "studies/judgment/"],
)
def test_a_page_takes_as_many_queries_for_three_rows_as_for_one(admin_client, page):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            assert admin_client.get("/admin/" + page.format(batch.pk)).status_code == 200
        return len(captured)

    rate(arrive(batch := make_batch()))
    queries()  # The first request also fills Django's caches.
    for_one = queries()
    for name in "ab":
        rate(arrive(batch)), rate(arrive(make_batch(name=name)))
    assert queries() == for_one


def test_a_column_that_differs_between_systems_is_exported_with_each_ones_value(db):
    first = "id,system,output,sentence,bleu,seconds\n1,a,A.,A b.,0.9,5\n1,b,B.,A b.,0.1,5"
    for text in (first, "id,system,output,size\n1,c,C.,7B"):
        corpus = import_records(name="c", records=read_outputs(upload(text)))
    rows = item_rows(make_batch(list(output_records(corpus))))
    found = {r["system"]: (r["bleu"], r["source_seconds"], r["size"]) for r in rows}
    assert found == {"a": ("0.9", "5", ""), "b": ("0.1", "5", ""), "c": ("", "5", "7B")}
