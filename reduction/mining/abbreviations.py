"""Whether a full stop ends an abbreviation, and the sentence goes on."""

import re
from functools import cached_property

from reduction.mining.stems import FUNCTION_WORDS

# A name always follows these.
_TITLES = "Mr Mrs Ms Dr Prof Sen Rep Gov Gen Lt Col Sgt Maj Capt Adm Rev St Mt"
_TITLE = re.compile(
    "(?:{})[sS]?|vs?".format("|".join([*_TITLES.split(), *_TITLES.upper().split()]))
)
_INITIAL_OR_NO_VOWEL = re.compile(r"[A-Z]|[B-DF-HJ-NP-TV-Z][b-df-hj-np-tv-xz]+")
# These often stand last in a sentence too.
_MAY_END = re.compile(
    r"(?:\w{1,2}\.)+\w|Jr|Sr|Inc|Corp|Co|Ltd|No|Jan|Feb|Aug|Sept?|Oct|Nov|Dec|Calif|Fla|Va|Pa|Ky"
    r"|Ariz|Mass"
)
_LAST_WORD = re.compile(r"(?<![\w.])([\w.]+)\.\s*$")
_ENDS_A_NAME = re.compile(r"\b[A-Z]\w* (?:of )?\w+\.\s*$")  # As in "the Patriot Act."
_FIRST_WORD = re.compile(r"""\s*["'“‘`(]*(\w+\.?)""")
_OPENERS = {word.title() for word in FUNCTION_WORDS} - {"Will"}  # That is also a name.
# "Pres." is short for a word of the article that has at least so many more letters.
CLIPPED_LENGTHS, LETTERS_CLIPPED = (3, 4), 4
_REACH = 40


class Abbreviations:
    """Those of one article."""

    def __init__(self, text: str) -> None:
        self._text = text

    def join(self, before: str, after: str, *, across_lines: bool = False) -> bool:
        """Whether these are parts of one sentence, with an abbreviation between them. A line break
        usually ends a paragraph, but some files have one wherever a program saw a full stop."""
        end = before[-_REACH:]
        last, first = _LAST_WORD.search(end), _FIRST_WORD.match(after)
        if not (last and first):
            return False
        word, following = last[1], first[1]
        if _TITLE.fullmatch(word):
            return not (across_lines and following in _OPENERS)
        if following in _OPENERS:
            return False
        if _MAY_END.fullmatch(word):
            return not across_lines or following.islower()
        if _INITIAL_OR_NO_VOWEL.fullmatch(word):
            return True
        may_be_clipped = word.istitle() and len(word) in CLIPPED_LENGTHS
        return may_be_clipped and not _ENDS_A_NAME.search(end) and word.lower() in self._clipped

    @cached_property
    def _clipped(self) -> set[str]:
        """The beginnings of long words, except those that also stand without a full stop."""
        words = set(re.findall(r"\w+\.?", self._text.lower()))
        return {
            word[:length]
            for word in words
            for length in CLIPPED_LENGTHS
            if len(word.rstrip(".")) >= length + LETTERS_CLIPPED
        } - words
