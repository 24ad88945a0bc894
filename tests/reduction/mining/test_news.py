import pytest

from evalsite.core.errors import InputError
from reduction.mining.news import Document, Pair, read_material
from tests.support.uploads import upload


def test_a_folder_of_text_files_and_tables_is_read(tmp_path):
    (tmp_path / "a.txt").write_bytes("Café prices rose.\r\nAgain.".encode("utf-16"))
    (tmp_path / "b.csv").write_text("Title;TEXT;Cluster\nRain;It rained.;007\n")
    (tmp_path / "empty.txt").touch()
    (tmp_path / "photo.png").write_bytes(b"\x89PNG")
    assert list(read_material(tmp_path)) == [
        Document("Café prices rose.\nAgain."),
        Document("It rained.", "Rain", "007"),
    ]


def test_each_reference_makes_a_pair():
    file = upload("sentence,reference,Reference 2\nIt rained hard.,It rained.,Rained.\nNo.,,\n")
    assert list(read_material(file)) == [
        Pair("It rained hard.", "It rained.", "reference"),
        Pair("It rained hard.", "Rained.", "reference"),
    ]


def test_a_column_named_text_can_hold_the_sentence():
    file = upload("text,long,short\nAn article.,It rained hard.,It rained.")
    found = read_material(file, {"sentence": "long", "reference": "short"})
    assert list(found) == [Pair("It rained hard.", "It rained.", "reference")]


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        ("id,sentence\n1,It rained.\n", "a.csv", "needs sentence and reference"),
        (f"sentence,reference\n{'a ' * 3000},a\n", "a.csv", "row 2: a sentence is past 5,000"),
        ("a " * 300_000, "a.txt", "500,000 characters"),
    ],
    ids=["no references", "long sentence", "long document"],
)
def test_bad_input_names_its_cause(content, name, cause):
    with pytest.raises(InputError, match=cause):
        list(read_material(upload(content, name)))
