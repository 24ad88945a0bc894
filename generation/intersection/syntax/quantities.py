"""The claim that two numbers both support."""

import re
from dataclasses import dataclass

from generation.intersection.syntax.tree import CURRENCIES, Node
from generation.intersection.wordclasses import spelling

_SCALES = {"hundred": 1e2, "thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}
_BOUNDS = {
    "": "exact",
    **dict.fromkeys(["at least", "more than", "over"], "lower"),
    **dict.fromkeys(
        ["at most", "less than", "fewer than", "under", "up to", "as many as"], "upper"
    ),
}


@dataclass(frozen=True)
class Quantity:
    value: float
    currency: str
    bound: str  # "exact", "lower", "upper" or "rough".
    qualifier: str
    text: str  # Without the qualifier.


def quantity(node: Node) -> Quantity | None:
    tokens = list(node.span)
    start = next((n for n, t in enumerate(tokens) if t.like_num or t.is_currency), None)
    if start is None:
        return None
    number = tokens[start:]
    currency = number.pop(0).text if number[0].is_currency else ""
    if number and number[-1].lower_ in CURRENCIES:
        currency = CURRENCIES[number.pop().lower_]
    words = [spelling(t) if t.is_alpha else t.text.replace(",", "") for t in number]
    if not words or not re.fullmatch(r"\d+(\.\d+)?", words[0]):
        return None
    value = float(words[0])
    for token in number[1:]:
        if token.lower_ not in _SCALES:
            return None
        value *= _SCALES[token.lower_]
    qualifier = " ".join(token.lower_ for token in tokens[:start])
    if "-" in qualifier or qualifier.startswith("no"):
        return None
    text = node.span[start:].text
    text = text.lower() if text.isalpha() else text
    return Quantity(value, currency, _BOUNDS.get(qualifier, "rough"), qualifier, text)


def shared_amount(ours: Quantity, theirs: Quantity) -> str | None:
    """The same figure, with a qualifier that is true of both."""
    if (ours.value, ours.currency) != (theirs.value, theirs.currency):
        return None
    bounds = {ours.bound, theirs.bound}
    if ours.qualifier == theirs.qualifier:
        return f"{ours.qualifier} {ours.text}".strip()
    if bounds <= {"exact", "lower"}:
        return f"at least {ours.text}"
    if bounds <= {"exact", "upper"}:
        return f"up to {ours.text}"
    return f"about {ours.text}"


def weaker_amount(ours: Quantity, theirs: Quantity) -> str | None:
    """For two different counts, "at least" the smaller."""
    if ours.currency != theirs.currency or not {ours.bound, theirs.bound} <= {"exact", "lower"}:
        return None
    return f"at least {min(ours, theirs, key=lambda amount: amount.value).text}"
