"""Each output lands under its own source, or the import asks."""

import json

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from evalsite.core.errors import InputError
from evalsite.corpora import files, storage
from evalsite.corpora.models import Corpus
from evalsite.corpora.outputs import output_rows
from tests.support.uploads import confirmation, stored_files, submit, upload

pytestmark = pytest.mark.django_db
ASKED = {"Name a planet with rings.": "Saturn", "How many sides has a die?": "Six", "Say hi.": "Hi"}
LINES = "The tram is late again.\nRain fell all night.\nThe shop has moved.\n"


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run `import_outputs` among these files, and give the corpus's rows."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("evalsite.core.commands.migrate", lambda: None)

    def command(line, **contents):
        for name, content in contents.items():
            (tmp_path / name.replace("_", ".")).write_text(content)
        call_command("import_outputs", *line.split(), "--corpus", "c")
        return list(output_rows(Corpus.objects.get()))

    return command


def cells(rows, *columns):
    return sorted(tuple(row[column] for column in columns) for row in rows)


def answers(system, order):
    rows = [{"set": "a", "prompt": q, "output": f"{system} {a}", "by": system} for q, a in order]
    return json.dumps(rows, indent=1)


@pytest.mark.parametrize("lines", [["ant.json bee.json"], ["ant.json", "bee.json"]])
def test_files_in_different_orders_are_joined_by_their_texts(run, lines):
    contents = {"ant_json": answers("ant", ASKED.items())}
    contents["bee_json"] = answers("bee", reversed(ASKED.items()))
    rows = [run(line, **contents) for line in lines][-1]
    assert cells(rows, "id", "system", "by", "prompt", "output") == [
        (str(place), system, system, question, f"{system} {answer}")
        for place, (question, answer) in enumerate(ASKED.items(), 1)
        for system in ("ant", "bee")
    ]


def test_a_later_file_may_bring_more_sources_to_a_new_corpus(run):
    first, *rest = ASKED.items()
    rows = run("a.json b.json", a_json=answers("a", [first, rest[0]]), b_json=answers("b", rest))
    assert cells(rows, "id", "output") == [
        ("1", "a Saturn"),
        ("2", "a Six"),
        ("2", "b Six"),
        ("3", "b Hi"),
    ]


def test_the_systems_of_one_file_share_their_prompts(run):
    rows = run(
        "a.csv", a_csv="system,prompt,score,output\nx,Hi,1,a\nx,Bye,2,b\ny,Bye,1,c\ny,Hi,2,d"
    )
    assert cells(rows, "id", "output") == [("1", "a"), ("1", "d"), ("2", "b"), ("2", "c")]


def sentences():
    storage.create_corpus(name="c", sources=files.read_sources(upload(LINES, "s.txt"), 1))


@pytest.mark.parametrize(
    "text", ["Late.\n\nMoved.\n", "output\nLate.\n\nMoved.", "Late.\n\nMoved.\n\n"]
)
def test_an_empty_line_is_an_empty_output(run, text):
    sentences()
    rows = run("out.txt --system ant", out_txt=text)
    assert cells(rows, "id", "system", "output") == [
        ("1", "ant", "Late."),
        ("2", "ant", ""),
        ("3", "ant", "Moved."),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("output\nLate.\nMoved.", "has 2 outputs, and the corpus “c” has 3 sources"),
        ("output\na\nb\nc\nd", "has 4 outputs"),
        ("rank,output\n3,a\n1,b\n2,c", r"not clear that another of its columns \(rank\)"),
        ("doc_id,rater_id,output\n3,1,a\n1,2,b\n2,3,c", "not clear"),
        ("idx,output\n0,a\n1,b\n2,c", "row 2: the corpus “c” has no source with this row's idx"),
        ("id,source,output\n1,Rain fell all night.,a", "this row's source belongs to another id"),
    ],
)
def test_where_the_source_is_not_certain_nothing_is_stored(run, text, message):
    sentences()
    with pytest.raises(InputError, match=message):
        run("a.csv", a_csv=text)
    assert not list(output_rows(Corpus.objects.get()))


def test_ids_and_systems_under_other_names(run):
    sentences()
    rows = run("a.csv", a_csv="example_id,model,output\n3,ant,Moved.\n1,ant,Late.")
    assert cells(rows, "id", "system", "output") == [("1", "ant", "Late."), ("3", "ant", "Moved.")]


def test_plain_lines_beside_their_sources_and_references(run):
    flags = "--sources s.en --references r.de"
    same = {"s_en": "Thanks.\nGo.\nThanks.\n", "r_de": "Danke.\nLos.\nDanke.\n"}
    run(f"ant.de bee.de {flags}", ant_de="a\n\nc\n", bee_de="d\ne\nf\n", **same)
    rows = run(f"cat.de {flags}", cat_de="g\nh\ni")
    assert [row["output"] for row in rows] == ["a", "d", "g", "", "e", "h", "c", "f", "i"]
    assert (rows[4]["system"], rows[4]["source"], rows[4]["reference"]) == ("bee", "Go.", "Los.")
    with pytest.raises(InputError, match=r"dog\.de has 2 lines, s\.en has 3 lines"):
        run(f"dog.de {flags}", dog_de="a\nb\n")


def test_lines_take_their_documents_and_every_column_of_a_table_of_sources(run):
    sources = "id,source,topic\nx,Yes.,talk\ny,No.,news\n"
    contents = {"s_csv": sources, "d_txt": "ted\t1\nted\t2\n", "ant_de": "a\nb", "bee_de": "c\nd"}
    rows = run("ant.de bee.de --sources s.csv --documents d.txt", **contents)
    assert cells(rows, "id", "topic", "document", "output")[1:3] == [
        ("x", "talk", "ted\t1", "c"),
        ("y", "news", "ted\t2", "b"),
    ]


def test_a_sheet_with_a_column_for_each_system(run):
    rows = run(
        "a.csv --column output=ant --column output=bee", a_csv="source,ant,bee\ns,a,b\nt,c,d"
    )
    assert cells(rows, "source", "system", "output") == [
        ("s", "ant", "a"),
        ("s", "bee", "b"),
        ("t", "ant", "c"),
        ("t", "bee", "d"),
    ]


def test_no_repeated_flag_or_unused_name_is_dropped(run):
    with pytest.raises(CommandError, match="names id twice"):
        run("a.csv --column id=a --column id=b", a_csv="a,b,system,output\n1,2,x,o")
    with pytest.raises(InputError, match="names its own systems"):
        run("a.csv --system ant")


def test_a_column_of_systems_that_names_each_row_is_refused(run, monkeypatch):
    monkeypatch.setattr("evalsite.corpora.joining.MAX_SYSTEMS", 2)
    with pytest.raises(InputError, match="row 4: past the limit of 2 systems"):
        run("a.csv", a_csv="id,system,output\n1,a,A.\n1,b,B.\n1,c,C.")


def test_nested_logs(run):
    log = json.dumps({"n": 0, "doc": {"text": "It rained."}, "replies": [["Rain."]]})
    rows = run(
        "a.jsonl --column id=n --column output=replies --column source=doc.text", a_jsonl=log
    )
    assert cells(rows, "id", "source", "output") == [("0", "It rained.", "Rain.")]


def test_files_of_one_name_are_named_by_their_folders():
    assert files.system_names(["ant/out.txt", "bee/out.txt"]) == ["ant", "bee"]
    assert files.system_names(["test.ant", "test.bee"]) == ["test.ant", "test.bee"]


def test_the_admin_previews_and_stores_only_what_it_previewed(admin_client):
    address = reverse("corpora:import")
    chosen = [upload(answers(name, ASKED.items()), f"{name}.json") for name in ("ant", "bee")]
    page = admin_client.post(address, {"name": "c", "file": chosen}).text
    assert all(text in page for text in ("new corpus", "Say hi.", "bee Hi", "the column prompt"))
    renamed = admin_client.post(address, {"name": "other"} | confirmation(page))
    assert "Nothing is stored yet" in renamed.text
    assert not Corpus.objects.exists()
    admin_client.post(address, {"name": "c"} | confirmation(page))
    assert len(list(output_rows(Corpus.objects.get()))) == 6


def test_the_admin_asks_about_columns_without_the_file_being_sent_again(admin_client):
    address = reverse("corpora:import")
    asked = admin_client.post(address, {"name": "c", "file": upload("n,ant,bee\n7,a,b")})
    data = {"name": "c", "picked": asked.context["picker"]["digest"], **stored_files(asked.text)}
    submit(
        admin_client, address, data | {"holds_0": "id", "holds_1": "output", "holds_2": "output"}
    )
    rows = output_rows(Corpus.objects.get())
    assert cells(rows, "id", "system", "output") == [("7", "ant", "a"), ("7", "bee", "b")]


def test_a_name_that_differs_from_a_stored_one_only_in_case_is_pointed_out(run, capsys):
    run("a.csv --system heron", a_csv="id,output\n1,A.")
    run("a.csv --system Heron")
    assert "“Heron” and “heron” count as two systems" in capsys.readouterr().err
    run("a.csv --system stork")
    assert "two systems" not in capsys.readouterr().err
