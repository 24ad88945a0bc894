"""The search, with a writer and an entailment model whose answers each test sets."""

from math import log
from types import SimpleNamespace

import pytest

from generation.rewriter import prompts, rewrite
from generation.rewriter.pruning import pruned

PAIR = ("The old ferry sank near the coast on Monday.", "The ferry sank in a storm on Monday.")


def intersect(answers, sentences=PAIR, chances=None, rescored=0.1, asked=None):
    """`answers` are the writer's texts with their probabilities. `chances` are by premise and
    hypothesis, and `asked` collects those that the entailment model was given."""
    writer = SimpleNamespace(
        write=lambda prompts, beams: [[(t, log(p)) for t, p in answers.items()] for _ in prompts],
        score=lambda prompts, texts: [log(rescored)] * len(texts),
    )

    def entails(claims):
        if asked is not None:
            asked.extend(claims)
        return [(chances or {}).get(claim, 0.97) for claim in claims]

    return rewrite.intersect([sentences], writer, entails)[0][0]


def vetoes(output):
    return {candidate["text"]: candidate["veto"] for candidate in output.details["candidates"]}


def test_of_two_likely_candidates_the_fuller_wins_with_its_lowest_probability():
    chances = {(PAIR[1], "The ferry sank on Monday."): 0.91}
    output = intersect({"The ferry sank.": 0.4, "The ferry sank on Monday.": 0.3}, chances=chances)
    assert (output.text, output.details["confidence"]) == ("The ferry sank on Monday.", 0.91)
    assert output.details["note"] == "Confidence 0.91."


def test_a_candidate_needs_the_support_of_each_sentence():
    triple = (PAIR[0], "The old ferry sank.", PAIR[1])
    chances = {(PAIR[1], "An old ferry sank."): 0.1}
    output = intersect({"An old ferry sank.": 0.9}, triple, chances)
    assert output.text == "A ferry sank."
    assert "sentence 3" in vetoes(output)["An old ferry sank."]


def test_checking_starts_with_the_least_similar_sentence_and_skips_a_repeated_flaw():
    answers, asked = {"The old ferry sank.": 0.9, "An old ferry sank.": 0.5}, []
    intersect(answers, chances={(PAIR[1], "The old ferry sank."): 0.1}, rescored=1e-9, asked=asked)
    assert asked == [(PAIR[1], "The old ferry sank.")]


@pytest.mark.parametrize(
    ("pair", "tempting", "sound", "reason"),
    [
        (("It may rain.", "It will rain."), "It will rain.", "It may rain.", "“may”"),
        (("Five men left.", "Nine men left."), "Five men left.", "Men left.", "“Five”"),
    ],
)
def test_a_veto_holds_however_sure_the_model_is(pair, tempting, sound, reason):
    output = intersect({tempting: 0.9, sound: 0.001}, pair)
    assert output.text == sound
    assert reason in vetoes(output)[tempting]


@pytest.mark.parametrize(("confidence", "text"), [(0.75, ""), (0.9, "The ferry sank.")])
def test_a_later_candidate_needs_more_confidence_than_the_first(confidence, text):
    chances = {(PAIR[1], "The old ferry sank."): 0.1, (PAIR[1], "The ferry sank."): confidence}
    assert intersect({"The ferry sank.": 0.9}, chances=chances).text == "The ferry sank."
    assert intersect({"The old ferry sank.": 0.9}, chances=chances).text == text


def test_the_search_does_not_go_on_to_a_candidate_that_the_writer_finds_implausible():
    chances = {(PAIR[1], "The old ferry sank."): 0.1}
    output = intersect({"The old ferry sank.": 0.9}, chances=chances, rescored=1e-6)
    assert (output.text, output.details["note"]) == ("", rewrite.NONE_PASSED)


def test_the_answer_that_nothing_is_shared_counts_only_when_it_is_likely():
    silent = intersect({prompts.NOTHING: 0.9, "There was a ferry.": 0.1})
    assert (silent.text, silent.details["note"]) == ("", rewrite.NO_SHARED_CLAIM)
    assert intersect({prompts.NOTHING: 0.5, "The ferry sank.": 0.3}).text == "The ferry sank."


def test_identical_sentences_are_their_own_intersection():
    assert intersect({}, ["It rained.", "It  rained.", "It rained."]).text == "It rained."


def test_pruning_leaves_no_unit_without_its_number():
    pair = ("Sales rose by 18 percent.", "Sales rose by 45 percent.")
    assert pruned(pair[0], pair) == "Sales rose."


def test_pruning_takes_the_whole_phrase_and_leaves_a_sentence():
    pair = ("An old ferry, the Vega, sank near Oslo.", "A ferry sank near Oslo.")
    assert pruned(pair[0], pair) == pair[1]
