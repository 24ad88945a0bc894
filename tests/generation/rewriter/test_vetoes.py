"""Each veto, beside a look-alike that it must let through."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from generation.rewriter.vetoes import veto

# A sentence, a text that claims more, a word of the reason, and a text that does not claim more.
CASES = [
    (
        "The council did not approve the new budget on Monday, angering teachers.",
        "The council approved the budget.",
        "“not”",
        "The council failed to approve the new budget on Monday.",
    ),
    ("The ferry reached Oslo.", "The ferry never reached Oslo.", "deny", "A ferry got to Oslo."),
    (
        "The minister denied that he took bribes.",
        "The minister took bribes.",
        "“denied”",
        "The minister said that he did not take bribes.",
    ),
    (
        "The drug may cause mild headaches.",
        "The drug causes headaches.",
        "“may”",
        "The drug could possibly cause headaches.",
    ),
    (
        "The mill will cut jobs if sales fall.",
        "The mill will cut jobs.",
        "“if”",
        "The mill may cut jobs.",
    ),
    (
        "The club will fold if the owner leaves.",
        "The owner leaves.",
        "“if”",
        "If the owner leaves, the club will fold.",
    ),
    (
        "Rovers signed a striker in January to retain the title.",
        "Rovers retained the title.",
        "aim",
        "Rovers wanted to retain the title.",
    ),
    (
        "The clerk was accused of forging the deed.",
        "The clerk forged the deed.",
        "“accused”",
        "The clerk allegedly forged the deed.",
    ),
    (
        "We hope to open a cafe.",
        "We will open a cafe.",
        "“hope”",
        "We want to open a cafe.",
    ),
    ("The mine closed in May.", "The mine will close.", "past", "The mine has closed."),
    (
        "Guests should wear boots.",
        "Guests must wear boots.",
        "“must”",
        "Guests ought to wear boots.",
    ),
    (
        "Police arrested the alleged thief.",
        "Police arrested the thief.",
        "“alleged”",
        "Police arrested a suspected thief.",
    ),
    ("He carried a fake gun.", "He carried a gun.", "“fake”", "He carried a toy gun."),
    ("They saw an attempted coup.", "They saw a coup.", "“attempted”", "They saw an attempt."),
    ("The deputy mayor spoke.", "The mayor spoke.", "“deputy”", "A deputy mayor spoke."),
    ("Ann sued Bob.", "Bob sued Ann.", "other way round", "Bob was sued by Ann."),
    (
        "She will visit Rome or Milan.",
        "She will visit Rome.",
        "“or”",
        "She may visit Milan or Rome.",
    ),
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
    ("Some pupils passed.", "Most pupils passed.", "“some”", "Pupils passed."),
    ("Almost all eggs hatched.", "All eggs hatched.", "“almost”", "Nearly all eggs hatched."),
    (
        "No students in the class passed, teachers said.",
        "No students passed.",
        "“in the class”",
        "No students in the class passed.",
    ),
    (
        "She doubts whether the painter was born in Spain.",
        "She doubts whether the painter was born.",
        "“in Spain”",
        "She doubts whether the painter was born in Spain.",
    ),
    ("Five men left.", "Nine men left.", "“Nine”", "Men left."),
    (
        "The tired pilot did not land in Oslo.",
        "The pilot did not land.",
        "“in Oslo”",
        "The pilot did not land in Oslo.",
    ),
]


@pytest.mark.parametrize(("sentence", "stronger", "named", "sound"), CASES)
def test_a_stronger_claim_is_vetoed_and_its_look_alike_is_not(sentence, stronger, named, sound):
    assert named in veto(stronger, [sentence, stronger])
    assert veto(sound, [sentence, sound]) is None


@pytest.mark.parametrize(
    ("sentence", "sound"),
    [
        ("Is the water safe?", '"Is the water safe?"'),
        ("Is the water safe?", 'She asked, "Is the water safe?"'),
        ('She wrote a song called "Who Knows?', "She wrote a song."),
        ("The index fell 2 percent to close at 90.", "The index closed at 90."),
        ("Rovers beat United 3-1 to clinch the title.", "Rovers clinched the title."),
        ("The team was in Oslo to study the ice.", "The team was studying the ice."),
        ("The mayor met the bishop.", "The bishop met the mayor."),
        ("Former President Ana Lee spoke.", "President Ana Lee spoke."),
        ("They will wait until a hall can be built.", "They will wait until a hall is built."),
    ],
)
def test_a_sound_text_is_not_vetoed(sentence, sound):
    assert veto(sound, [sentence, sound]) is None


def test_a_question_in_quotation_marks_asserts_nothing():
    assert "“?”" in veto("The water is safe.", ['"Is the water safe?"', "The water is safe."])


def test_the_reason_names_the_sentence_in_either_order():
    pair = ["The bank will close.", "The bank may close."]
    assert veto(pair[0], pair) == "Sentence 2 has “may”, and this drops it."
    assert veto(pair[0], pair[::-1]) == "Sentence 1 has “may”, and this drops it."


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
        ("The ferry reportedly sank.", ["The ferry sank, police said.", "A ferry sank."], "doubt"),
    ],
)
def test_a_broken_or_needlessly_hedged_text_is_vetoed(text, sentences, reason):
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
        ("The clerk allegedly lied.", ["The clerk was accused of lying.", "The clerk lied."]),
    ],
)
def test_a_sound_repetition_bare_verb_or_hedge_is_not_vetoed(text, sentences):
    assert veto(text, sentences) is None


def test_an_attribution_may_go():
    assert veto("The driver fled.", ["The driver fled, police said.", "A driver fled."]) is None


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
