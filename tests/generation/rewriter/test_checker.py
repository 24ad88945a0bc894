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


def test_a_rule_decides_before_the_model_and_typography_does_not_hide_from_it():
    verdict = check("The mill closed.", ["The mill didn’t close.", "The mill closed today."])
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
