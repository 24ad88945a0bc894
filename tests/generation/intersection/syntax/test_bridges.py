"""Words that only one sentence has: where they may connect shared words, and where not."""

import pytest

from generation.intersection.syntax import generate
from tests.generation.intersection.syntax.outputs import outputs, words


@pytest.mark.parametrize(
    "verbs",
    [
        "sued praised",
        "hired fired",
        "approved rejected",
        "bought sold",
        "killed wounded",
        "joined left",
        "funded investigated",
        "repaired damaged",
    ],
)
def test_two_unrelated_verbs_in_one_place_give_neither(verbs):
    pair = [f"The large Dutch firm {verb} the local union in Porto." for verb in verbs.split()]
    for output in outputs(*pair):
        assert "Dutch firm" in output
        assert words(output).isdisjoint(verbs.split())


@pytest.mark.parametrize("nouns", ["school hospital", "bridge tunnel", "army navy", "fire flood"])
def test_two_unrelated_nouns_in_one_place_give_neither(nouns):
    pair = [f"The reporter described the old Dutch {noun} on Monday." for noun in nouns.split()]
    for output in outputs(*pair):
        assert output.startswith("The reporter described")
        assert words(output).isdisjoint(nouns.split())


@pytest.mark.parametrize("verbs", ["issued adopted", "scrapped dropped", "praised hailed"])
def test_of_two_close_verbs_one_stays(verbs):
    pair = [f"The Dutch government {verb} the new rules in May." for verb in verbs.split()]
    assert set(outputs(*pair)) <= set(pair)


def test_a_light_verb_joins_what_the_other_sentence_joins_without_one():
    pair = [
        "The storm caused damage to the harbour wall on Monday.",
        "Damage from Monday's storm to the harbour wall was severe.",
    ]
    for output in outputs(*pair):
        assert words(output) >= words("storm damage harbour wall")


@pytest.mark.parametrize(
    ("first", "second", "verbs"),
    [
        ("The mayor quit after the flood.", "Voters met the mayor after the flood.", "quit met"),
        (
            "The museum opened a show of Dutch paintings in May.",
            "Thieves stole Dutch paintings from the museum in May.",
            "opened stole",
        ),
    ],
)
def test_a_main_verb_is_not_guessed_from_a_few_words_or_for_another_subject(first, second, verbs):
    for output in outputs(first, second):
        assert words(output).isdisjoint(verbs.split())


def test_a_guessed_word_is_named_in_the_note():
    (output,) = generate(
        [
            "Mayor Anna Berg picked Carlos Ruiz for the harbour board on Monday.",
            "Mayor Anna Berg's nomination of Carlos Ruiz for the harbour board angered fishermen.",
        ]
    )
    assert output.text.startswith("Mayor Anna Berg picked Carlos Ruiz")
    assert "“picked”" in output.details["note"]


def test_an_output_of_shared_words_has_no_note():
    (output,) = generate(["The choir sang in Vienna.", "The young choir sang."])
    assert (output.text, output.details) == ("The choir sang.", {})
