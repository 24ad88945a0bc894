"""Any text in ASCII that pdflatex sets with no package, and about how wide it then is."""

import re
import unicodedata
from functools import cache


def _named(marks: str, names: str, form: str) -> dict[str, str]:
    return {mark: form % name for mark, name in zip(marks, names.split(), strict=True)}


ACCENTS = _named(
    "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0326\u0327",
    "` ' ^ ~ = u . \" r H v d textcommabelow c",
    "\\%s",
)
SPELLED = {
    **{mark: f"\\{mark}" for mark in "&%$#_{}"},
    **{mark: f"{{{mark}}}" for mark in "[]*"},  # After \\, these would begin its options.
    **_named(
        '\\~^<>|`"',
        "backslash asciitilde asciicircum less greater bar asciigrave quotedblright",
        r"\text%s{}",
    ),
    **_named(
        "‘’“”–—†‡°€£¡¿",
        "quoteleft quoteright quotedblleft quotedblright endash emdash dagger daggerdbl degree "
        "euro sterling exclamdown questiondown",
        r"\text%s{}",
    ),
    **_named("ßæÆœŒøØłŁı§¶", "ss ae AE oe OE o O l L i S P", r"\%s{}"),
    **_named(
        "αβγδεζηθικλμνξπρςστυφχψωΓΔΘΛΞΠΣΥΦΨΩ",
        "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho "
        "varsigma sigma tau upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon "
        "Phi Psi Omega",
        r"$\%s$",
    ),
    **_named("οΑΒΕΖΗΙΚΜΝΟΡΤΧ⁄‐", "o A B E Z H I K M N O P T X / -", "%s"),
    **_named(
        "±×÷·≤≥≠≈∞∈→←↔↑↓ℓ",
        "pm times div cdot leq geq neq approx infty in to gets leftrightarrow uparrow "
        "downarrow ell",
        r"$\%s$",
    ),
    **_named("−¹²³", "- ^1 ^2 ^3", "$%s$"),
}


@cache
def spelled(character: str) -> str | None:
    """None for one that the standard fonts lack."""
    if character in SPELLED or " " <= character <= "~":
        return SPELLED.get(character, character)
    parts = unicodedata.normalize("NFKD", character)
    first, rest = parts[0], parts[1:]
    if parts == character or (text := spelled(first)) is None:
        return None
    for part in rest:
        if part in ACCENTS and first.isascii():
            text = f"{ACCENTS[part]}{{{text}}}"
        elif more := spelled(part):
            text += more
        else:
            return None
    return text


def plain(text: str) -> str:
    """On one line, with a code point in place of each character that cannot be set."""
    text = " ".join(unicodedata.normalize("NFC", text).split())
    return "".join(c if spelled(c) else f"(U+{ord(c):04X})" for c in text)


def escape(text: str, longest: float = 20) -> str:
    """A word of more than `longest` em may break anywhere."""
    words = (
        (r"\allowbreak{}" if width(word) > longest else "").join(spelled(c) or "" for c in word)
        for word in plain(text).split()
    )
    return re.sub("-(?=-)", "-{}", " ".join(words))  # Two hyphens would make a dash.


def width(text: str) -> float:
    """In em, and rather too much than too little. Computer Modern is wider than Times."""
    return sum(map(_width, plain(text)))


def _width(character: str) -> float:
    if not character.isascii():
        parts = (c for c in unicodedata.normalize("NFKD", character) if c not in ACCENTS)
        return sum(_width(part) if part.isascii() else 1 for part in parts)
    for some, em in ((" .,:;![]'il", 0.31), ("()fjrst-", 0.4), ("MW", 1.03), ("mw%#&@+=<>", 0.84)):
        if character in some:
            return em
    return 0.79 if character.isupper() else 0.56 if character in "bdhknpquvxy" else 0.5
