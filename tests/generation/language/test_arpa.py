import random

import pytest

from evalsite.core.errors import InputError
from generation.language import ngrams
from generation.language.arpa import ArpaModel, KenlmModel
from generation.language.kneser_ney import write_arpa


@pytest.mark.parametrize("min_counts", [(1, 1), (1, 1, 2, 2)])
def test_plain_python_and_kenlm_agree(tmp_path, min_counts):
    pytest.importorskip("kenlm")
    chance, words = random.Random(0), [*"abcdefg", "é", '"', "\\"]
    sentences = [
        chance.choices(words, range(10, 0, -1), k=chance.randint(0, 8)) for _ in range(400)
    ]
    with (path := tmp_path / "model.arpa").open("w", encoding="utf-8") as file:
        write_arpa(sentences, file, min_counts)
    ours, theirs = ArpaModel(path), KenlmModel(path)

    assert ours.order == theirs.order
    for word in ("a", "é", "unseen", "<unk>", "</s>"):
        assert (word in ours) == (word in theirs)
    for _ in range(300):
        text = chance.choices([*words, "unseen"], k=chance.randint(0, 9))
        ends = chance.random() < 0.5, chance.random() < 0.5
        assert ours.score(text, *ends) == pytest.approx(theirs.score(text, *ends), abs=1e-4)


def test_without_kenlm_the_default_tag_model_scores_the_same(monkeypatch):
    tags = ["DT", "JJ", "HYPH", "NN", "VBD", "IN", "NNP", "."]
    expected = ngrams.tag_model().score(tags)
    monkeypatch.setattr(ngrams, "find_spec", lambda module: None)
    assert ngrams.NgramModel(ngrams.tag_model_file()).score(tags) == pytest.approx(expected, 1e-5)


@pytest.mark.parametrize("content", [b"", b"id\tsentence\n", b"mmap lm \xff\x00\xfe"])
def test_a_file_of_another_kind_is_refused(tmp_path, content):
    (tmp_path / "model").write_bytes(content)
    with pytest.raises(InputError, match="not an ARPA model"):
        ArpaModel(tmp_path / "model")
