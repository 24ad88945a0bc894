import pytest
from django.core.management import call_command
from django.urls import reverse

from evalsite.core.errors import InputError
from evalsite.corpora import files, storage
from evalsite.corpora.models import Corpus, Output
from evalsite.corpora.outputs import output_rows
from generation.forms import GenerateForm
from generation.systems import Generated
from tests.support.uploads import submit, upload

PAIRS = "id,sentence1,sentence2\n"
OUTPUTS = "id,system,premise,output,sentence1,sentence2\n"


def test_rows_without_ids_are_numbered_and_other_columns_come_along():
    sources = files.read_sources(upload("sentence1,sentence2,Topic,system\na,b,x,p\nc,d,y,q"), 2)
    assert [source.key for source in sources] == ["1", "2"]
    assert sources[1].extra == {"Topic": "y", "source_system": "q"}


def test_outputs_without_ids_share_the_number_of_their_source():
    text = "system,output,sentence\nx,A.,A b.\ny,B.,A b.\nx,C.,C d."
    assert [record.source.key for record in files.read_outputs(upload(text))] == ["1", "1", "2"]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("1,a,b\n2,c,", "row 3: sentence2 is empty"),
        ("1,a,b\n1,c,d", "row 3: the id “1” is already used in row 2"),
        ("2,a,b\n,c,d", "row 3: it has no id, and another row uses its number"),
        ("1,a," + "b " * 201, "row 2: sentence2: .*201 tokens"),
    ],
)
def test_bad_pairs_are_refused_by_row(rows, message):
    with pytest.raises(InputError, match=message):
        files.read_sources(upload(PAIRS + rows), 2)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("1,x,3,o,a,b", "row 2: premise is 3"),
        ("1,x,first,o,a,b", "row 2: premise must be a whole number"),
        ("1,,,o,a,b", "row 2: system needs a name"),
        ("1,x,,o,a,b\n1,x,2.0,p,a,b", "row 3: row 2 already has this system's output"),
        ("1,x,,o,a,b\n1,y,,o,a,c", "row 3: the id “1” has other sentences"),
    ],
)
def test_bad_outputs_are_refused_by_row(rows, message):
    with pytest.raises(InputError, match=message):
        files.read_outputs(upload(OUTPUTS + rows))


def test_na_is_no_number_but_may_be_a_text():
    [record] = files.read_outputs(upload("premise,words_removed,output\nNA,NaN,NA"))
    assert record.generated == Generated("NA")


def bring(text):
    options = files.OutputOptions()
    return storage.import_files(name="news", paths=[upload(text)], options=options).corpus


def test_imports_make_a_corpus_add_to_it_by_id_and_can_be_repeated(db):
    bring(f"{OUTPUTS}007,x,,One.,a,b")
    bring("id,system,output\n007,y,Two.")
    corpus = bring("id,system,output\n007,y,Two.")
    rows = [(row["id"], row["system"], row["output"]) for row in output_rows(corpus)]
    assert rows == [("007", "x", "One."), ("007", "y", "Two.")]


def test_an_import_says_what_it_added(admin_client):
    def said(rows):
        data = {"name": "news", "file": upload(f"id,output\n{rows}")}
        return submit(admin_client, reverse("corpora:import"), data).text

    storage.create_corpus(name="news", sources=files.read_sources(upload("sentence\nA.\nB."), 1))
    assert "Imported 1 output into the corpus “news”." in said("1,a")
    assert "1 output into the corpus “news”, which already had the other 1." in said("1,a\n2,b")
    assert "already has every one of these outputs" in said("1,a\n2,b")


@pytest.mark.parametrize(
    ("corpus", "outputs", "key"),
    [
        (f"{OUTPUTS}p,x,,o,a,b\nq,x,,o,c,d", "sentence1,sentence2,output\nc,d,New.", "q"),
        (f"{OUTPUTS}1,x,,o,a,b\n2,x,,o,c,d", "sentence_A,sentence_B,output\nc,d,New.", "2"),
        (f"{OUTPUTS}1,x,,o,a,b\n2,x,,o,c,d", "premise,hypothesis,output\nc,d,New.", "2"),
        (f"{OUTPUTS}1,x,,o,a,b\n2,x,,o,a,b", "sentence1,sentence2,output\na,b,\na,b,New.", "2"),
        ("id,system,source,output\n1,x,s,o\n2,x,t  u,o", "source,output\nt u,New.", "2"),
        ("id,system,sentence,output\n1,x,s,o\n2,x,t,o", "source,output\nt,New.", "2"),
        ("system,output\nx,o\nx,p", "output\nOld.\nNew.", "2"),
    ],
)
def test_an_output_without_an_id_finds_its_source(db, corpus, outputs, key):
    bring(corpus)
    bring(outputs)
    assert Output.objects.get(text="New.").source.key == key


@pytest.mark.parametrize(
    ("outputs", "message"),
    [
        ("sentence1,sentence2,output\nc,d,o", "has no source with this row's sentences"),
        ("sentence1,sentence2,output\na,b,o", "under the ids “p” and “q”"),
        ("output\no", "has 1 output, and the corpus “news” has 2 sources"),
    ],
)
def test_a_refusal_names_no_id_that_the_file_lacks(db, outputs, message):
    bring(f"{OUTPUTS}p,x,,o,a,b\nq,x,,o,a,b")
    with pytest.raises(InputError, match=message):
        bring(outputs)


def test_only_clear_names_make_a_pair_in_a_file_of_outputs():
    [record] = files.read_outputs(upload("text1,text2,output\na,b,c"))
    assert record.source.extra == {"text1": "a", "text2": "b"}
    [record] = files.read_outputs(upload("premise,hypothesis\n2,b"), {"output": "hypothesis"})
    assert (record.generated.premise, record.generated.text) == (2, "b")


def test_naming_the_sentence_says_that_the_file_has_no_pairs(transactional_db, tmp_path):
    (path := tmp_path / "texts.csv").write_text("n,text\n1,It rained.")
    call_command("upload", path, "--column", "sentence=text")
    assert Corpus.objects.get().sources.get().sentences == ["It rained."]


@pytest.mark.parametrize(
    ("row", "message"), [("9,z,o", "row 3: .* no source"), ("1,x,Other.", "row 3: .* different")]
)
def test_an_import_with_one_bad_row_stores_nothing(db, row, message):
    bring(f"{OUTPUTS}1,x,,One.,a,b")
    with pytest.raises(InputError, match=message):
        bring(f"id,system,output\n1,y,Fine.\n{row}")
    assert [output.text for output in Output.objects.all()] == ["One."]


def test_a_bad_upload_in_the_admin_names_the_row_and_stores_nothing(admin_client):
    data = {"sentences": 2, "file": upload(f"{PAIRS}1,a,b\n2,,d")}
    assert "row 3: sentence1 is empty" in admin_client.post("/admin/corpora/upload/", data).text
    assert not Corpus.objects.exists()


def test_a_document_keeps_its_white_space():
    long = "word " * 19_000
    [record] = files.read_outputs(upload(f'sentence,output\n"A.\r\n \r\n\r\n{long}","a\n  b"'))
    assert record.source.sentences == (f"A.\n \n\n{long}",)
    assert record.generated.text == "a\n  b"
    with pytest.raises(InputError, match="row 2: output is past the limit of 100,000"):
        files.read_outputs(upload(f"id,output\n1,{long * 2}"))


def test_a_file_with_only_outputs_makes_a_corpus(admin_client):
    corpus = bring('output\n"- one\n- two"\nThree.')
    rows = [(row["id"], row["system"], row["output"]) for row in output_rows(corpus)]
    assert rows == [("1", "file", "- one\n- two"), ("2", "file", "Three.")]
    page = admin_client.get(corpus.get_absolute_url()).text
    assert "2 sources" in page
    assert "systems" not in GenerateForm(corpus).fields  # Only a prompt can write for it.


def test_outputs_of_one_source_text_share_its_number():
    records = files.read_outputs(upload("Source,system,output\ns,x,a\ns,y,b\nt,x,c"))
    assert [record.source.key for record in records] == ["1", "1", "2"]
    with pytest.raises(InputError, match="Several systems need a column system"):
        files.read_outputs(upload("id,by,output\n1,x,a\n1,y,b"))


GROUPS = "id,sentence1,outlet1,sentence2,Sentence 3,outlet3,sentence4\n"


def test_a_row_has_two_to_six_sentences_through_to_the_export(db):
    sources = files.read_sources(upload(f"{GROUPS}p,a,X,b,,,\ng,c,Y,d,e,Z,"), 2)
    corpus = storage.create_corpus(name="news", sources=sources)
    assert (corpus.sentences, [s.sentences for s in sources]) == (3, [("a", "b"), ("c", "d", "e")])
    [row] = output_rows(bring("id,system,premise,output\ng,x,3,o"))
    assert (row["premise"], row["sentence3"], row["outlet3"]) == (3, "e", "Z")
    with pytest.raises(InputError, match="premise is 3, but the source has no such sentence"):
        bring("id,system,premise,output\np,x,3,o")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{GROUPS}g,a,X,b,,,d", "row 2: sentence3 is empty"),
        ("sentence1,sentence2,sentence4\na,b,c", "has sentence4, but no column sentence3"),
        ("sentence1,sentence2,sentence7\na,b,c", "at most 6 sentences"),
    ],
)
def test_no_sentence_is_passed_over(text, message):
    with pytest.raises(InputError, match=message):
        files.read_sources(upload(text), 2)
