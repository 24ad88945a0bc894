"""Two ways to score with an ARPA file: KenLM where it builds, and plain Python elsewhere."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from evalsite.core.errors import InputError

START, END, UNKNOWN = "<s>", "</s>", "<unk>"
_UNKNOWN_BY_DEFAULT = -100.0  # As in KenLM, for a model that does not list <unk>.

History = tuple[str, ...]


class KenlmModel:
    def __init__(self, path: Path) -> None:
        import kenlm

        options = kenlm.Config()
        options.show_progress = False
        options.arpa_complain = kenlm.ARPALoadComplain.NONE
        try:
            self._model = kenlm.Model(str(path), options)
        except OSError as error:
            raise InputError(f"{path} is neither an ARPA nor a KenLM model.") from error
        self._new_state = kenlm.State
        self.order: int = self._model.order

    def __contains__(self, word: str) -> bool:
        return word in self._model

    def score(self, words: Sequence[str], bos: bool, eos: bool) -> float:
        return self._model.score(" ".join(words), bos, eos)

    def start(self, bos: bool) -> Any:
        state = self._new_state()
        (self._model.BeginSentenceWrite if bos else self._model.NullContextWrite)(state)
        return state

    def step(self, state: Any, word: str) -> tuple[float, Any]:
        following = self._new_state()
        return self._model.BaseScore(state, word, following), following


class ArpaModel:
    """Each n-gram's log probability and back-off weight, as the two parts of a complex number."""

    def __init__(self, path: Path) -> None:
        self._grams: dict[str, complex] = {UNKNOWN: _UNKNOWN_BY_DEFAULT}
        refusal = f"{path} is not an ARPA model. KenLM's binary files need the package kenlm."
        self.order = 0
        try:
            with path.open(encoding="utf-8") as file:
                for line in file:
                    if "\t" in line:
                        probability, gram, *backoff = line.rstrip("\n").split("\t")
                        self._grams[gram] = complex(float(probability), *map(float, backoff[:1]))
                    elif line.startswith("ngram "):
                        self.order += 1
        except ValueError as error:
            raise InputError(refusal) from error
        if not self.order:
            raise InputError(refusal)

    def __contains__(self, word: str) -> bool:
        return word != UNKNOWN and word in self._grams

    def score(self, words: Sequence[str], bos: bool, eos: bool) -> float:
        total, history = 0.0, self.start(bos)
        for word in [*words, END] if eos else words:
            score, history = self.step(history, word)
            total += score
        return total

    def start(self, bos: bool) -> History:
        return (START,) if bos else ()

    def step(self, history: History, word: str) -> tuple[float, History]:
        gram = (*history, word if word in self._grams else UNKNOWN)
        following, backoff = gram[1:] if len(gram) == self.order else gram, 0.0
        while (found := self._grams.get(" ".join(gram))) is None:
            backoff += self._grams.get(" ".join(gram[:-1]), 0).imag
            gram = gram[1:]
        return backoff + found.real, following
