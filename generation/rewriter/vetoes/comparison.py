"""Which words of a sentence the words of a candidate repeat."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from spacy.tokens import Doc, Token

from generation.intersection.wordclasses import is_content, is_mark, lemma, spelling


def key(token: Token) -> str:
    """The same for every form of a word, even where the tagger took it for another class."""
    return spelling(token) if token.like_num else _stem(lemma(token))


@lru_cache(4096)
def _stem(word: str) -> str:
    stem = re.sub(r"(?<=\w{3})(ing|ed|es|e|(?<!s)s)$", "", word.replace(".", ""))
    return re.sub(r"(?<=\w\w)([a-z])\1$", r"\1", stem)


def keys(tokens: Iterable[Token]) -> set[str]:
    return set(map(key, tokens))


def children(token: Token, *deps: str) -> list[Token]:
    return [child for child in token.children if child.dep_ in deps]


def is_content_word(token: Token) -> bool:
    return is_content(token) and (token.like_num or not token.is_stop)


@lru_cache(1024)
def _context(token: Token) -> set[str]:
    near = [token.head, *token.children, *token.doc[max(token.i - 2, 0) : token.i + 3]]
    near += [noun for link in children(token, "prep", "agent") for noun in link.children]
    return keys(t for t in near if t != token and is_content_word(t))


class Comparison:
    """A candidate's `text` beside one `source`."""

    def __init__(self, text: Doc, source: Doc) -> None:
        self.text, self.source = text, source
        self.text_keys = keys(text)
        places = defaultdict(list)
        for token in source:
            places[key(token)].append(token)
        self.matches: dict[Token, list[Token]] = {}
        for token in text:
            if not is_mark(token) and (found := _best_matches(token, places.get(key(token), []))):
                self.matches[token] = found

    def is_dropped(self, token: Token) -> bool:
        """A word of the source that the text has nowhere."""
        return key(token) not in self.text_keys


def _best_matches(token: Token, occurrences: list[Token]) -> list[Token]:
    """Those that keep most of the same context. "Be" and "have" need some."""
    common = lemma(token) in ("be", "have", "do")
    if len(occurrences) < 2 and not common:
        return occurrences
    context = _context(token)
    shared = [len(context & _context(occurrence)) for occurrence in occurrences]
    most = max([*shared, 2 if common else 0])
    return [
        occurrence for occurrence, count in zip(occurrences, shared, strict=True) if count == most
    ]
