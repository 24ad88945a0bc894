"""The search, with a writer and an entailment model whose answers each test sets."""

from math import log
from types import SimpleNamespace

import pytest

from generation.rewriter import prompts, rewrite

PAIR = ("The old ferry sank near the coast on Monday.", "The ferry sank in a storm on Monday.")


def intersect(answers, sentences=PAIR, chances=None, asked=None):
    """`answers` are the writer's texts with their probabilities. `chances` are by premise and
    hypothesis. `asked` collects the entailment model's inputs."""
    written = [(text, log(chance)) for text, chance in answers.items()]
    writer = SimpleNamespace(write=lambda texts, beams: [written for _ in texts])

    def entails(claims):
        if asked is not None:
            asked.extend(claims)
        return [(chances or {}).get(claim, 0.97) for claim in claims]

    return rewrite.intersect([sentences], writer, entails)[0][0]


def vetoes(output):
    return {candidate["text"]: candidate["veto"] for candidate in output.details["candidates"]}


def test_of_two_likely_candidates_the_fuller_wins_with_the_probability_that_both_entail_it():
    fuller = "The ferry sank on Monday."
    chances = {(PAIR[0], fuller): 0.9, (PAIR[1], fuller): 0.9}
    output = intersect({"The ferry sank.": 0.4, fuller: 0.3}, chances=chances)
    assert (output.text, output.details["confidence"]) == (fuller, 0.81)
    assert output.details["note"] == "Confidence 0.81."


def test_only_the_two_most_doubtful_sentences_lower_the_confidence():
    group = [f"The ferry sank at {hour}." for hour in range(2, 8)]
    chances = {(sentence, "The ferry sank."): 0.9 for sentence in group}
    chances[group[3], "The ferry sank."] = 0.8
    assert intersect({"The ferry sank.": 0.9}, group, chances).details["confidence"] == 0.72


def test_two_small_doubts_add_up_and_the_reason_names_the_larger():
    chances = {(PAIR[0], "The ferry sank."): 0.75, (PAIR[1], "The ferry sank."): 0.8}
    output = intersect({"The ferry sank.": 0.9}, chances=chances)
    assert output.text == ""
    assert "sentence 1" in vetoes(output)["The ferry sank."]


def test_checking_starts_with_the_least_similar_sentence_and_skips_a_repeated_flaw():
    answers, asked = {"The old ferry sank.": 0.9, "An old ferry sank.": 0.5}, []
    intersect(answers, chances={(PAIR[1], "The old ferry sank."): 0.1}, asked=asked)
    assert asked == [(PAIR[1], "The old ferry sank.")]


@pytest.mark.parametrize(
    ("pair", "tempting", "sound", "reason"),
    [
        (("Up to 9 men left.", "9 men left."), "9 men left.", "Up to 9 men left.", "“up to”"),
        (("Five men left.", "Nine men left."), "Five men left.", "Men left.", "“Five”"),
    ],
)
def test_a_veto_holds_however_sure_the_model_is(pair, tempting, sound, reason):
    output = intersect({tempting: 0.9, sound: 0.001}, pair)
    assert output.text == sound
    assert reason in vetoes(output)[tempting]


def test_the_search_stops_after_three_checks_although_a_later_candidate_would_pass():
    bad = {f"The {word} ferry sank.": 0.3 for word in ("red", "big", "new")}
    chances, asked = {(sentence, text): 0.1 for sentence in PAIR for text in bad}, []
    output = intersect(bad | {"The ferry sank.": 0.01}, chances=chances, asked=asked)
    assert (output.text, output.details["note"]) == ("", rewrite.NONE_PASSED)
    assert sorted(text for _, text in asked) == sorted(bad)


def test_the_answer_that_nothing_is_shared_counts_only_when_it_is_likely():
    silent = intersect({prompts.NOTHING: 0.95, "There was a ferry.": 0.05})
    assert (silent.text, silent.details["note"]) == ("", rewrite.NO_SHARED_CLAIM)
    assert intersect({prompts.NOTHING: 0.5, "The ferry sank.": 0.3}).text == "The ferry sank."


def test_identical_sentences_are_their_own_intersection():
    assert intersect({}, ["It rained.", "It  rained.", "It rained."]).text == "It rained."
