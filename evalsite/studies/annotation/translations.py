"""The words of the annotator's buttons and notices, which a batch can replace."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from django.utils.html import escape, format_html

from evalsite.core.errors import InputError
from evalsite.core.validation import parse_toml
from evalsite.protocol.languages import shipped_words
from evalsite.studies.annotation import languages

TEMPLATE = Path(__file__).with_name("translations.toml").read_text(encoding="utf-8")
ENGLISH: dict[str, str] = tomllib.loads(TEMPLATE)
MAX_LENGTH = 1000
_BLANK = re.compile(r"\{(\w+)\}")


@dataclass(frozen=True)
class Translations:
    """A batch's own `words` come first, then those that ship for its language, then English."""

    language: str = "en"
    words: Mapping[str, str] = field(default_factory=dict)

    @property
    def direction(self) -> str:
        return languages.direction(self.language)

    def say(self, key: str, **values: object) -> str:
        """As HTML. English that is left in a page of another language is marked as English."""
        translation = self.words.get(key) or shipped_words(self.language).get(key)
        text = translation or ENGLISH[key]
        if values:
            text = _BLANK.sub(lambda blank: str(values[blank[1]]), text)
        if translation or self.language.partition("-")[0] == "en":
            return escape(text)
        return format_html('<span lang="en" dir="ltr">{}</span>', text)


def parse_words(text: str) -> dict[str, str]:
    """From lines such as those of translations.toml."""
    try:
        return check_words(parse_toml(text))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f'Words need lines such as next = "Weiter": {error}.') from error


def check_words(given: Mapping[str, Any]) -> dict[str, str]:
    """Those that differ from the English ones."""
    for key, text in given.items():
        if key not in ENGLISH:
            raise InputError(f"No button or notice has the key “{key}”.")
        if not isinstance(text, str) or not text.strip() or len(text) > MAX_LENGTH or "\0" in text:
            raise InputError(f"{key} needs a text in quotes, of 1 to {MAX_LENGTH:,} characters.")
        if unknown := set(_BLANK.findall(text)) - set(_BLANK.findall(ENGLISH[key])):
            raise InputError(f"{key} cannot hold {{{min(unknown)}}}. Ours is “{ENGLISH[key]}”.")
    return {key: text for key, text in given.items() if text != ENGLISH[key]}
