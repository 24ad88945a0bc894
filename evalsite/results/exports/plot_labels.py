"""Users' texts on a plot: whole, in lines, and in fonts that have their letters."""

import textwrap
from collections import Counter
from collections.abc import Sequence
from functools import cache

from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font
from matplotlib.ft2font import LoadFlags

FONT = "DejaVu Sans"  # It comes with matplotlib.
LONGEST = 200
USUAL_WIDTH = 0.55  # In em, of a letter or space in English.


class Lettering:
    """Adds to its `fonts` those of this machine that the texts need. A PDF gives the code point of
    a letter that none has, and an SVG leaves it to the reader's fonts."""

    def __init__(self, *, embedded: bool) -> None:
        self.fonts, self._embedded = [FONT], embedded

    def lines(self, text: str, length: int) -> str:
        """Each about as wide as `length` usual letters."""
        text = "".join(map(self._letter, _shortened(text)))
        usual = sum(map(_width, text)) / USUAL_WIDTH
        return textwrap.fill(text, max(1, int(length * len(text) / (usual or 1))))

    def outlines(self, text: str) -> bool:
        """matplotlib embeds any font as TrueType, which not every reader forgives in others."""
        return self._embedded and not {*map(ord, text.replace("\n", ""))} <= _letters(FONT)

    def names(self, names: Sequence[str], length: int) -> list[str]:
        """No two are alike: any that would be get their row's number."""
        times = Counter(map(_shortened, names))
        return [
            self.lines(name, length) + (f" ({place})" if times[_shortened(name)] > 1 else "")
            for place, name in enumerate(names, 1)
        ]

    def _letter(self, letter: str) -> str:
        if any(ord(letter) in _letters(font) for font in self.fonts):
            return letter
        if font := next((font for font in _installed() if ord(letter) in _letters(font)), None):
            self.fonts.append(font)
            return letter
        return f"(U+{ord(letter):04X})" if self._embedded else letter


def _shortened(text: str) -> str:
    text = "".join(filter(str.isprintable, " ".join(text.split())))
    return text if len(text) <= LONGEST else f"{text[: LONGEST // 2]}…{text[-LONGEST // 2 :]}"


@cache
def _width(letter: str) -> float:
    if ord(letter) not in _letters(FONT):
        return 1.0
    font = get_font(findfont(FontProperties(family=[FONT])))
    return font.load_char(ord(letter), LoadFlags.NO_SCALE).horiAdvance / font.units_per_EM


@cache
def _installed() -> list[str]:
    """Sans-serif first. matplotlib's own last resort has only boxes."""
    upright = (f for f in fontManager.ttflist if f.style == "normal" and f.weight == 400)
    names = {font.name for font in upright if not font.name.startswith("Last Resort")}
    return sorted(names, key=lambda name: ("Sans" not in name, "CJK" not in name, name))


@cache
def _letters(font: str) -> frozenset[int]:
    return frozenset(get_font(findfont(FontProperties(family=[font]))).get_charmap())
