import re
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evalsite.core.errors import InputError
from generation.intersection import hybrid, pipeline
from generation.intersection.coverage import absorb, coverage
from generation.intersection.lattice import Path, Phrase, Route
from generation.systems import get_system
from tests.support.guides import blocks

DECODERS = ["segmented", "beam", "hybrid"]
# Table 2 of Thadani and McKeown (2011), with what an output must and must not say.
TABLE_2 = [
    (
        'Home Secretary John Reid said Sunday the inquiry would go wherever "the police take it."',
        "It comes as Home Secretary John Reid said the inquiry into Mr Litvinenko's poisoning "
        "would expand beyond Britain.",
        "Home Secretary John Reid said the inquiry would",
        "Sunday|Britain|Litvinenko|police",
    ),
    (
        "Traces of polonium have been found on the planes on which they are believed to have "
        "travelled between London and Moscow.",
        "Small traces of radioactive substances had been found on the planes.",
        "been found on the planes",
        "(?i)polonium|small|London|radioactive|of ha",
    ),
    (
        "Prosecutors allege that the accuser, who appeared in the program, was molested after the "
        "show aired.",
        "Prosecutors allege that the boy, a cancer survivor, was molested twice after the program "
        "aired.",
        "Prosecutors allege that someone was molested after the",
        "twice|cancer|boy|accuser|organism",
    ),
]
CROSSING = ["On Monday, the old ferry sank near Oslo.", "The ferry sank near Oslo on Monday night."]


def texts(system, sentences):
    return [output.text for output in get_system(system).generate(sentences)]


@pytest.mark.parametrize("system", DECODERS)
@pytest.mark.parametrize(("first", "second", "kept", "banned"), TABLE_2)
def test_the_papers_examples_keep_only_what_is_shared(system, first, second, kept, banned):
    (text,) = texts(system, [first, second])
    assert kept in text
    assert not re.search(banned, text)


@pytest.mark.parametrize("system", DECODERS)
def test_crossing_links_come_out_in_one_sentences_order(system):
    orders = ["On Monday, the ferry sank near Oslo.", "The ferry sank near Oslo on Monday."]
    assert texts(system, CROSSING)[0] in orders


@pytest.mark.parametrize("system", DECODERS)
def test_a_sentence_intersected_with_itself_comes_back(system):
    sentence = 'Ruiz, 41, won\'t pay the $5 (£4) fee for a "two-day" pass.'
    assert texts(system, [sentence, sentence]) == [sentence]


def test_a_shared_number_keeps_a_generic_noun():
    pair = ["Crews pulled two nurses from the truck.", "Crews pulled two farmers from the truck."]
    assert texts("segmented", pair) == ["Crews pulled two people from the truck."]


def test_the_controls_write_one_output_a_premise():
    other = get_system("other-sentence").generate(CROSSING)
    assert [(out.premise, out.text) for out in other] == [(1, CROSSING[1]), (2, CROSSING[0])]
    assert texts("aligned-words", CROSSING) == [
        "On Monday the ferry sank near Oslo.",
        "The ferry sank near Oslo on Monday.",
    ]


@pytest.mark.parametrize("system", [*DECODERS, "aligned-words"])
@pytest.mark.parametrize(
    "sentences",
    [
        ["The senate passed the budget on Friday.", "A kitten slept in the laundry basket."],
        ["Cats sleep.", "Prices rose."],
        ["?!", "?!"],
    ],
)
def test_sentences_with_nothing_in_common_give_an_empty_output_that_says_so(system, sentences):
    outputs = get_system(system).generate(sentences)
    assert {(out.text, out.details["note"]) for out in outputs} == {("", pipeline.NOTHING_SHARED)}


@pytest.mark.parametrize(("sentence", "cause"), [(" ", "empty"), ("word " * 201, "201 tokens")])
def test_an_empty_or_overlong_sentence_is_refused(sentence, cause):
    with pytest.raises(InputError, match=cause):
        pipeline.segmented(["It rained.", sentence])


def test_an_output_that_hit_the_time_limit_is_marked(monkeypatch):
    steps = pipeline.intersection(CROSSING)
    monkeypatch.setattr(steps, "segmented", Route(steps.segmented.paths, 0, timed_out=True))
    assert pipeline.segmented(CROSSING)[0].details["timed_out"]


def test_hybrid_picks_the_grammatical_route():
    def route(text):
        return Route((Path(Phrase(0, ()), Phrase(1, ("</s>",)), tuple(text.split()), 0),), 0)

    good, bad = route("the ferry sank near the port"), route("the ferry of sank near the")
    assert hybrid.choose([good, bad]) == hybrid.choose([bad, good]) == good


WORDS = "the a dog Ann she ran saw not and of to 5 's , . \" ( ) - $ <s> </s> \\ é 犬"
sentences = st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=12).map(" ".join)


@settings(max_examples=60)
@given(sentences, sentences)
def test_any_words_give_tidy_text(first, second):
    for system in ("segmented", "beam"):
        (text,) = texts(system, [first, second])
        assert not re.search(r"^[ ,]|  | ,|,,|\0", text)


def test_another_process_gives_the_same_output():
    code = "import sys; from generation.intersection.pipeline import *; print(hybrid(sys.argv[1:]))"
    pair = TABLE_2[2][:2]
    run = subprocess.run([sys.executable, "-c", code, *pair], capture_output=True, text=True)
    assert run.stdout.strip() == str(pipeline.hybrid(pair))


def test_the_manuals_example_runs():
    (example,) = blocks("methods/intersection.md", "python")
    exec(example, {})


def test_absorption_takes_the_aligned_words_from_the_union():
    sentence, union = "The city bought the land.", "The city purchased the land on Monday."
    assert absorb(get_system("aligned-words"), sentence, union) == "The city purchased the land."


def test_coverage_follows_the_definitions_of_bleu_and_nist():
    # All n-grams match, so BLEU is its brevity penalty, exp(1 - 5/4).
    assert coverage("s", [("a b c d", "a b c d e")])["bleu"] == 0.7788
    # Each of four distinct words carries log2(4) bits, and longer n-grams add none.
    assert coverage("s", [("a b c d", "a b c d")])["nist"] == 2
    nothing = coverage("s", [("", "a b c d")])
    assert (nothing["bleu"], nothing["nist"], nothing["empty"]) == (0, 0, 1)
