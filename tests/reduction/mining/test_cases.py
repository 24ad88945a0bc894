import json

import pytest

from reduction.mining.cases import Case, Example, find_examples
from reduction.mining.news import Pair
from reduction.mining.sentence import parse
from tests.support.reduction_builders import PRESSURE, PRESSURE_SHORT, tagged


def deleted(*pair):
    return [
        example.sentence.excerpt(case.start, case.end)
        for example in find_examples([Pair(*pair)])
        for case in example.cases
    ]


def test_the_papers_example_gives_its_three_cases():
    (example,) = find_examples([Pair(tagged(PRESSURE).text, PRESSURE_SHORT)])
    text = example.sentence.excerpt
    assert [(text(a, b), text(b, c), text(c, d)) for a, b, c, d in example.cases] == [
        ("Pressure will rise", "for congress", "to enact a"),
        ("to enact a", "massive", "fiscal"),
        ("fiscal", "stimulus", "package"),
    ]
    assert Example.from_json(json.loads(json.dumps(example.to_json()))) == example


def test_a_cases_value_is_equation_3():
    assert Case(0, 3, 5, 8).value == pytest.approx(1 - 2 / 6.5)


@pytest.mark.parametrize(("aside", "cases"), [("far too", 1), ("far far too", 0)])
def test_a_deletion_longer_than_its_contexts_is_no_case(aside, cases):
    assert len(deleted(f"Spent {aside} much", "Spent much")) == cases


def test_neither_a_rewording_nor_a_move_nor_an_end_is_a_case():
    assert not deleted("The ferry quickly left the port", "The ferry soon left the port")
    assert not deleted("The ferry left the port on Monday.", "The ferry left the port.")
    assert not deleted(
        "The ferry early on Monday left the old port", "The ferry left the old port early on Monday"
    )


def test_the_shorter_sentence_gives_cases_too():
    longer, shorter = "The ferry left the port after a delay", "The old ferry left the port"
    assert deleted(longer, shorter) == ["old"]


def test_a_title_tells_the_fate_of_content_words_in_any_form():
    pair = Pair("The mayor opened a bridge yesterday", "MAYOR OPENS BRIDGE", "title")
    (example,) = find_examples([pair])
    assert example.fates == "?kk?kd"


def test_chunks_follow_conll():
    (sentence,) = parse(["The mayor's office has not agreed to close the old bridge in May."])
    assert " ".join(token.chunk for token in sentence.tokens) == (
        "B-NP I-NP B-NP I-NP B-VP I-VP I-VP I-VP I-VP B-NP I-NP I-NP B-PP B-NP O"
    )
