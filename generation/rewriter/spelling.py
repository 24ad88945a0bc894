"""Carrying what the base's vocabulary cannot spell, such as "Łódź" or "<", through the model."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import count, product

from generation.rewriter.pretrained import BASE

# A word with any accents that stand as characters of their own, or one symbol.
_PIECE = re.compile(r"(?:[^\W_]|[\u0300-\u036f])+|\S")


class Spelling:
    """A stand-in for each word or symbol of the texts that the tokenizer would lose or change."""

    def __init__(self, texts: Sequence[str]) -> None:
        taken = " ".join(texts)
        codes = (code for code in _codes() if code not in taken)
        self._stand_ins: dict[str, str] = {}
        for piece in sorted({*_PIECE.findall(taken)}):
            if not _is_spelled(piece):
                plain = _without_accents(piece)
                usable = len(plain) > 2 and plain.isalpha() and _is_spelled(plain)
                self._stand_ins[piece] = plain if usable and plain not in taken else next(codes)
                taken += f" {self._stand_ins[piece]}"

    def hide(self, text: str) -> str:
        return _PIECE.sub(lambda piece: self._stand_ins.get(piece[0], piece[0]), text)

    def restore(self, text: str) -> str:
        originals = {stand_in: piece for piece, stand_in in self._stand_ins.items()}
        if not originals:
            return text
        pattern = "|".join(sorted(originals, key=len, reverse=True))
        return re.sub(pattern, lambda stand_in: originals[stand_in[0]], text)


@lru_cache(maxsize=10_000)
def _is_spelled(piece: str) -> bool:
    tokenizer = BASE.tokenizer
    return tokenizer.decode(tokenizer.encode(piece).ids) == piece


def _without_accents(word: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))


def _codes() -> Iterator[str]:
    """ZQ, ZX, …, ZBQ, …: no code starts another, so they can stand side by side."""
    for length in count():
        for letters in product("BDFGKLMPRT", repeat=length):
            yield from (f"Z{''.join(letters)}{last}" for last in "QXJVW")
