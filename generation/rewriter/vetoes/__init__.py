"""Rules that reject a text which claims more than an input does. They need only spaCy's parse.

They cover the differences that an entailment model tends to overlook. The text may be a free
paraphrase, so most rules apply only where the text and an input have the same word and treat it
differently.
"""

from collections.abc import Iterator, Sequence

from generation.language.parser import parse
from generation.rewriter.vetoes import grammar, numbers, quantities, roles
from generation.rewriter.vetoes.comparison import Comparison

# Each looks at the text beside all inputs, and yields whole reasons.
TEXT_RULES = (
    grammar.repetitions,
    grammar.missing_complements,
)
# Each looks at the text beside one input, and yields what follows "Sentence 2" in a reason.
SENTENCE_RULES = (
    numbers.unshared_numbers,
    roles.swapped_arguments,
    roles.other_arguments,
    roles.opposed_connectives,
    quantities.bounds,
    quantities.moved_numbers,
)


def veto(text: str, sentences: Sequence[str]) -> str | None:
    """One sentence that says what is wrong with the text, or None."""
    return next((reason for _, reason in objections(text, sentences)), None)


def objections(text: str, sentences: Sequence[str]) -> Iterator[tuple[str, str]]:
    """The name of each rule that rejects the text, with its reason."""
    doc = parse(text)
    # In alphabetical order, so that the reason does not depend on which sentence came first.
    inputs = sorted(enumerate(sentences, 1), key=lambda numbered: numbered[1])
    comparisons = {number: Comparison(doc, parse(sentence)) for number, sentence in inputs}
    for rule in SENTENCE_RULES:
        for number, comparison in comparisons.items():
            if comparison.source.text != doc.text:
                for reason in rule(comparison):
                    yield rule.__name__, f"Sentence {number} {reason}."
    for text_rule in TEXT_RULES:
        for reason in text_rule(doc, list(comparisons.values())):
            yield text_rule.__name__, reason
