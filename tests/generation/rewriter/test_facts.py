import pytest

from generation.language.parser import parse
from generation.rewriter.vetoes.facts import is_name, is_number, mentions


@pytest.mark.parametrize(
    ("candidate", "sentence", "shared"),
    [
        ("It got 62 votes.", "It got sixty-two votes.", True),
        ("It got two votes.", "It got sixty-two votes.", False),
        ("It cost $5.1 billion.", "It cost $5 billion.", False),
        ("It opened in February.", "It opened on Feb. 5.", True),
        ("Ukraine agreed.", "The Ukrainian government agreed.", True),
        ("The FBI agreed.", "The Federal Bureau of Investigation agreed.", True),
        ("The WTO agreed.", "The World Health Organization agreed.", False),
        ("Austria agreed.", "The Australian government agreed.", False),
        ("John Smith agreed.", "Johnson Smith agreed.", False),
        ("A Dutch firm agreed.", "A foreign firm agreed.", False),
    ],
)
def test_a_name_or_number_is_recognized_in_another_form(candidate, sentence, shared):
    facts = [token for token in parse(candidate) if is_name(token) or is_number(token)]
    assert facts
    assert all(mentions(parse(sentence), token) for token in facts) == shared
