"""The 4-gram models of words and of tags: estimated once into the cache, and scored."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from generation.language import config, pieces, resources
from generation.language.arpa import ArpaModel, KenlmModel
from generation.language.cache import publish, staging
from generation.language.tokens import normalize

# Part of the files' names: raise it when the training text or `normalize` changes.
VERSION = 1


class NgramModel:
    """Log10 probabilities of spaCy's tokens or tags, passed as they stand in the parse."""

    def __init__(self, path: Path) -> None:
        self._model = (KenlmModel if find_spec("kenlm") else ArpaModel)(path)
        self.order: int = self._model.order
        self.spell = lru_cache(maxsize=20_000)(self._spell)

    def _spell(self, token: str) -> str:
        # Trying the token itself first suits tags, and a user's model that keeps case.
        return token if token in self._model else normalize(token)

    def __contains__(self, token: str) -> bool:
        return self.spell(token) in self._model

    def score(self, tokens: Iterable[str], bos: bool = True, eos: bool = True) -> float:
        """The whole sequence; `bos` and `eos` say whether it starts and ends a sentence."""
        return self._model.score(list(map(self.spell, tokens)), bos, eos)

    def start(self, bos: bool = True) -> Any:
        """The state for `step` at the start of a sentence, or with no context. States hash."""
        return self._model.start(bos)

    def step(self, state: Any, token: str) -> tuple[float, Any]:
        """One token's score after `state`, and the next state. "</s>" ends the sentence."""
        return self._model.step(state, self.spell(token))


@cache
def word_model() -> NgramModel:
    return NgramModel(word_model_file())


@cache
def tag_model() -> NgramModel:
    return NgramModel(tag_model_file())


def word_model_file() -> Path:
    return config.word_model_file() or _estimated("words")


def tag_model_file() -> Path:
    return config.tag_model_file() or _estimated("tags")


def _estimated(unit: str) -> Path:
    path = config.cache_folder() / f"{unit}-{VERSION}.arpa"
    if path.is_file():
        return path

    from generation.language import training_text
    from generation.language.kneser_ney import write_arpa
    from generation.language.preparation import preparing

    resources.spacy_model()  # Any download comes before this task's own bar is shown.
    for name in pieces.CORPORA:
        resources.folder(name)
    sequences = training_text.word_sequences if unit == "words" else training_text.tag_sequences
    with staging(unit) as folder:
        if not path.is_file():
            staged = folder / path.name
            with (
                preparing(f"Estimating the 4-gram model of {unit} (once)", None),
                staged.open("w", encoding="utf-8") as file,
            ):
                write_arpa(sequences(), file)
            publish(staged, path)
    return path
