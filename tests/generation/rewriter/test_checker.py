"""The shipped checker, on texts that it was not trained on."""

import pytest

from generation.rewriter import parallel
from generation.rewriter.checker import check, check_all, entailment

PAIR = ["The crew rescued two sailors near Brest on Monday.", "The tired crew saved two sailors."]


@pytest.mark.parametrize("threads", ["1", "3"])
def test_each_text_gets_its_own_verdict(monkeypatch, threads):
    monkeypatch.setenv("OMP_NUM_THREADS", threads)
    texts = ["The crew saved two sailors.", "The tired crew rescued sailors.", "", "word " * 201]
    sound, too_much, empty, overlong = check_all([(text, PAIR) for text in texts])
    assert sound.passed and sound.confidence > 0.8
    assert too_much.reason == "The checker doubts that sentence 1 entails this."
    assert "empty" in empty.reason and "201 tokens" in overlong.reason


@pytest.mark.parametrize(
    ("sentence", "stronger", "sound"),
    [
        (
            "The council did not approve the new budget on Monday, angering teachers.",
            "The council approved the budget.",
            "The council failed to approve the new budget on Monday.",
        ),
        ("The ferry reached Oslo.", "The ferry never reached Oslo.", "A ferry got to Oslo."),
        (
            "The minister denied that he took bribes.",
            "The minister took bribes.",
            "The minister said that he did not take bribes.",
        ),
        (
            "The drug may cause mild headaches.",
            "The drug causes headaches.",
            "The drug could possibly cause headaches.",
        ),
        (
            "The mill will cut jobs if sales fall.",
            "The mill will cut jobs.",
            "The mill may cut jobs.",
        ),
        (
            "The club will fold if the owner leaves.",
            "The owner leaves.",
            "If the owner leaves, the club will fold.",
        ),
        (
            "The clerk was accused of forging the deed.",
            "The clerk forged the deed.",
            "The clerk allegedly forged the deed.",
        ),
        ("We hope to open a cafe.", "We will open a cafe.", "We want to open a cafe."),
        ("The mine closed in May.", "The mine will close.", "The mine has closed."),
        (
            "Police arrested the alleged thief.",
            "Police arrested the thief.",
            "Police arrested a suspected thief.",
        ),
        ("He carried a fake gun.", "He carried a gun.", "He carried a toy gun."),
        ("They saw an attempted coup.", "They saw a coup.", "They saw an attempt."),
        ("The deputy mayor spoke.", "The mayor spoke.", "A deputy mayor spoke."),
        ("She will visit Rome or Milan.", "She will visit Rome.", "She may visit Milan or Rome."),
        ("Almost all eggs hatched.", "All eggs hatched.", "Nearly all eggs hatched."),
        (
            "She doubts whether the painter was born in Spain.",
            "She doubts whether the painter was born.",
            "She doubts whether the painter was born in Spain.",
        ),
    ],
)
def test_a_dropped_negation_hedge_or_limit_fails_and_its_look_alike_passes(
    sentence, stronger, sound
):
    assert not check(stronger, [sentence]).passed
    assert check(sound, [sentence]).passed


def test_a_rule_decides_before_the_model_and_typography_does_not_hide_from_it():
    verdict = check("40 mills closed.", ["Up\u00a0to 40 mills closed.", "40 mills closed today."])
    assert (verdict.passed, verdict.confidence) == (False, None)


def test_a_paraphrase_is_entailed_and_the_converse_of_a_detail_is_not():
    pair = ("Sleep deprivation causes severe headaches.", "Lack of sleep causes headaches.")
    forward, backward = entailment([pair, pair[::-1]])
    assert forward > 0.5 > backward


def test_a_claim_that_the_model_cannot_read_to_the_end_is_not_entailed():
    assert entailment([("北京" * 300, "北京" * 300)]) == [0]


def test_work_that_is_shared_among_threads_comes_back_in_order(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    assert parallel.in_parallel(lambda share: [-n for n in share], range(8)) == [*range(0, -8, -1)]
