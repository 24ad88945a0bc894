"""Neither `guarded` nor `trim` keeps a claim and deletes what qualifies it, however eager."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reduction.mining.sentence import parse
from reduction.rules.guarded import Guarded
from reduction.rules.rule import Rule
from reduction.rules.spans import Tree, optional_spans
from reduction.trimming import shorten

# A sentence, a word of its claim, and what must then stay too.
QUALIFIED = [
    ("The blast killed one guard and possibly two on Monday.", "two", "possibly"),
    ("One and possibly two ferries sank in the storm.", "two", "possibly"),
    ("The economy is growing too fast, the bank said.", "growing", "too fast"),
    ("The old mill will close in June if sales fall.", "close", "if sales fall"),
    ("Unless it rains, the match will start at noon.", "start", "nless it rains"),
    ("The old mill will stay open as long as orders come in.", "stay", "as long as orders come"),
    ("The young clerk allegedly stole the money on Friday.", "stole", "allegedly"),
    ("Police arrested the suspected thief in Oslo.", "thief", "suspected"),
    ("The old ferry almost sank near Oslo.", "sank", "almost"),
    ("The new drug may cause mild headaches.", "cause", "may"),
    ("The old ferry did not sink on Monday.", "sink", "not"),
    ("No passengers were hurt in the crash.", "hurt", "No"),
    ("The inspectors found no weapons in the house.", "found", "no"),
    ("The mayor did not say that the ferry had sunk.", "sunk", "not say"),
    ("The tests may show that the water is safe.", "safe", "may show"),
    ("The mayor denied that the ferry had sunk.", "sunk", "denied"),
    ("The firm will close the mill or sell it.", "close", "or sell"),
]


@pytest.mark.parametrize(("text", "claim", "qualifier"), QUALIFIED)
def test_guarded_keeps_the_qualifier(text, claim, qualifier):
    (sentence,) = parse([text])
    # Whatever its rules say, `guarded` deletes only these spans. All that spare the claim go.
    (position,) = [at for at, token in enumerate(sentence.tokens) if token.word == claim]
    spans = optional_spans(Tree(sentence))
    gone = {at for span in spans if position not in span.positions for at in span.positions}
    left = " ".join(token.word for at, token in enumerate(sentence.tokens) if at not in gone)
    assert claim in left
    assert qualifier.lower() in left


@pytest.mark.parametrize(("text", "claim", "qualifier"), QUALIFIED)
def test_trim_keeps_the_qualifier_although_the_model_wants_only_the_claim(text, claim, qualifier):
    (sentence,) = parse([text])
    chances = [float(token.word == claim) for token in sentence.tokens]
    output = shorten(sentence, chances, None).text
    assert claim in output
    assert qualifier in output


@pytest.mark.parametrize(
    ("text", "wanted", "phrase"),
    [
        ("The firm closed its old mill on Monday.", "mill", "its mill"),
        ("The mill closed because of a long strike.", "because", "because of a strike"),
        ("The ship sailed out of the old harbour.", "out", "out of the harbour"),
        ("The court fined a credit card company on Monday.", "card", "credit card company"),
        ("The storm closed the largest port on Monday.", "port", "the largest port"),
        ("The team won its third title on Monday.", "title", "its third title"),
    ],
)
def test_trim_keeps_a_phrase_whole_enough_to_read(text, wanted, phrase):
    (sentence,) = parse([text])
    chances = [float(token.word == wanted) for token in sentence.tokens]
    assert phrase in shorten(sentence, chances, None).text


@pytest.mark.parametrize("amount", ["$500", "£20m", "¥300", "₹300", "5%"])
def test_both_keep_an_amount_with_its_sign(amount):
    (sentence,) = parse([f"The club paid about {amount} to the union in January."])
    chances = [float(any(map(str.isdigit, token.word))) for token in sentence.tokens]
    assert amount in shorten(sentence, chances, None).text
    assert amount in Guarded([Rule((), 9, weight=5)]).apply(sentence, 0.1).text


def test_both_may_drop_an_attribution_and_a_whole_hedged_aside():
    (sentence,) = parse(["Police said that the ferry, which was probably overloaded, sank."])
    chances = [float(token.word in ("the", "ferry", "sank")) for token in sentence.tokens]
    assert shorten(sentence, chances, None).text == "The ferry sank."
    assert Guarded([Rule((), 9, weight=5)]).apply(sentence).text == "The ferry sank."


@settings(max_examples=40)
@given(st.randoms(use_true_random=False), st.none() | st.floats(0.05, 1))
def test_trim_only_deletes_whatever_the_chances(random, ratio):
    text = "On Monday, Łódź's well-known mayor said that an old bridge (p<0.05) would not open."
    (sentence,) = parse([text])
    reduction = shorten(sentence, [random.random() for _ in sentence.tokens], ratio)
    kept = "".join(piece for piece, rule in reduction.runs() if not rule)
    assert "".join(kept.lower().split()) == "".join(reduction.text.lower().split())
    assert "open" not in reduction.text or "not open" in reduction.text
    assert "an bridge" not in reduction.text


@pytest.mark.parametrize(
    ("text", "wanted", "phrase"),
    [
        ("The mayor and his deputy were arrested.", "arrested", "and his deputy were"),
        ("Ann and Bo live in a flat.", "live", "Ann and Bo live"),
        ("One and possibly two people died in the fire.", "died", "One and possibly two people"),
    ],
)
def test_trim_keeps_what_makes_a_subject_plural(text, wanted, phrase):
    (sentence,) = parse([text])
    chances = [float(token.word == wanted) for token in sentence.tokens]
    assert phrase in shorten(sentence, chances, None).text
