"""Systems read plain text, so that typesetting never changes which words they write."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import regex

_PLAIN = {
    **dict.fromkeys("‘’‚‛ʼ′", "'"),
    **dict.fromkeys("“”„‟«»″", '"'),
    **dict.fromkeys("‐‑‒–−", "-"),
    **dict.fromkeys("—―", "--"),
    "…": "...",
    **{ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄﬅﬆ"},
}
# Joiners, selectors and tags are part of the spelling in Persian, in Indic scripts and in emoji.
_SPELLING = r"[\p{Join_Control}\p{Variation_Selector}\U000e0020-\U000e007f]"
_INVISIBLE = (
    rf"(?:(?!{_SPELLING})[\p{{Default_Ignorable_Code_Point}}\0-\b\x0e-\x1b\x7f]"
    r"|(?<![^\p{Latin}\p{P}\s0-9])\p{Join_Control})"
)
_ACCENTED = rf"\p{{L}}(?:{_INVISIBLE}*+\p{{M}})+"
# Most of a text stays as it is, and is passed over at once. An accent may follow its last letter.
_ORDINARY = r"[!-~]+(?: [!-~]+)*(?=[!-~])"
_PIECE = regex.compile(
    rf"(?P<ordinary>{_ORDINARY})|(?P<gap>(?:{_INVISIBLE}|\p{{Zs}})+)|{_ACCENTED}|[{''.join(_PLAIN)}]"
)
_SPACE, _UNSEEN = regex.compile(r"\p{Zs}"), regex.compile(_INVISIBLE)
_BLANK = regex.compile(rf"(?:{_INVISIBLE}|[\s\x1c-\x1f])*+")
_MARK = regex.compile(r"""['"]|--?|\.\.\.""")
_BEFORE, _AFTER = regex.compile(r"(?r)\w*"), regex.compile(r"\w*")


@dataclass(frozen=True)
class Plain:
    """`places` has the position in `written` of each character of `text`, and of its end."""

    written: str
    text: str
    places: Sequence[int]

    @classmethod
    def of(cls, written: str) -> "Plain":
        if _is_plain(written):
            return cls(written, written, range(len(written) + 1))
        pieces: list[str] = []
        places: list[int] = []
        at = 0
        for found in _PIECE.finditer(written):
            if found.lastgroup == "ordinary":
                continue
            start, end = found.span()
            if found["gap"]:
                spaced = _SPACE.search(found[0]) and start and end < len(written)
                new = " " if spaced else ""
            else:
                rest = _UNSEEN.sub("", found[0])[1:]
                new = unicodedata.normalize("NFC", _PLAIN.get(found[0][0], found[0][0]) + rest)
            pieces += [written[at:start], new]
            places += [*range(at, start), *[start] * len(new)]
            at = end
        places += range(at, len(written) + 1)
        return cls(written, "".join(pieces) + written[at:], places)

    def span(self, start: int, end: int) -> tuple[int, int]:
        return self.places[start], self.places[end]


def plain(text: str) -> str:
    """Without invisible characters, and with the marks and the space of a typewriter."""
    return text if _is_plain(text) else Plain.of(text).text


def _is_plain(text: str) -> bool:
    """A quick test that most English passes."""
    return text.isascii() and text.isprintable() and "  " not in f" {text} "


def is_blank(text: str) -> bool:
    """Whether nothing of it can be seen."""
    starts_visibly = "!" <= text[:1] <= "~"
    return not starts_visibly and bool(_BLANK.fullmatch(text))


def plain_words(text: str) -> list[str]:
    """One for each token of a text whose tokens are counted."""
    return [plain(word) or word for word in text.split()]


def typeset(output: str, sources: Sequence[Plain]) -> str:
    """Each quotation mark and dash as the sources write it in that place, if they agree."""
    spellings = defaultdict[object, set[str]](set)
    for source in sources:
        for mark in _MARK.finditer(source.text):
            first = source.written[source.places[mark.start()]]
            for setting in _settings(mark):
                spellings[setting].add(first if _PLAIN.get(first) == mark[0] else mark[0])

    def spelled(mark: regex.Match[str]) -> str:
        found = next(filter(None, map(spellings.get, _settings(mark))), ())
        return min(found) if len(found) == 1 else mark[0]

    return _MARK.sub(spelled, output)


def _settings(mark: regex.Match[str]) -> Iterator[object]:
    """Where a mark stands: between which words, and then only on which side of a word."""
    text, start = mark.string, mark.start()
    opens = not text[max(start - 1, 0) : start].strip(" \n([")
    sides = _BEFORE.match(text, 0, start), _AFTER.match(text, mark.end())
    yield mark[0], opens, *(side[0].casefold() for side in sides if side)
    if opens or mark[0] != "-":  # A new hyphen is not the dash of some range.
        yield mark[0], opens
