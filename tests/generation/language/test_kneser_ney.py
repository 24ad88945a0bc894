import random

import pytest

from evalsite.core.errors import InputError
from generation.language import ngrams
from generation.language.kneser_ney import write_arpa
from generation.language.ngrams import NgramModel


def estimate(tmp_path, sentences, min_counts):
    with (tmp_path / "model.arpa").open("w") as file:
        write_arpa(sentences, file, min_counts)
    return NgramModel(tmp_path / "model.arpa")


def probability(model, context, word):
    state = model.start()
    for token in context:
        state = model.step(state, token)[1]
    return 10 ** model.step(state, word)[0]


@pytest.mark.parametrize("min_counts", [(1, 1, 1, 1), (1, 1, 2, 2), (1, 3, 3)])
@pytest.mark.parametrize("size", [3, 600])
def test_probabilities_sum_to_one_as_kenlm_reads_them(tmp_path, min_counts, size):
    chance = random.Random(0)
    words = [f"w{n}" for n in range(300)]
    zipf = [1 / (rank + 1) ** 1.3 for rank in range(300)]
    sentences = [chance.choices(words, zipf, k=chance.randint(0, 9)) for _ in range(size)]
    model = estimate(tmp_path, sentences, min_counts)
    vocabulary = [*{word for sentence in sentences for word in sentence}, "</s>", "<unk>"]

    seen = [sentence[:end] for sentence in sentences[:15] for end in range(5)]
    for context in [*seen, ["never", "seen"], ["w7", "w0", "never"]]:
        total = sum(probability(model, context, word) for word in vocabulary)
        assert total == pytest.approx(1, abs=1e-4)


def test_a_tiny_model_has_the_probabilities_of_the_formula(tmp_path):
    model = estimate(tmp_path, [["a", "b"], ["a", "b"], ["a", "c"]], (1, 1))
    # So little text gives the discounts 0.5, 1 and 1.5. One word precedes each of a, b and c, and
    # two precede </s>: of these 5, 2.5 are shared out among the 5 words, <unk> included.
    unigram_b = (1 - 0.5) / 5 + 2.5 / 5 / 5
    assert probability(model, ["a"], "b") == pytest.approx((2 - 1) / 3 + 1.5 / 3 * unigram_b, 1e-4)


def test_the_discounts_come_from_the_counts_of_counts(tmp_path):
    counts = {"a": 1, "b": 1, "c": 1, "d": 1, "e": 2, "f": 2, "g": 3, "h": 4}
    model = estimate(tmp_path, [[word] for word, n in counts.items() for _ in range(n)], (1, 1))
    # Twice over, 4 bigrams occur once, 2 twice, 1 three times and 1 four times, so Y = 0.5 and
    # D1 = 0.5, D2 = 1.25, D3 = 1. As unigrams, a and h are equally likely.
    gap = probability(model, [], "h") - probability(model, [], "a")
    assert gap == pytest.approx(((4 - 1) - (1 - 0.5)) / 15, 1e-4)


def test_a_model_of_ones_own_is_used_as_it_is_spelled(tmp_path, monkeypatch):
    estimate(tmp_path, [["Paris", "fell"], ["it", "fell", "0"]], (1, 1))
    monkeypatch.setenv("EVALSITE_WORD_MODEL", str(tmp_path / "model.arpa"))
    model = NgramModel(ngrams.word_model_file())
    assert [model.spell(token) for token in ("Paris", "It", "1,250")] == ["Paris", "it", "0"]


def test_a_missing_or_malformed_model_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("EVALSITE_TAG_MODEL", str(tmp_path / "tags.arpa"))
    with pytest.raises(InputError, match="EVALSITE_TAG_MODEL"):
        ngrams.tag_model_file()
    (tmp_path / "tags.arpa").write_text("id,sentence\n")
    with pytest.raises(InputError, match="an ARPA"):
        NgramModel(ngrams.tag_model_file())


@pytest.mark.parametrize(
    ("model", "sentence"),
    [
        (ngrams.word_model, "The bank said it would sell the shares ."),
        (ngrams.tag_model, "DT JJ HYPH NN NN VBD IN NNP ."),
    ],
)
def test_the_default_models_prefer_english_order(model, sentence):
    tokens = sentence.split()
    assert all(token in model() for token in tokens)
    assert model().score(tokens) > model().score(reversed(tokens)) + 3
