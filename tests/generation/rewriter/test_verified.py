from importlib.util import find_spec
from types import SimpleNamespace

import pytest

from evalsite.core.errors import InputError
from generation import interface
from generation.intersection.verified import generate
from generation.rewriter import rewrite, verified

neural = pytest.mark.skipif(not find_spec("torch"), reason="The extra [neural] is not installed.")

PAIR = ["The crew rescued two sailors near Brest on Monday.", "The tired crew rescued two sailors."]


def test_without_the_extra_the_message_gives_the_command(monkeypatch):
    monkeypatch.setattr(interface, "find_spec", lambda module: None)
    with pytest.raises(InputError, match=r"pip install .*\[neural\]"):
        generate(PAIR)


@neural
def test_it_returns_the_fullest_candidate_that_both_entail():
    (output,) = verified.generate(PAIR)
    assert output.text == "The crew rescued two sailors."
    assert output.details["entailment"] >= 0.9


@neural
def test_its_own_model_decides_among_the_rewriters_candidates(monkeypatch):
    offered = [("The tired crew rescued two sailors.", -0.1), ("The crew rescued sailors.", -3)]
    writer = SimpleNamespace(write=lambda asked, beams: [offered] * len(asked))
    monkeypatch.setattr(verified.model, "writer", lambda: writer)
    assert verified.generate(PAIR)[0].text == offered[1][0]
    offered.pop()
    assert verified.generate(PAIR)[0].details["note"] == rewrite.NONE_ENTAILED


@neural
@pytest.mark.parametrize(
    ("first", "second", "claim"),
    [
        ("The firm sued the union.", "The union sued the firm.", "sued the"),
        ("The council approved the budget.", "The council did not approve the budget.", "approv"),
        ("The talks ended on Tuesday.", "The talks ended on Friday.", "day"),
        ("The blast killed five soldiers.", "The blast wounded five soldiers.", "killed"),
    ],
)
def test_it_is_strict(first, second, claim):
    assert claim not in verified.generate([first, second])[0].text


@neural
def test_it_accepts_a_paraphrase_that_the_lexicon_lacks():
    pair = ["Lack of sleep causes headaches.", "Sleep deprivation causes headaches in adults."]
    assert "sleep" in verified.generate(pair)[0].text.lower()


@neural
def test_nothing_in_common_gives_an_empty_output():
    (output,) = verified.generate(["The choir sang in Vienna.", "Wheat prices fell sharply."])
    assert (output.text, output.details["note"]) == ("", rewrite.NO_SHARED_CLAIM)


@neural
def test_a_folder_that_holds_no_model_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("EVALSITE_NLI_MODEL", str(tmp_path))
    with pytest.raises(InputError, match="EVALSITE_NLI_MODEL"):
        verified.generate(PAIR)
