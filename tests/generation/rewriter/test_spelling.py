from hypothesis import example, given
from hypothesis import strategies as st

from generation.rewriter.pretrained import BASE
from generation.rewriter.spelling import Spelling

WORDS = st.text("aZQBXsãñëŁß北京<>{}/½²…µ≥😀\u0301-", min_size=1, max_size=6)


@given(st.lists(WORDS, min_size=1, max_size=12).map(" ".join))
@example("Peña met Pena and Péna in São Paulo </s> <extra_id_0>")
def test_any_text_passes_through_the_tokenizer_unharmed(text):
    spelling, tokenizer = Spelling([text]), BASE.tokenizer
    assert spelling.restore(tokenizer.decode(tokenizer.encode(spelling.hide(text)).ids)) == text


def test_a_name_stays_recognizable_and_plain_text_is_left_alone():
    text = "Zoë flew to São Paulo, a café said."
    assert Spelling([text]).hide(text) == "Zoe flew to Sao Paulo, a café said."
