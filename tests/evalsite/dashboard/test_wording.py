import re

from django.urls import reverse
from django.utils.html import strip_tags

from tests.support.batches import arrive, finish, import_records, make_batch, records


def test_one_of_a_thing_is_singular_on_every_page_of_a_tiny_study(admin_client):
    corpus = import_records(name="c", records=(one := records(1, ["alpha"])))
    finish(arrive(batch := make_batch(one, raters=1)))
    for page in (
        reverse("admin:index"),
        corpus.get_absolute_url(),
        reverse("dashboard:launch", args=[corpus.pk]),
        batch.get_absolute_url(),
        reverse("results:batch", args=[batch.pk]),
    ):
        text = strip_tags(admin_client.get(page).text)
        assert not re.findall(r"(?<![\d,.])\b1 (?:people|[a-z]{3,}s)\b", text), page


def test_only_a_narrowed_list_offers_to_show_all(admin_client):
    make_batch()
    page = reverse("admin:studies_batch_changelist")
    assert "Show all" not in admin_client.get(page).text
    assert "Show all" in admin_client.get(page, {"q": "study"}).text


def test_an_empty_list_says_whether_a_search_emptied_it(admin_client):
    page = reverse("admin:studies_batch_changelist")
    assert "There are no batches yet." in admin_client.get(page).text
    make_batch()
    narrowed = admin_client.get(page, {"q": "absent"}).text
    assert "No batches match." in narrowed
    assert "Show all" in narrowed
