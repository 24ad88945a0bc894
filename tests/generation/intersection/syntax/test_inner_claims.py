"""Claims that one sentence makes only in passing, and the look-alikes that it does not make."""

import pytest

from generation.intersection.syntax import trimmings
from tests.generation.intersection.syntax.outputs import outputs

MADE = {
    "an accusation is a report": (
        "A clerk has been accused of forging the deed.",
        "A clerk forged the deed last spring.",
        "It is reported that a clerk forged the deed.",
    ),
    "a feared possibility is a reported one": (
        "Engineers fear that the old dam could collapse.",
        "The dam could collapse within days.",
        "It is reported that the dam could collapse.",
    ),
    "how something happened grants that it did": (
        "Guards could say little about how the tiger escaped from the zoo.",
        "A tiger escaped from the zoo on Monday.",
        "A tiger escaped from the zoo.",
    ),
    "a conviction grants the deed": (
        "The clerk was convicted of forging the deed.",
        "The clerk forged the deed last spring.",
        "The clerk forged the deed.",
    ),
    "an outcome": (
        "Rovers beat United on Sunday to clinch the title.",
        "Rovers clinched the title.",
        "Rovers clinched the title.",
    ),
    "an aside is outside a negation": (
        "The pilot, who owned the plane, did not speak.",
        "The pilot owned the plane for years.",
        "The pilot owned the plane.",
    ),
    "an opening or": (
        "Or rather, the mill closed in May.",
        "The old mill closed in May.",
        "he mill closed in May.",
    ),
    "a description beside a name": (
        "Anna Berg, the director of the city museum, resigned.",
        "Thieves robbed Anna Berg, the director of the city museum.",
        "Anna Berg was the director of the city museum.",
    ),
    "a request is a wish": (
        "The tenants asked the council to repair the roof.",
        "The tenants want the council to repair the roof.",
        "The tenants want the council to repair the roof.",
    ),
    "a pronoun takes up a shared subject": (
        "Coral reefs shelter fish, but they are threatened by pollution.",
        "Coral reefs are threatened by pollution.",
        "Coral reefs are threatened by pollution.",
    ),
    "what describes the object of a plan is granted": (
        "The city plans to replace a bridge that collapsed in May.",
        "A bridge collapsed in May after heavy rain.",
        "A bridge collapsed in May.",
    ),
    "a government acts for its country": (
        "Norway's parliament banned the pesticide on Monday.",
        "Norway banned the pesticide.",
        "Norway banned the pesticide.",
    ),
    "it and they": (
        "It closed the factory in May.",
        "They closed the factory.",
        " closed the factory.",
    ),
    "an age stands for a person": (
        "Divers rescued an 8-year-old girl.",
        "Divers rescued 8-year-old Tom Baker.",
        "Divers rescued an 8-year-old.",
    ),
    "a plural possessive keeps its apostrophe": (
        "The players' angry union rejected the offer.",
        "The players' new union rejected the offer.",
        "The players' union rejected the offer.",
    ),
}


@pytest.mark.parametrize(("first", "second", "expected"), MADE.values(), ids=MADE)
def test_a_claim_made_in_passing_is_shared(first, second, expected):
    for output in outputs(first, second):
        assert output.endswith(expected)
        assert "some" not in output.lower()


@pytest.mark.parametrize(
    ("first", "second", "forbidden"),
    [
        ("The clerk was not accused of forging the deed.", "The clerk forged the deed.", "forg"),
        ("The clerk denied claims that he forged the deed.", "He forged the deed.", "forg"),
        ("The clerk was not convicted of forging the deed.", "The clerk forged the deed.", "forg"),
        ("Engineers fear that the dam collapsed.", "The dam collapsed.", "collaps"),
        ("She went to Paris to buy a car.", "She bought a car.", "bought"),
        ("She moved to Paris to become a painter.", "She became a painter.", "became"),
        ("Rovers needed a win to clinch the title.", "Rovers clinched the title.", "clinched"),
        ("She wants to marry a man who owns a castle.", "A man owns a castle.", "owns"),
        ("The court lacked the power to fine him.", "The court lacked power.", "was a power"),
        ("The state plans to close the mine.", "The state closed the mine.", "close"),
        ("French troops shelled German posts.", "German troops shelled French posts.", "French"),
    ],
)
def test_a_claim_that_is_only_entertained_is_not(first, second, forbidden):
    for output in outputs(first, second):
        assert forbidden not in output


def test_a_trimming_keeps_the_unshared_words_that_connect_shared_ones():
    found = trimmings(
        [
            "On Monday the tired crew hauled two sailors from the sea near Brest.",
            "Two sailors owe their lives to the crew.",
        ]
    )
    assert "The crew hauled two sailors." in found
    assert not any(word in text for text in found for word in ("Monday", "tired", "Brest"))
