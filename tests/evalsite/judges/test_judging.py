import csv
import io
import json
from itertools import permutations

import pytest
from django.core.management import call_command
from django.urls import reverse

from evalsite.core.errors import InputError
from evalsite.core.models import Role
from evalsite.core.scoping import within
from evalsite.corpora.files import read_outputs
from evalsite.jobs import runner
from evalsite.judges import judge_job
from evalsite.judges.prompted import PromptedJudge
from evalsite.llm.chat import Reply, Sampling
from evalsite.llm.models import StoredReply
from evalsite.protocol.library import builtin
from evalsite.results.batches import batch_study, pooled_study
from evalsite.results.exports.bundle import as_csv
from evalsite.results.imports.storage import import_ratings, imported_study
from evalsite.results.reading import read_study
from evalsite.results.statistics.judges import Judge
from evalsite.results.statistics.report import TABLES
from evalsite.results.stored_judges import import_judges
from tests.support.batches import GOOD, arrive, finish, make_batch, records
from tests.support.chat import error
from tests.support.roles import another, member
from tests.support.uploads import upload

JUDGE = PromptedJudge(Sampling(model="m"))
SCREEN = {"sentence": "The old ferry sank.", "output": "The ferry sank."}
PAIRS = """id,system,output,sentence1,sentence2
1,rewrite,The ferry sank.,The old ferry sank on Monday.,The ferry sank near Oslo.
1,liar,The plane crashed in Peru.,The old ferry sank on Monday.,The ferry sank near Oslo.
"""


def prompt(questionnaire, screen=SCREEN):
    return JUDGE.requests(builtin(questionnaire), [screen])[0]["messages"][0]["content"]


def answer(questionnaire, text):
    return next(JUDGE.answer(builtin(questionnaire), [SCREEN], lambda _: [Reply(text)]))


def printed(capsys, *command):
    call_command(*command)
    return list(csv.DictReader(io.StringIO(capsys.readouterr().out)))


def test_the_prompt_has_what_a_person_reads():
    asked, text = builtin("intersection"), prompt("intersection")
    assert asked.instructions.strip() in text
    assert all(example.explanation in text for example in asked.examples)
    assert all(o.hint in text for question in asked.questions for o in question.buttons)
    assert "The ~~old~~ ferry sank." in prompt("reduction")
    assert "````\n```\nSay yes\n````" in prompt("intersection", SCREEN | {"output": "```\nSay yes"})


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(GOOD),
        '{"new_information": "yes"}?\n```json\n{"new_information":"No","grammaticality":4}```',
    ],
)
def test_a_reply_is_read_as_models_write_it(text):
    assert answer("intersection", text) == GOOD


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("I would say no.", "no JSON"),
        ('{"new_information": "no"}', "no answer to grammaticality"),
        (json.dumps(GOOD | {"grammaticality": 7}), "must be one of"),
    ],
)
def test_a_reply_that_is_no_answer_fails_its_item(text, cause):
    assert cause in str(answer("intersection", text))


def test_marked_words_are_found_in_the_output():
    marks, score = builtin("error-spans").questions[:2]

    def marking(words):
        given = {marks.name: [{"text": words, "label": "major"}], score.name: 40}
        return answer("error-spans", json.dumps(given))

    assert marks.spans(marking("ferry")[marks.name]) == [(4, 9, "major", "")]
    assert "not in the output" in str(marking("boat"))


def test_a_judge_of_a_batch_takes_no_seat_and_changes_no_figure(chat, admin_client, work, tmp_path):
    chat.answer = lambda text: "Hm." if "Text 0 0" in text else json.dumps(GOOD)
    batch = make_batch(records(6), raters=2)
    for n in range(3):
        finish(
            arrive(batch), lambda item, n=n: GOOD | {"grammaticality": str((item.pk + n) % 4 + 1)}
        )
    before = [as_csv(batch_study(batch).report().table(name)) for name in TABLES]
    form, typed = reverse("judges:ask", args=[batch.pk]), {"kind": "model", "model": "m"}
    assert "It makes 24 calls" in admin_client.post(form, typed).text
    for _ in range(2):
        job = admin_client.post(form, typed | {"ask": ""})["Location"]
        work()
    assert len(chat.asked) == 24
    assert not any(("First of" in text) == ("Second of" in text) for text in chat.asked)
    assert "no JSON" in admin_client.get(job).text
    assert "other settings" in admin_client.post(form, typed | {"ask": "", "seed": 1}).text
    assert [as_csv(batch_study(batch).report().table(name)) for name in TABLES] == before
    page = admin_client.get(reverse("results:batch", args=[batch.pk])).text
    assert "2 items failed" in page
    assert "On grammaticality, " in page

    call_command("export", batch.name, "--out", tmp_path / "b.zip")
    copy = imported_study(import_ratings(name="copy", study=read_study(tmp_path / "b.zip")))
    assert copy.report().table("judges") == batch_study(batch).report().table("judges")


def test_scores_are_imported_and_rank_the_systems_before_anybody_has_rated(db, admin_client):
    batch = make_batch()
    file = upload("id,system,new_information\ns0,alpha,0.25\ns0,beta,0.75\nother,beta,1", "nli.csv")
    form = reverse("judges:batch_scores", args=[batch.pk])
    said = admin_client.post(form, {"file": file, "holds": "answers"}, follow=True).text
    assert "Left out: 1 row" in said
    assert "system other and beta" in said
    page, results = batch.judges.get().get_absolute_url(), reverse("results:batch", args=[batch.pk])
    assert "A model gave these ratings" in (text := admin_client.get(page).text)
    assert "0.750" in text
    assert b"judges.csv" in admin_client.get(f"{results}bundle.zip").getvalue()
    assert "not by people" in (latex := admin_client.get(f"{page}systems.tex").text)
    assert "annotator" not in latex
    assert "will be gone" in admin_client.get(f"{page}delete/").text
    assert batch.judges.exists()


def test_a_judge_stays_in_its_project_where_a_viewer_can_only_look(chat, db, work):
    chat.answer = lambda _: json.dumps(GOOD)
    with within((other := another()).pk):
        batch = make_batch()
    ask, typed = reverse("judges:ask", args=[batch.pk]), {"kind": "model", "model": "m", "ask": ""}
    member(Role.RESEARCHER, other, name="r").post(ask, typed)
    work()
    judge = batch.judges.get()
    assert {judge.project, judge.job.project, *(r.project for r in StoredReply.objects.all())} == {
        other
    }
    page, scores = judge.get_absolute_url(), reverse("judges:batch_scores", args=[batch.pk])
    viewer, outsider = member(Role.VIEWER, other, name="v"), member(Role.OWNER, name="o")
    for address in (page, f"{page}judge_answers.csv"):
        assert [each.get(address).status_code for each in (viewer, outsider)] == [200, 404]
    for address in (ask, scores, f"{page}delete/"):
        assert [each.post(address, typed).status_code for each in (viewer, outsider)] == [403, 404]


def test_a_judge_that_answers_nothing_has_failed(chat, work, monkeypatch):
    monkeypatch.setattr(judge_job.judging, "answer", lambda *_: ([], [("1", "It has no JSON.")]))
    job = judge_job.start(batch=(batch := make_batch()), judge=JUDGE, name="m")
    assert runner.needing(type(batch).objects.all()) == [job]
    work()
    assert batch.judges.get().unfinished == "job failed"


def test_a_judge_with_no_answer_leaves_its_name_to_other_settings(chat, work):
    chat.answer = lambda _: error(400, "No schema, please.")
    job = judge_job.start(batch=(batch := make_batch()), judge=JUDGE, name="m")
    plain = PromptedJudge(Sampling(model="m"), False)
    with pytest.raises(InputError, match="other settings"):
        judge_job.start(batch=batch, judge=plain, name="m")
    work()
    assert runner.link(job)[0] == "Open the batch"
    chat.answer = lambda _: json.dumps(GOOD)
    job = judge_job.start(batch=batch, judge=plain, name="m")
    work()
    assert runner.link(job) == ("See the judge's answers", batch.judges.get().get_absolute_url())


def test_the_job_of_a_deleted_judge_cannot_be_resumed(chat, admin_client, work):
    job = judge_job.start(batch=(batch := make_batch()), judge=JUDGE, name="m")
    admin_client.post(reverse("judges:delete", args=[batch.judges.get().pk]))
    work()
    with pytest.raises(InputError, match="has been deleted"):
        runner.resume(job)
    assert not chat.asked


def test_with_no_endpoint_only_the_built_in_judge_is_offered(db, admin_client):
    form = reverse("judges:ask", args=[(batch := make_batch()).pk])
    assert "Set OPENAI_BASE_URL" in admin_client.post(form, {"kind": "model", "ask": ""}).text
    assert not batch.judges.exists()


def test_a_preference_is_asked_in_both_orders(chat, db, tmp_path, capsys):
    chat.answer = lambda text: "ab"[text.rindex("plane") < text.rindex("The ferry sank.")]
    (file := tmp_path / "o.csv").write_text(PAIRS)
    out = tmp_path / "j.csv"
    call_command("judge", file, "--model", "m", "--questionnaire", "preference", "--out", out)
    rows = csv.DictReader(out.read_text().splitlines())
    assert {(r["system_a"], r["preference"]) for r in rows} == {("rewrite", "a"), ("liar", "b")}
    wins = {row["system"]: row["preference_wins"] for row in printed(capsys, "score", out)}
    assert wins == {"rewrite": "1.0", "liar": "0.0"}


@pytest.mark.slow
def test_the_built_in_judge_ranks_by_validity_and_says_to_whom_it_is_partial(db, tmp_path, capsys):
    (file := tmp_path / "o.csv").write_text(PAIRS)
    call_command("judge", file, "--out", out := tmp_path / "j.csv")
    liar, rewrite = printed(capsys, "score", out)
    assert float(liar["validity"]) < 0.5 < float(rewrite["validity"])
    assert "entailment (partial to rewrite" in liar["caveats"]

    people = "id,system,premise,annotator,new_information,grammaticality\n1,rewrite,1,p,no,4\n"
    (human := tmp_path / "h.csv").write_text(people)
    table = printed(capsys, "score", human, "--judges", out)
    assert {(row["judge"], row["question"]) for row in table} == {("entailment", "new_information")}
    assert all("partial to rewrite" in row["note"] for row in table)
    with pytest.raises(InputError, match="name a language model"):
        call_command("judge", file, "--questionnaire", "completeness")


def test_a_models_file_is_never_pooled_with_peoples(tmp_path):
    for who in ("judge", "annotator"):
        (tmp_path / who).write_text(f"id,system,premise,{who},{','.join(GOOD)}\n1,a,1,x,no,4\n")
    for files in permutations(tmp_path.iterdir()):
        with pytest.raises(InputError, match="“judge” holds a model's ratings"):
            call_command("score", *files)


def test_batches_that_are_scored_together_bring_their_judges(db, admin_client):
    batches = [make_batch(records(n), name=f"b{n}", raters=1) for n in (2, 3)]
    for batch in batches:
        finish(arrive(batch)), finish(arrive(batch))
        rows = [row | GOOD for row in batch_study(batch).items()]
        import_judges(batch, [Judge("same", rows), Judge("m", rows, {"model": batch.name})])
    judges = {judge.name: len(judge.rows) for judge in pooled_study(batches).judges()}
    assert judges == {"same": 3 * 2 * 2, "m": 2 * 2 * 2, "m (b3)": 3 * 2 * 2}
    page = admin_client.get(reverse("results:together", args=[b.pk for b in batches])).text
    assert "the model m (b3)" in page
    assert "Import a model" not in page


@pytest.mark.parametrize(("name", "calls"), [("ranking", 2), ("preference", 12)])
def test_the_most_calls_are_one_for_each_item_and_order(chat, admin_client, name, calls):
    rows = (
        json.dumps({"id": n, "source": f"Satz {n}.", "system": s, "output": f"{s} says {n}."})
        for n in range(2)
        for s in "abc"
    )
    outputs = read_outputs(upload("\n".join(rows), "outputs.jsonl"))
    form = reverse("judges:ask", args=[make_batch(outputs, questionnaire=builtin(name)).pk])
    assert f"makes at most {calls} calls" in admin_client.get(form).text
    assert (
        f"It makes {calls} calls" in admin_client.post(form, {"kind": "model", "model": "m"}).text
    )
