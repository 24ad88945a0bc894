"""Each veto, beside a look-alike that it must let through."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from generation.rewriter.vetoes import veto

# A sentence, a text that claims more, a word of the reason, and a text that does not claim more.
CASES = [
    ("Ann sued Bob.", "Bob sued Ann.", "other way round", "Bob was sued by Ann."),
    (
        "The firm sued the union.",
        "The firm was sued by the union.",
        "other way round",
        "The union was sued by the firm.",
    ),
    (
        "The mother donated a kidney to her daughter.",
        "The daughter donated a kidney.",
        "“mother”",
        "The daughter received a kidney.",
    ),
    ("The bus ran from Lyon to Paris.", "The bus ran to Lyon.", "“from”", "The bus ran to Paris."),
    (
        "The hall holds up to 300 guests.",
        "The hall holds at least 300 guests.",
        "“up to”",
        "The hall holds at most 300 guests.",
    ),
    (
        "The farm has five cows and three pigs.",
        "The farm has three cows.",
        "“five”",
        "The farm has at least three cows.",
    ),
    ("Five men left.", "Nine men left.", "“Nine”", "Men left."),
]


@pytest.mark.parametrize(("sentence", "stronger", "named", "sound"), CASES)
def test_a_stronger_claim_is_vetoed_and_its_look_alike_is_not(sentence, stronger, named, sound):
    assert named in veto(stronger, [sentence, stronger])
    assert veto(sound, [sentence, sound]) is None


@pytest.mark.parametrize(
    ("sentence", "sound"),
    [
        ("The index fell 2 percent to close at 90.", "The index closed at 90."),
        ("The mayor met the bishop.", "The bishop met the mayor."),
    ],
)
def test_a_sound_text_is_not_vetoed(sentence, sound):
    assert veto(sound, [sentence, sound]) is None


def test_the_reason_names_the_sentence_in_either_order():
    pair = ["Five banks closed.", "Nine banks closed."]
    assert veto(pair[0], pair) == "Sentence 2 does not have “Five”."
    assert veto(pair[0], pair[::-1]) == "Sentence 1 does not have “Five”."


@pytest.mark.parametrize(
    ("text", "sentences", "reason"),
    [
        ("Expect rain or rain.", ["Expect rain or rain showers.", "Expect rain."], "both sides"),
        (
            "The mayor plans a tax by a tax.",
            ["The mayor plans a reform by a tax.", "The mayor plans a tax."],
            "repeats “tax”",
        ),
        ("The meeting is.", ["The meeting is on Monday.", "The meeting is in Oslo."], "complement"),
        (
            "The mayor said on Friday.",
            ["The mayor said on Friday that it rained.", "On Friday the mayor said he would go."],
            "“said” without a complement",
        ),
    ],
)
def test_a_broken_text_is_vetoed(text, sentences, reason):
    assert reason in veto(text, sentences)


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("Duran Duran played.", ["Duran Duran played in Rome.", "Duran Duran played on Friday."]),
        ("It got wider and wider.", ["It got wider and wider.", "Then it got wider and wider."]),
        ("The pool closed.", ["The council closed the pool.", "The pool closed in May."]),
        ("The pool was closed.", ["The council closed the pool.", "They closed the pool."]),
        (
            "The party is on Monday.",
            ["The party is on Monday at six.", "The big party is on Monday."],
        ),
        ("It sold red cars and blue cars.", ["It sold red cars and blue cars today."] * 2),
    ],
)
def test_a_sound_repetition_or_bare_verb_is_not_vetoed(text, sentences):
    assert veto(text, sentences) is None


PIECES = (
    "the no all said that who not and or if he 'd firm sued was by of to than 3 more almost "
    "former alleged , . ? without may will"
)
SALADS = st.lists(st.sampled_from(PIECES.split()), max_size=10).map(" ".join)


@settings(max_examples=80, derandomize=True, deadline=None)
@given(SALADS, SALADS, SALADS)
def test_any_words_get_the_same_verdict_in_either_order(text, ending, opening):
    pair = [f"{text} {ending}", f"{opening} {text}"]
    one, other = (veto(text, order) or "" for order in (pair, pair[::-1]))
    assert one[len("Sentence 1") :] == other[len("Sentence 1") :]
