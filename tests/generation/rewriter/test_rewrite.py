"""The shipped model, on pairs that it was not taught."""

import subprocess
import sys
from itertools import permutations
from pathlib import Path

import pytest

from evalsite.core.errors import InputError
from generation.rewriter import rewrite
from generation.systems import get_system
from tests.support.guides import blocks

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
    (
        "Duran Duran played a concert in Rome.",
        "Duran Duran played a concert on Friday.",
        "Duran Duran played a concert.",
    ),
    ("It rained.", "It  rained.", "It rained."),
    ("The choir sang in Vienna.", "Wheat prices fell sharply.", ""),
    ("The council approved the budget.", "The council did not approve the budget.", ""),
]


def without_article(text):
    """The opening article is often a near tie, which processors may round differently."""
    return text.removeprefix("The ").removeprefix("A ")


def test_it_writes_what_both_say_in_either_order():
    pairs = [pair[:2] for pair in SHARED]
    made = rewrite.generate_all(pairs + [pair[::-1] for pair in pairs])
    expected = [without_article(pair[2]) for pair in SHARED]
    assert [without_article(output.text) for (output,) in made] == expected * 2
    assert all(output.details["note"] for (output,) in made)


def test_three_sentences_give_the_same_output_in_every_order():
    triple = [
        "The old ferry sank near Oslo on Monday.",
        "The ferry sank in a storm on Monday.",
        "The ferry sank near Oslo, police said.",
    ]
    made = rewrite.generate_all(list(permutations(triple)))
    assert {without_article(output.text) for (output,) in made} == {"ferry sank."}


def test_what_five_of_six_sentences_say_is_left_out():
    openings = [
        "The",
        "On Monday the",
        "After a debate, the",
        "Despite protests, the",
        "At noon the",
    ]
    group = [f"{opening} council closed the pool and the library." for opening in openings]
    (output,) = get_system("rewrite").generate([*group, "The council closed the pool."])
    assert output.text == "The council closed the pool."


@pytest.mark.parametrize("count", [1, 7])
def test_other_numbers_of_sentences_are_refused(count):
    with pytest.raises(InputError, match=f"takes 2 to 6 sentences, not {count}"):
        get_system("rewrite").generate(["It rained."] * count)


@pytest.mark.parametrize(
    ("first", "second", "claim"),
    [
        ("The firm sued the union.", "The union sued the firm.", "sued the"),
        ("The talks ended on Tuesday.", "The talks ended on Friday.", "day"),
        ("The blast killed five soldiers.", "The blast wounded five soldiers.", "killed"),
    ],
)
def test_it_does_not_take_one_side_of_a_difference(first, second, claim):
    assert claim not in rewrite.generate([first, second])[0].text


def test_one_bad_source_does_not_fail_its_batch():
    bad, good = get_system("rewrite").generate_all([["word " * 201, "It rained."], SHARED[1][:2]])
    assert isinstance(bad, InputError)
    assert good[0].text == SHARED[1][2]
    with pytest.raises(InputError, match="empty"):
        get_system("rewrite").generate(["", "It rained."])


def test_it_runs_where_torch_cannot_be_imported():
    script = (
        "import sys; sys.modules.update(torch=None, transformers=None); "
        "from generation.rewriter import rewrite; print(rewrite.generate(sys.argv[1:])[0].text)"
    )
    printed = subprocess.check_output([sys.executable, "-c", script, *SHARED[1][:2]], text=True)
    assert printed.strip() == SHARED[1][2]


def test_the_manuals_example_runs():
    (example,) = blocks("methods/rewriter.md", "python")
    exec(example, {})


def test_the_readmes_example_is_what_it_writes():
    readme = (Path(__file__).parents[3] / "README.md").read_text().splitlines()
    rows = [line for line in readme if line.startswith("| ")][1:4]
    first, second, shown = (row.split("|")[2].strip(" *") for row in rows)
    assert rewrite.generate([first, second])[0].text == shown
