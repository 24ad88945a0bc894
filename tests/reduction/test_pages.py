import io
import re
import zipfile
from html import unescape

import pytest
from django.template.loader import render_to_string
from django.urls import reverse

from evalsite.core import bulk
from evalsite.corpora.models import Corpus
from evalsite.jobs import runner
from reduction.models import Collection, Document, RuleSet
from reduction.rules import tree_literals
from tests.support.reduction_builders import news_csv
from tests.support.uploads import upload


def create(client, content):
    data = {"name": "<b>Town</b>", "uploads": [upload(content)]}
    return client.post(reverse("reduction:create"), data)


def learn(client, work):
    collection = Collection.objects.get()
    client.post(reverse("reduction:run", args=[collection.pk]), {"onward": "clusters"})
    work()
    return client.get(collection.get_absolute_url()).text


@pytest.fixture
def rule_set(admin_client, work):
    create(admin_client, news_csv())
    page = learn(admin_client, work)
    assert "<b>18</b>cases" in page
    assert "<b>Town" not in page
    return RuleSet.objects.get()


def test_rules_are_listed_with_support_precision_and_examples(admin_client, rule_set):
    page = admin_client.get(
        rule_set.get_absolute_url(), {"system": "rules", "order": "precision"}
    ).text
    assert re.search(r"<code>L\w = \S+ ∧ X\w = \S+ ∧ R\w = \S+</code>", page)
    assert re.search("a <del>(costly|bold|new)</del>", page)
    assert '<td class="number">18</td>' in page


def test_a_tried_sentence_shows_its_deletions_struck_through(admin_client, rule_set, work):
    sentence = "The local club approved a plan for the <i>museum</i> on Monday."
    sent = admin_client.post(reverse("reduction:try", args=[rule_set.pk]), {"sentence": sentence})
    assert "data-busy" in admin_client.get(sent.url).text
    work()
    page = admin_client.get(sent.url).text
    assert "on Monday</del>" in page.partition("From documents")[0]
    assert "<i>" not in page


def test_a_rule_set_can_be_downloaded_and_uploaded(admin_client, rule_set):
    archive = admin_client.get(reverse("reduction:prolog", args=[rule_set.pk])).content
    assert zipfile.ZipFile(io.BytesIO(archive)).read("reduction.f").count(b"\n") == 18
    content = admin_client.get(reverse("reduction:json", args=[rule_set.pk])).content
    admin_client.post(reverse("reduction:upload_rules"), {"name": "Copy", "file": upload(content)})
    assert RuleSet.objects.get(name="Copy").data == rule_set.data
    pages = [admin_client.get(row.get_absolute_url()).text for row in RuleSet.objects.all()]
    assert ["without cases" in page for page in pages] == [True, False]


def test_reducing_a_corpus_from_a_rule_sets_page_chooses_that_rule_set(admin_client):
    older, _ = (RuleSet.objects.create(name=name, data={"guarded": [1]}) for name in "ab")
    Corpus.objects.create(name="c", sentences=1)
    page = admin_client.get(reverse("reduction:reduce", args=[older.pk])).text
    form = admin_client.get(unescape(re.search(r'"([^"]*/generate/[^"]*)"', page)[1])).text
    assert re.findall(r'value="(\w+)"[^>]* (?:checked|selected)', form) == [
        "guarded",
        str(older.pk),
    ]


def test_the_key_explains_every_condition():
    key = render_to_string("reduction/key.html", {"system": "guarded"})
    for attribute in (*tree_literals._FLAGS, *tree_literals._VALUED):
        assert f"<code>{re.split('[.]| ≥', attribute)[0].replace('X2', 'X1')}</code>" in key


def test_a_name_keeps_its_small_letter_in_the_heading(admin_client):
    collection = Collection.objects.create(name="ferries")
    for page in ("change", "delete"):
        url = reverse(f"admin:reduction_collection_{page}", args=[collection.pk])
        assert "Ferries" not in admin_client.get(url).text


def test_deleting_a_collection_spares_its_rule_sets(admin_client, rule_set):
    url = reverse("admin:reduction_collection_delete", args=[rule_set.collection_id])
    admin_client.post(url, {"post": "yes"})
    assert RuleSet.objects.get().collection is None
    bulk.collect_garbage(60)
    assert not Document.objects.exists()
    assert admin_client.get(rule_set.get_absolute_url()).status_code == 200


def test_a_collection_with_too_few_cases_says_so(admin_client, work):
    create(admin_client, "text\nThe ferry left the port this morning.\n")
    assert "documents 1, distinct documents 1, clusters 1, paraphrases 0" in learn(
        admin_client, work
    )
    assert not runner.can_resume(Collection.objects.get().job)


def test_a_bad_file_makes_no_collection(admin_client):
    assert (
        "Say below what the columns hold" in create(admin_client, "headline\nFerry leaves\n").text
    )
    assert not Collection.objects.exists()
