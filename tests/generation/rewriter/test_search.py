"""The search, with a writer and an entailment model whose answers each test sets."""

from math import log
from types import SimpleNamespace

import pytest

from generation.rewriter import prompts, rewrite

PAIR = ("The old ferry sank near the coast on Monday.", "The ferry sank in a storm on Monday.")


def intersect(answers, sentences=PAIR, chances=None, revisions=None, asked=None, prompted=None):
    """`answers` and `revisions` are the writer's texts with their probabilities, in its two rounds.
    `chances` are by premise and hypothesis. `asked` and `prompted` collect the models' inputs."""
    rounds = iter([answers, revisions or {}])

    def write(texts, beams):
        if prompted is not None:
            prompted.extend(texts)
        written = [(text, log(chance)) for text, chance in next(rounds).items()]
        return [written for _ in texts]

    writer = SimpleNamespace(write=write)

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


def test_a_failed_candidate_is_revised_against_the_sentence_that_does_not_support_it():
    triple, prompted = (PAIR[0], "The old ferry sank.", PAIR[1]), []
    chances = {(PAIR[1], "An old ferry sank."): 0.1}
    revisions = {"A ferry sank.": 0.9}
    output = intersect({"An old ferry sank.": 0.9}, triple, chances, revisions, prompted=prompted)
    assert output.text == "A ferry sank."
    assert "sentence 3" in vetoes(output)["An old ferry sank."]
    assert prompted[1:] == [prompts.intersect(["An old ferry sank.", PAIR[1]])]


def test_a_candidate_that_passes_is_not_revised():
    prompted = []
    assert intersect({"The ferry sank.": 0.9}, prompted=prompted).text == "The ferry sank."
    assert len(prompted) == 1


def test_checking_starts_with_the_least_similar_sentence_and_skips_a_repeated_flaw():
    answers, asked = {"The old ferry sank.": 0.9, "An old ferry sank.": 0.5}, []
    intersect(answers, chances={(PAIR[1], "The old ferry sank."): 0.1}, asked=asked)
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


def test_the_search_stops_after_two_checks_a_round_although_a_later_candidate_would_pass():
    def doubted(*words):
        return {f"The {word} ferry sank.": 0.2 for word in words} | {"The ferry sank.": 0.01}

    answers, revisions = doubted("red", "big"), doubted("new", "slow") | {"A ferry sank.": 0.01}
    bad = [text for text in answers | revisions if len(text.split()) == 4]
    chances, asked = {(sentence, text): 0.1 for sentence in PAIR for text in bad}, []
    assert intersect(answers, chances=chances, revisions=revisions, asked=asked).text == ""
    assert sorted(text for _, text in asked) == sorted(bad)


def test_the_search_does_not_go_on_to_a_candidate_that_the_writer_finds_implausible():
    chances = {(PAIR[1], "The old ferry sank."): 0.1}
    output = intersect({"The old ferry sank.": 0.9, "The ferry sank.": 1e-6}, chances=chances)
    assert (output.text, output.details["note"]) == ("", rewrite.NONE_PASSED)


def test_the_answer_that_nothing_is_shared_counts_only_when_it_is_likely():
    silent = intersect({prompts.NOTHING: 0.9, "There was a ferry.": 0.1})
    assert (silent.text, silent.details["note"]) == ("", rewrite.NO_SHARED_CLAIM)
    assert intersect({prompts.NOTHING: 0.5, "The ferry sank.": 0.3}).text == "The ferry sank."


def test_identical_sentences_are_their_own_intersection():
    assert intersect({}, ["It rained.", "It  rained.", "It rained."]).text == "It rained."
