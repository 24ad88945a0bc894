"""A batch's language, and the direction in which a text runs."""

from collections.abc import Iterable
from functools import cache
from itertools import islice

import langcodes
import regex

from evalsite.core.errors import InputError

MAX_TAG_LENGTH = 35
RIGHT_TO_LEFT = {"Adlm", "Arab", "Aran", "Hebr", "Mand", "Nkoo", "Rohg", "Samr", "Syrc", "Thaa"}
_LEFTWARD = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]")
_LETTER, _LATIN = regex.compile(r"\p{L}"), regex.compile(r"\p{Latin}")


def clean(tag: str) -> str:
    if len(tag) > MAX_TAG_LENGTH or not langcodes.tag_is_valid(tag):
        raise InputError(f"“{tag}” is not a language tag, such as en, ar, pt-BR or zh-Hant.")
    return langcodes.standardize_tag(tag)


def is_english(tag: str, texts: Iterable[str] = ()) -> bool:
    """English is the default, so it is not believed of texts in another script."""
    sample = " ".join(islice(texts, 200))
    latin = 2 * len(_LATIN.findall(sample)) >= len(_LETTER.findall(sample))
    return tag.partition("-")[0] == "en" and latin


@cache
def direction(tag: str) -> str:
    return "rtl" if langcodes.get(tag).maximize().script in RIGHT_TO_LEFT else "ltr"


def text_direction(text: str, tag: str) -> str:
    """The language's direction, unless the text is plainly in another script.

    Browsers go by the first letter, which fails on an Arabic sentence that starts with “BBC”.
    """
    if leftward := len(_LEFTWARD.findall(text)):
        return "rtl" if 2 * leftward > len(_LETTER.findall(text)) else direction(tag)
    return "ltr" if _LETTER.search(text) else direction(tag)
