"""Post-editing: the person corrects the output, and the measure is how much they changed."""

import math
import re
import zlib
from functools import cache, lru_cache
from typing import Any

from evalsite.protocol.kinds.text import with_line_feeds
from evalsite.protocol.question import Question, ReplyFormat, Texts

MAX_LENGTH = 20_000
_COMPARISON = re.compile(r"(changed|unchanged):([0-9a-f]{8})")
_UNSPACED = re.compile(r"[\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff]")  # Kana and Han.
_TOKEN = re.compile(rf"\s+|{_UNSPACED.pattern}|(?:(?!{_UNSPACED.pattern})\w)+|.")


class Edit(Question):
    """An answer is the corrected text. Its score is the translation edit rate (TER) of Snover et
    al. (2006): the edits that turn the output into the correction, for 100 words of the latter."""

    kind: str = "edit"

    level = "interval"
    statistics = ("mean",)
    lower_is_better = True
    needs_output = True
    shows_output = True
    sample = 'text = "Correct the text, with as few changes as you can."'
    script = "edit.js"
    widget = """
<div class="edit"><p class="edit-head"><span class="label own">{{ heading }}</span>
  {# Before the box, so that Tab and Enter send a correction and never discard it. #}
  <button type="button" class="link" hidden>{% phrase "edit_restore" %}</button></p>
  <textarea name="{{ question.name }}" class="sentence" rows="4" translate="no" spellcheck="false"
    autocorrect="off" autocapitalize="off" dir="{% direction output %}" maxlength="{{ longest }}"
    data-original="{{ output }}" aria-label="{{ question.text }}"
    {{ question.required|yesno:"required," }}>
{{ chosen|default:output }}</textarea>
  <p class="help">{% if output.strip %}{% phrase "edit_help" %}{% else %}{% phrase "empty" %}
    {% endif %}</p>
</div>"""

    def widget_context(self, chosen: str, texts: Texts) -> dict[str, Any]:
        return {"longest": _longest(texts.get("output"))}

    def parse(self, typed: str, output: str | None = None) -> str:
        text = with_line_feeds(typed)
        if len(text) > _longest(output):
            raise self.refusal(typed, f"at most {_longest(output):,} characters long")
        return text

    def score(self, answer: str, output: str = "") -> float | None:
        return edit_rate(output, answer)

    @property
    def bounds(self) -> tuple[float, float]:
        return 0, math.inf

    def changes(self, answer: str, output: str) -> list[tuple[str, str]]:
        """Both texts as one, in runs of words that are "same", "deleted" or "inserted"."""
        from rapidfuzz.distance import Indel  # Only the results need it.

        before, after = _TOKEN.findall(output), _TOKEN.findall(answer)
        names = {"equal": "same", "delete": "deleted", "insert": "inserted"}
        return [
            ("".join(after[c:d] if tag == "insert" else before[a:b]), names[tag])
            for tag, a, b, c, d in Indel.opcodes(before, after).as_list()
        ]

    def summary(self) -> str:
        return "by correcting the output, scored by sacrebleu's translation edit rate (TER)"

    def expectations(self, cell: str, output: str | None = None) -> list[str]:
        """Words that the corrected text must hold, or "changed" or "unchanged". Those two are
        stored with a checksum of the output, against which an answer is then compared."""
        parts = filter(None, map(str.strip, cell.split("|")))
        return [
            f"{part}:{_checksum(output or '')}" if part in ("changed", "unchanged") else part
            for part in parts
        ]

    def describe_expected(self, expected: str, output: str = "") -> str:
        """With no words of ours, since the batch may be in any language."""
        if found := _COMPARISON.fullmatch(expected):
            return output if found[1] == "unchanged" else f"≠ {output}"
        return f"… {expected} …"

    def meets(self, answer: str, expected: str) -> bool:
        if found := _COMPARISON.fullmatch(expected):
            return (_checksum(answer) == found[2]) == (found[1] == "unchanged")
        start = "" if _UNSPACED.match(expected) else r"(?<!\w)"
        end = "" if _UNSPACED.match(expected[-1]) else r"(?!\w)"
        words = r"\s+".join(map(re.escape, expected.split()))
        return bool(re.search(start + words + end, answer, re.IGNORECASE))

    def reply_format(self) -> ReplyFormat:
        return ["the whole text with your corrections, or unchanged"], {"type": "string"}


def _checksum(text: str) -> str:
    return f"{zlib.crc32(' '.join(text.split()).encode()):08x}"


def _longest(output: str | None) -> int:
    return max(MAX_LENGTH, 2 * len(output or ""))


@lru_cache(maxsize=4096)
def edit_rate(output: str, corrected: str) -> float:
    if output == corrected:
        return 0.0
    # Chinese and Japanese have no spaces, so any change would count as replacing the whole text.
    unspaced = bool(_UNSPACED.search(output + corrected))
    return float(_ter(unspaced).sentence_score(output, [corrected]).score)


@cache
def _ter(unspaced: bool) -> Any:
    from sacrebleu.metrics import TER  # Slow to import, and only the results need it.

    return TER(normalized=unspaced, asian_support=unspaced)


KIND = Edit
