import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reduction.mining.cases import find_examples
from reduction.mining.news import Pair
from reduction.mining.sentence import parse
from reduction.rules.guarded import Guarded, learn_guarded
from reduction.rules.rule import Rule
from tests.support.reduction_builders import stories

EAGER = Rule((), 9, weight=5)
LONG = (
    "On Monday, the city's well-known mayor, a former teacher, said that the old bridge "
    "(built in 1920) would “probably” not open before the long winter, according to aides."
)


def reduce(text, *rules, ratio=None):
    (sentence,) = parse([text])
    return Guarded(rules).apply(sentence, ratio)


def deleting(*relations):
    return [Rule((), 1, weight=-5), *(Rule((("Xdep", r),), 9, 1, weight=9) for r in relations)]


@pytest.mark.parametrize(
    ("text", "relation", "expected"),
    [
        ("The mayor, a former teacher, resigned.", "appos", "The mayor resigned."),
        ("In March, the ferry sank.", "prep", "The ferry sank."),
        ("The ferry (a small ship) sank.", "appos", "The ferry sank."),
        ("Police said that the ferry had sunk.", "frame", "The ferry had sunk."),
        ('"The ferry has sunk," the captain said.', "frame", '"The ferry has sunk".'),
        (
            "The company said it will close the mine.",
            "own frame",
            "The company will close the mine.",
        ),
        ("The ferry hit a rock and sank.", "conj", "The ferry hit a rock."),
        ("When it rained in March, the river rose.", "prep", "When it rained, the river rose."),
    ],
)
def test_a_span_goes_with_its_punctuation(text, relation, expected):
    reduction = reduce(text, *deleting(relation))
    assert reduction.text == expected
    assert {deletion.rule for deletion in reduction.deletions} == {f"Xdep = {relation}"}


@pytest.mark.parametrize(
    "text",
    [
        "Parties took control.",
        "The ferry has never sunk.",
        "The mayor did not say the ferry had sunk.",
        "The mayor denied the ferry had sunk.",
        "The ferry is in Oslo.",
        "One of the ferries sank.",
        "The mill, which never opened in winter, closed.",
        "The mayor hired an old teacher.",
        "The prime minister visited New York.",
    ],
)
def test_even_an_eager_rule_leaves_what_is_needed(text):
    assert reduce(text, EAGER).text == text


def test_the_ratio_is_the_share_of_words_kept():
    text = "The old ferry left the small port on Monday after a long delay."
    timid = Rule((), 1, weight=-3)
    assert reduce(text, timid).text == reduce(text, EAGER, ratio=1).text == text
    assert len(reduce(text, timid, ratio=7 / 13).text.split()) == 7


@settings(max_examples=30)
@given(st.floats(0.05, 1), st.floats(-3, 3), st.floats(-3, 3))
def test_the_output_is_the_input_without_the_recorded_deletions(ratio, base, prep):
    rules = Rule((), 1, weight=base), Rule((("Xdep", "prep"),), 1, weight=prep)
    reduction = reduce(LONG, *rules, ratio=ratio)
    kept = "".join(text for text, rule in reduction.runs() if not rule)
    assert "".join(kept.lower().split()) == "".join(reduction.text.lower().split())
    assert reduction.words_removed == len(LONG.split()) - len(reduction.text.split())
    assert "not open" in reduction.text
    assert reduction.text.count("(") == reduction.text.count(")")


def test_counter_examples_teach_which_phrases_stay():
    pairs = [Pair(longer, shorter, "reference") for _, longer, shorter in stories()]
    rules = learn_guarded(list(find_examples(pairs)))
    text = "The local club approved a huge grant for the museum on Thursday."
    assert reduce(text, *rules).text == "The local club approved a grant for the museum."
    assert {0.0, 1.0} <= {rule.precision for rule in rules}


@pytest.mark.parametrize(
    "text",
    ["Mice eat between five and 11 percent.", "The farm sells between forty and 60 crates."],
)
def test_a_range_keeps_both_its_ends(text):
    assert reduce(text, *deleting("conj", "nummod")).text == text
