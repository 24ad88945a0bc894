import pytest

from generation.rewriter.vetoes import objections


@pytest.mark.parametrize(
    ("candidate", "sentence", "shared"),
    [
        ("It got 62 votes.", "It got sixty-two votes.", True),
        ("It got two votes.", "It got sixty-two votes.", False),
        ("It cost $5.1 billion.", "It cost $5 billion.", False),
        ("It opened on May 5.", "It opened on the 5th of May.", True),
    ],
)
def test_a_number_is_recognized_in_another_form(candidate, sentence, shared):
    assert ("unshared_numbers" not in dict(objections(candidate, [sentence]))) == shared
