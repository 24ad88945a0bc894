"""The shipped model, on pairs that it was not taught."""

import subprocess
import sys
from pathlib import Path

import pytest

from evalsite.core.errors import InputError
from generation.rewriter import rewrite
from generation.systems import get_system

SHARED = [
    (
        "The drug is known to cause mild headaches.",
        "The drug may cause mild headaches and fever.",
        "The drug may cause mild headaches.",
    ),
    (
        "The tired crew rescued two sailors.",
        "The crew rescued two sailors near Brest on Monday.",
        "The crew rescued two sailors.",
    ),
    (
        "Łukasz Peña opened a shop in São Paulo on Monday.",
        "Łukasz Peña opened a small shop in São Paulo.",
        "Łukasz Peña opened a shop in São Paulo.",
    ),
    (
        "The 北京 trial found an effect at p < 0.05 in March.",
        "The large 北京 trial found an effect at p < 0.05.",
        "The 北京 trial found an effect at p < 0.05.",
    ),
    ("Duran Duran played in Rome.", "Duran Duran played on Friday.", "Duran Duran played."),
    ("It rained.", "It  rained.", "It rained."),
    ("The choir sang in Vienna.", "Wheat prices fell sharply.", ""),
    ("The council approved the budget.", "The council did not approve the budget.", ""),
]


def test_it_writes_what_both_say_in_either_order():
    pairs = [pair[:2] for pair in SHARED]
    made = rewrite.generate_all(pairs + [pair[::-1] for pair in pairs])
    assert [output.text for (output,) in made] == [pair[2] for pair in SHARED] * 2
    assert all(output.details["note"] for (output,) in made)


def test_one_bad_source_does_not_fail_its_batch():
    bad, good = get_system("rewrite").generate_all([["word " * 201, "It rained."], SHARED[1][:2]])
    assert isinstance(bad, InputError)
    assert good[0].text == SHARED[1][2]
    with pytest.raises(InputError, match="empty"):
        rewrite.generate(["", "It rained."])


def test_it_runs_where_torch_cannot_be_imported():
    script = (
        "import sys; sys.modules.update(torch=None, transformers=None); "
        "from generation.rewriter import rewrite; print(rewrite.generate(sys.argv[1:])[0].text)"
    )
    printed = subprocess.check_output([sys.executable, "-c", script, *SHARED[1][:2]], text=True)
    assert printed.strip() == SHARED[1][2]


def test_the_readmes_example_is_what_it_writes():
    readme = (Path(__file__).parents[3] / "README.md").read_text().splitlines()
    rows = [line for line in readme if line.startswith("| ")][1:4]
    first, second, shown = (row.split("|")[2].strip(" *") for row in rows)
    assert rewrite.generate([first, second])[0].text == shown
