"""Uploads whose columns the researcher picks."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.urls import reverse
from playwright.sync_api import expect

from evalsite.corpora.models import Corpus, Output
from evalsite.results.forms.picked_questions import A_WINS, B_WINS
from evalsite.results.imports.storage import imported_study
from evalsite.results.models import ImportedRatings
from reduction.models import Document
from tests.support.browsing import press
from tests.support.rating_rows import systems
from tests.support.uploads import stored_files, submit, upload

RATINGS = reverse("results:import")


def pick(client, url, text, holds, **fields):
    """Send the file, and then the form as it came back, but for these changes."""
    first = client.post(url, {"file": upload(text), **fields})
    assert "--" not in str(first.context["form"].non_field_errors())
    data = as_shown(first) | fields
    for column in first.context["picker"]["columns"]:
        given = holds.get(column["name"], "").split("=")
        for field, value in zip(column["fields"], given, strict=False):
            data[field.name] = value or data[field.name]
    return submit(client, url, data, follow=False)


def as_shown(response):
    """What a browser would send if nothing on the page were changed."""
    picker = response.context["picker"]
    fields = [*picker["settings"], *(f for column in picker["columns"] for f in column["fields"])]
    fields += (row["field"] for row in listed_answers(response).values())
    data = {field.name: field.value() or "" for field in fields}
    data["header_rows"] = picker["settings"][0].value()
    data["questionnaire"] = response.context["form"].data.get("questionnaire", "")
    return data | stored_files(response.text) | {"picked": picker["digest"]}


def listed_answers(response):
    groups = response.context["picker"].get("meanings", ())
    return {row["answer"]: row for group in groups for row in group["rows"]}


def give_meanings(client, response, meanings):
    assert not ImportedRatings.objects.exists()
    rows = listed_answers(response)
    typed = {rows[answer]["field"].name: meaning for answer, meaning in meanings.items()}
    return client.post(RATINGS, as_shown(response) | typed)


def scores():
    return systems(imported_study(ImportedRatings.objects.get()).report())


@pytest.mark.parametrize(
    ("text", "holds", "fields", "expected"),
    [
        ("item,rater,q\n1,a,4\n1,b,NA\n2,a,2", {"q": "answers_scale"}, {}, ("all", "q", 3)),
        ("item,rater,q\n1,a,71.5\n1,b,80", {"q": "answers_scale"}, {}, ("all", "q", 75.75)),
        (
            "item,rater,q\n1,a,4\n1,a,2",
            {"q": "answers_scale"},
            {"repeats": "last"},
            ("all", "q", 2),
        ),
        (
            "item,rater,aspect,r\n1,a,Meaning,5\n1,a,Style,2",
            {"aspect": "question", "r": "answers_scale"},
            {},
            ("all", "Style", 2),
        ),
        (
            "rater,q_1,q_2\na,4,2\nb,5,1",
            {"q_1": "answers_item", "q_2": "answers_item"},
            {},
            ("all", "q", 3),
        ),
        (
            "item,rater,ours,base,note\n1,a,4,2,fine",
            {"ours": "answers_system", "base": "answers_system"},
            {},
            ("base", "rating", 2),
        ),
        (
            'item,rater,by,q\n1,a,"x,y",4\n2,a,y,2',
            {"by": "systems", "q": "answers_scale"},
            {},
            ("y", "q", 3),
        ),
        (
            'ResponseId,item,Q1\nResponse ID,item,How?\n"{""ImportId"":1}",x,x\nR,1,4',
            {"Q1": "answers_scale"},
            {},
            ("all", "Q1", 4),
        ),
        (
            "a,1,4\nb,1,2",
            {"1": "annotator", "2": "id", "3": "answers_scale"},
            {"header_rows": 0},
            ("all", "3", 3),
        ),
        (
            "item,rater,rank,words_removed\n1,a,3,2",
            {"rank": "to_quality"},
            {"questionnaire": "reduction"},
            ("all", "mean_rank", 3),
        ),
    ],
)
def test_ratings_get_in_without_a_mapping(admin_client, text, holds, fields, expected):
    response = pick(admin_client, RATINGS, text, holds, **fields)
    assert response.status_code == 302, response.context["form"].errors
    system, measure, value = expected
    assert scores()[system][measure] == value


PAIRS = {"l": "system_a", "r": "system_b", "best": "answers_preference"}


@pytest.mark.parametrize(
    ("text", "holds", "meanings", "expected"),
    [
        (
            "item,WorkerId,AssignmentStatus,Answer.q.no,Answer.q.yes\n"
            "1,a,Approved,false,true\n1,b,Rejected,true,false",
            {"Answer.q.no": "answers_ticked", "Answer.q.yes": "answers_ticked"},
            {"no": "0", "yes": "1"},
            ("all", "q", 1),
        ),
        (
            "item,rater,q\n1,a,good\n2,a,unsure\n3,a,2",
            {"q": "answers_scale"},
            {"good": "5", "unsure": "-"},
            ("all", "q", 3.5),
        ),
        ("item,rater,l,r,best\n1,a,x,y,R", PAIRS, {"R": "b"}, ("y", "best_wins", 1)),
        *(
            (
                f"item,rater,l,r,best\n1,a,x,y,{b}\n2,a,x,y,{b}\n3,a,x,y,{b}\n4,a,x,y,{a}\n"
                f"5,a,x,y,{tie}",
                PAIRS,
                {},
                ("y", "best_wins", 0.75),
            )
            for a, tie, b in (("model_a", "tie", "model_b"), ("left", "About the same", "Right"))
        ),
        (
            "item,rater,l,r,best\n1,a,x,y,1.25",
            PAIRS | {"best": "answers_graded"},
            {A_WINS: "1", B_WINS: "2"},
            ("y", "best_wins", 0.25),
        ),
        (
            "item,rater,q\n1,a,tone;facts\n2,a,tone",
            {"q": "answers_multiple"},
            {},
            ("all", "q_facts", 0.5),
        ),
    ],
)
def test_each_answer_is_shown_beside_its_meaning_before_anything_is_stored(
    admin_client, text, holds, meanings, expected
):
    response = give_meanings(admin_client, pick(admin_client, RATINGS, text, holds), meanings)
    assert response.status_code == 302, response.context["form"].errors
    system, measure, value = expected
    assert scores()[system][measure] == value


def test_words_get_no_order_but_the_one_that_the_researcher_gives(admin_client):
    text = (
        "item,model,rater,q\n1,x,a,Excellent\n2,x,a,Good\n3,x,a,Excellent\n"
        "1,y,a,Poor\n2,y,a,Fair\n3,y,a,Poor"
    )
    asked = pick(admin_client, RATINGS, text, {"q": "answers_scale"})
    assert {row["field"].value() for row in listed_answers(asked).values()} == {""}
    asked = give_meanings(admin_client, asked, {"Poor": "1", "Fair": "2", "Good": "3"})
    give_meanings(admin_client, asked, {"Excellent": "4"})
    assert {name: row["q"] for name, row in scores().items()} == pytest.approx(
        {"x": 11 / 3, "y": 4 / 3}
    )


def test_a_winners_name_is_not_taken_for_a_side(admin_client):
    text = "item,rater,l,r,best\n1,a,x,y,x\n2,a,y,x,x\n3,a,y,x,x\n4,a,x,y,y\n5,a,y,x,tie"
    give_meanings(admin_client, pick(admin_client, RATINGS, text, PAIRS), {})
    assert scores()["x"]["best_wins"] == 0.75


def test_several_files_can_each_be_one_persons(admin_client):
    files = [upload(f"item,q\n1,{n}\n2,{n + 1}", f"{who}.csv") for n, who in ((1, "a"), (4, "b"))]
    asked = admin_client.post(RATINGS, {"file": files})
    admin_client.post(RATINGS, as_shown(asked) | {"holds_1": "answers_scale", "by_file": "on"})
    report = imported_study(ImportedRatings.objects.get()).report()
    assert (systems(report)["all"]["q"], report.basis.counts["annotators"]) == (3, 2)


@pytest.mark.parametrize(
    ("holds", "message"),
    [
        ({}, "at least one column that holds answers"),
        ({"q": "answers_scale"}, "row 3: “a” judged .* Choose under the table"),
        ({"q": "answers_scale=1|2"}, "row 2: q is “4”"),
        ({"q": "answers_scale", "rater": "output"}, "Choose a column for “Who rated”"),
        ({"q": "answers_ranking"}, "“The system on side A”: a ranking needs it"),
    ],
)
def test_a_wrong_choice_is_named_and_the_choices_stay(admin_client, holds, message):
    response = pick(admin_client, RATINGS, "item,rater,q\n1,a,4\n1,a,2", holds)
    assert re.search(message, response.context["form"].non_field_errors()[0])
    chosen = response.context["picker"]["columns"][2]["fields"][0].value()
    assert chosen == holds.get("q", "").partition("=")[0]
    assert not ImportedRatings.objects.exists()


def test_choices_for_one_file_do_not_count_for_another(admin_client):
    url, data = "/admin/corpora/upload/", {"sentences": 1, "holds_0": "sentence"}
    asked = admin_client.post(url, data | {"file": upload("a,b\nx,y")})
    assert "Say below what the columns hold." in asked.text
    picker = asked.context["picker"]
    admin_client.post(url, data | {"file": upload("b,a\ny,x"), "picked": picker["digest"]})
    assert not Corpus.objects.exists()


def test_outputs_get_in_under_other_names(admin_client):
    text = "id,model,premise,text\n1,x,It rained hard.,It rained.\n1,y,It rained hard.,Rain."
    holds = {"model": "system", "premise": "sentence", "text": "output"}
    pick(admin_client, reverse("corpora:import"), text, holds, name="news")
    assert dict(Output.objects.values_list("run__name", "text")) == {
        "x": "It rained.",
        "y": "Rain.",
    }


def test_news_gets_in_under_other_names(admin_client):
    def send(**fields):
        texts = ("text\nRain.", "head,body\nA,Snow.", "body,head\nHail.,B")
        data = {"name": "News", "uploads": list(map(upload, texts)), **fields}
        return admin_client.post(reverse("reduction:create"), data)

    send(picked=send().context["picker"]["digest"], holds_0="title", holds_1="text")
    found = dict(Document.objects.values_list("text", "title"))
    assert found == {"Rain.": "", "Snow.": "A", "Hail.": "B"}


def test_the_browser_keeps_the_file_while_its_columns_are_picked(
    browser, live_server, admin_client
):
    page = browser.new_page(base_url=live_server.url)
    cookies = [
        {"name": n, "value": c.value, "url": live_server.url}
        for n, c in admin_client.cookies.items()
    ]
    page.context.add_cookies(cookies)
    page.goto("/admin/corpora/upload/")
    file = {"name": "sts.tsv", "mimeType": "text/plain", "buffer": b"<b>A.\tB.\nC.\tD.\n"}
    page.get_by_label("File", exact=True).set_input_files(file)
    page.get_by_role("button", name="Upload").click()
    page.get_by_label("Rows of headers").select_option("0")
    page.get_by_label("What 1 holds").select_option("sentence1")
    page.get_by_label("What 2 holds").select_option("sentence2")
    expect(page.locator(".picker")).to_contain_text("<b>A.")
    assert not Axe().run(page, context=".picker").violations_count
    press(page, "Upload")
    expect(page.get_by_text("Stored 2 sources.")).to_be_visible()
