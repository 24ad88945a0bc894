import pytest

from evalsite.core.errors import InputError
from generation.language.lexicon import Lexicon, lexicon
from generation.language.resources import folder
from generation.language.wordnet import WordNet


def test_paraphrase_pairs_work_both_ways():
    own = Lexicon(WordNet(folder("wordnet")), [("big", "large")])
    assert (own.paraphrases("big"), own.paraphrases("large")) == (("large",), ("big",))


def test_variants_come_from_wordnet_unless_a_catvar_file_is_set(tmp_path):
    assert "nomination" in lexicon().variants("nominate", "NOUN")
    (path := tmp_path / "catvar").write_text("blorp_V%3#blorpage_N%1#blorpy_AJ%1\nlone_AJ%1\n")
    own = Lexicon(WordNet(folder("wordnet")), [], path)
    assert own.variants("blorp", "NOUN") == ("blorpage",)
    assert own.variants("nominate", "NOUN") == ()


def test_a_file_that_is_not_catvar_is_refused(tmp_path):
    (path := tmp_path / "notes").write_text("Some other text.\n")
    with pytest.raises(InputError, match="not a CatVar file"):
        Lexicon(WordNet(folder("wordnet")), [], path)
