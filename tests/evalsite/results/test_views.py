import csv
import io
import re
import zipfile
from codecs import BOM_UTF8
from dataclasses import asdict

import pytest
from django.contrib.auth.models import Permission, User
from django.db import connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from evalsite.core.errors import InputError
from evalsite.core.tables import csv_lines
from evalsite.protocol.plan import Plan
from evalsite.results.imports.storage import import_ratings
from evalsite.results.models import ImportedRatings, ImportedRows
from evalsite.results.reading import read_study
from tests.support.batches import arrive, finish, make_batch, records
from tests.support.rating_rows import crowd, read
from tests.support.uploads import upload

MAPPING = """
columns = {id = "HITId", annotator = "WorkerId", system = "model", output = "text"}
questions.q = {answers = [1, 2, 3]}
"""
RATINGS = "HITId,WorkerId,model,text,q\n1,SECRET1,<i>m,<script>x,1\n1,SECRET2,<i>m,<script>x,3\n"


def page(batch):
    return reverse("results:batch", args=[batch.pk])


def rows(response):
    return list(csv.DictReader(io.StringIO(response.getvalue().decode("utf-8-sig"))))


def send(client, ratings=RATINGS, mapping=MAPPING):
    files = {"file": upload(ratings, "turk.csv"), "mapping": mapping and upload(mapping, "m.toml")}
    return client.post(reverse("results:import"), files, follow=True)


def test_the_page_shows_the_figures_of_its_downloads_and_each_says_simulated(batch, admin_client):
    text = admin_client.get(page(batch)).text
    assert "No person gave these ratings" in text
    for row in rows(admin_client.get(f"{page(batch)}systems.csv")):
        assert f"<b>{float(row['validity']):.3f}</b>" in text
    files = set(re.findall(r'(?:href|action)="(\w+\.\w+)"', text))
    assert files >= {"judgments.xlsx", "systems.tex", "systems.pdf", "bundle.zip"}
    for file in files:
        response = admin_client.get(page(batch) + file)
        assert "-simulated-" in response["Content-Disposition"]
        assert response.getvalue()


def test_another_analysis_is_marked_on_the_page_and_in_its_downloads(batch, admin_client):
    query = "?seed=7&mean=arithmetic&excluded=1"
    text = admin_client.get(page(batch) + query).text
    assert "This departs from the plan" in text
    assert f'href="systems.csv{query.replace("&", "&amp;")}"' in text
    assert rows(admin_client.get(f"{page(batch)}systems.csv{query}"))[0]["caveats"] == (
        "simulated; departs from the plan: oracle none instead of alpha + beta; "
        "includes excluded judgments"
    )


@pytest.mark.parametrize("query", ["seed=-1", "seed=0&oracle=alpha", "seed=0&oracle=a&oracle=b"])
def test_an_impossible_analysis_gives_a_message_and_no_file(db, admin_client, query):
    response = admin_client.get(f"{page(make_batch())}systems.csv?{query}", follow=True)
    assert "cannot be made" in response.text


def test_undefined_agreement_is_explained_and_queries_do_not_grow(db, admin_client):
    counts = []
    for sources in (1, 3):
        batch = make_batch(records(sources), name=str(sources), raters=2)
        for _ in range(3):
            finish(arrive(batch))
        with CaptureQueriesContext(connection) as queries:
            text = admin_client.get(page(batch)).text
        counts.append(len(queries))
        assert "Everyone gave the same answer" in text
        assert "These are interim results" in text
    assert counts[0] == counts[1]


def test_recomputing_with_nothing_changed_is_no_departure(db, admin_client):
    batch = make_batch(plan=asdict(Plan(oracle=("beta", "alpha"))))
    query = "?mean=harmonic&oracle=alpha&oracle=beta&intervals=smoothed&seed=0"
    assert "departs" not in admin_client.get(page(batch) + query).text


def test_a_changed_analysis_of_imported_ratings_is_marked_and_stays_so_in_a_bundle(admin_client):
    send(admin_client)
    url = ImportedRatings.objects.get().get_absolute_url()
    assert "departs" not in admin_client.get(f"{url}?seed=0").text
    assert "This departs from the default analysis" in admin_client.get(f"{url}?seed=3").text
    bundle = admin_client.get(f"{url}bundle.zip?seed=3").getvalue()
    assert read_study(upload(bundle, "b.zip")).report().caveats == [
        "departs from the default analysis: seed 3 instead of 0"
    ]


def test_an_uploaded_bundle_is_checked_and_keeps_its_pseudonyms(batch, admin_client):
    batch.annotators.update(number=F("number") + 100)
    bundle = admin_client.get(f"{page(batch)}bundle.zip").getvalue()
    with (
        zipfile.ZipFile(io.BytesIO(bundle)) as old,
        zipfile.ZipFile(changed := io.BytesIO(), "w") as new,
    ):
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b",no,", b",yes,", name == "judgments.csv"))
    with pytest.raises(InputError, match=r"do not give what it stores in tables/"):
        import_ratings(name="changed", study=read_study(upload(changed.getvalue(), "b.zip")))

    admin_client.post(reverse("results:import"), {"file": upload(bundle, "b.zip")})
    url = ImportedRatings.objects.get().get_absolute_url()
    for table in ("annotators.csv", "systems.csv"):
        assert rows(admin_client.get(url + table)) == rows(admin_client.get(page(batch) + table))


def test_a_downloaded_csv_tells_excel_that_it_is_utf_8(db, admin_client):
    assert admin_client.get(f"{page(make_batch())}systems.csv").getvalue().startswith(BOM_UTF8)


def test_staff_need_the_right_to_see_judgments(db, client):
    url = page(make_batch())
    assert client.get(url).status_code == 302
    user = User.objects.create_user("staff", is_staff=True)
    user.user_permissions.add(Permission.objects.get(codename="view_batch"))
    client.force_login(user)
    for each in (url, f"{url}judgments.csv", reverse("results:import")):
        assert client.get(each).status_code == 403


def test_imported_ratings_get_the_page_without_their_platform_ids(admin_client):
    text = send(admin_client).text
    assert "Results of turk" in text
    assert "&lt;script&gt;x" in text
    assert "<script>x" not in text
    assert "<i>m" not in text
    assert "SECRET" not in str([*ImportedRatings.objects.values(), *ImportedRows.objects.values()])
    url = ImportedRatings.objects.get().get_absolute_url()
    assert [r["annotator"] for r in rows(admin_client.get(f"{url}judgments.csv"))] == [
        "A001",
        "A002",
    ]
    assert url in admin_client.get(reverse("admin:results_importedratings_changelist")).text
    assert "already ratings named" in send(admin_client).text


def test_pseudonyms_change_no_figure(admin_client):
    judgments = crowd(0, sources=10, bias=0.5)
    text = "".join(csv_lines(list(judgments[0]), judgments))
    response = send(admin_client, text, mapping="")
    assert response.context["report"].table("systems") == read(text).report().table("systems")


def test_a_bad_file_names_its_row_and_stores_nothing(admin_client):
    assert "turk.csv, row 4: q is “9”" in send(admin_client, RATINGS + "2,W,m,t,9\n").text
    assert not ImportedRatings.objects.exists()


def test_a_disputed_reduction_is_shown_with_its_deletion_struck_out(admin_client):
    mapping = """
        questionnaire = "reduction"
        questions.quality = {}
        [columns]
        id = "id"
        annotator = "who"
        premise_text = "long"
        output = "short"
        words_removed = "cut"
    """
    lines = (f"1,{who},The old barn fell.,The barn fell.,1,{n}\n" for who, n in ("p1", "q3"))
    text = send(admin_client, "id,who,long,short,cut,quality\n" + "".join(lines), mapping).text
    assert "The<del> old</del> barn fell." in text
    assert "Mean rank" in text


def test_a_questionnaire_of_mere_choices_has_a_page_and_files_without_scores(admin_client):
    response = send(admin_client, mapping=MAPPING.replace("3]}", "3], ordered = false}"))
    assert "These questions give no score" in response.text
    assert "Weighted kappa" not in response.text
    url = ImportedRatings.objects.get().get_absolute_url()
    for file in ("systems.tex", "systems.svg", "distributions.svg", "bundle.zip"):
        assert admin_client.get(url + file).status_code == 200
    assert admin_client.get(f"{url}secrets.csv").status_code == 404
