import csv

import pytest
from django.core.management import call_command

from evalsite.core.errors import InputError
from generation import systems

PLUG_IN = """
from generation.systems import Generated, System

FIRST = System("first", "The first sentence.", "my_systems:generate")
HALF = System("half", "The first word.", "my_systems:shorten", sentences=1)

def shorten(sentences, *, rule_set, ratio):
    return [Generated(sentences[0].split()[0])]

def generate(sentences):
    return [Generated(sentences[0])]
"""


@pytest.fixture
def plug_ins(tmp_path, monkeypatch, request):
    (tmp_path / "my_systems.py").write_text(PLUG_IN)
    (info := tmp_path / "my_systems-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: my-systems\nVersion: 1\n")
    (info / "entry_points.txt").write_text(
        "[evalsite.systems]\nfirst = my_systems:FIRST\nhalf = my_systems:HALF\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    systems._plug_ins.cache_clear()
    request.addfinalizer(systems._plug_ins.cache_clear)


def test_another_package_adds_a_system_by_entry_point(plug_ins):
    assert systems.get_system("first").generate(["A.", "B."]) == [systems.Generated("A.")]


def test_reduce_takes_a_plug_in(plug_ins, tmp_path, capsys):
    (file := tmp_path / "sentences.csv").write_text("sentence\nRain fell all day.")
    call_command("reduce", file, "--system", "half")
    [row] = csv.DictReader(capsys.readouterr().out.splitlines())
    assert (row["system"], row["output"]) == ("half", "Rain")


def test_an_unknown_name_gets_the_names_that_exist():
    with pytest.raises(InputError, match=r"Choose from: .*segmented"):
        systems.get_system("segmentd")


def test_a_system_that_lacks_its_packages_gives_the_command():
    system = systems.System("x", "", "x:y", requires=("not_a_module",), install="pip install y")
    with pytest.raises(InputError, match="Run: pip install y"):
        system.generate(["A."])


@pytest.mark.parametrize("name", ["syntax", "verified"])
def test_a_removed_system_says_so(name):
    with pytest.raises(InputError, match="has been removed"):
        systems.get_system(name)


def test_only_rewrite_takes_more_than_two_sentences():
    assert [list(systems.all_systems(count)) for count in (3, 6, 7)] == [["rewrite"]] * 2 + [[]]
    with pytest.raises(InputError, match="“beam” takes exactly 2 sentences, not 3"):
        systems.get_system("beam", 3)


def test_a_system_for_pairs_fails_only_the_sources_with_more_sentences():
    pair, triple = systems.get_system("other-sentence").generate_all([["A.", "B."], ["A."] * 3])
    assert [output.text for output in pair] == ["B.", "A."]
    assert "exactly 2 sentences" in str(triple)
