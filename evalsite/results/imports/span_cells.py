"""Marked spans from other tools, with their offsets kept on their words."""

import json
import re
from collections.abc import Iterator
from typing import Any

from evalsite.core.errors import InputError
from evalsite.results.imports.cells import json_in, plain_line_ends

# WMT's MQM files put <v> and </v> around the marked words.
INLINE_MARK = re.compile("</?v>")


def spans_for_plain_text(cell: str, output: str | None) -> str:
    """A cell of spans in our own form, with offsets into the output once its line ends are plain.

    Label Studio's spans have a list of `labels`, and quote their `text`. A cell that is no list of
    objects stays as it is, for the question to refuse.
    """
    spans = json_in(cell)
    if not isinstance(spans, list) or not all(isinstance(span, dict) for span in spans):
        return cell
    for span in spans:
        if "label" not in span and isinstance(labels := span.pop("labels", None), list):
            if len(labels) != 1:
                raise InputError(f"a span has {len(labels)} labels, but must have one.")
            span["label"] = labels[0]
        start, end = (_whole(span.get(key)) for key in ("start", "end"))
        if type(start) is int and type(end) is int:
            ends = _located(start, end, span.get("text"), output) if output else (start, end)
            span["start"], span["end"] = ends
    return json.dumps(spans, ensure_ascii=False)


def _whole(offset: Any) -> Any:
    return int(offset) if isinstance(offset, float) and offset.is_integer() else offset


def _located(start: int, end: int, quoted: Any, output: str) -> tuple[int, int]:
    """The first reading of the offsets that covers the quoted words, if any are quoted."""
    plain = plain_line_ends(output)
    for first, last in _readings(start, end, output):
        if not isinstance(quoted, str) or _words(plain[first:last]) == _words(quoted):
            return first, last
    raise InputError(
        f"a span quotes “{quoted[:80]}”, but the output has “{output[start:end][:80]}” from "
        f"{start} to {end}."
    )


def _readings(start: int, end: int, output: str) -> Iterator[tuple[int, int]]:
    def shifted(offset: int) -> int:
        return offset - output.count("\r\n", 0, max(offset, 0) + 1)

    yield shifted(start), shifted(end)
    yield start, end  # The file got its carriage returns after the spans were marked.
    units = plain_line_ends(output).encode("utf-16-le")  # Browsers count an emoji as two.
    first, last = (len(units[: 2 * n].decode("utf-16-le", "ignore")) for n in (start, end))
    yield first, last


def _words(text: str) -> list[str]:
    return text.replace("\\n", " ").split()  # Label Studio spells out a line break.


def inline_span(text: str) -> tuple[int, int] | tuple[None, None]:
    """Where the marks stand in the text without them. A mark left open runs to the end."""
    start, end = text.find("<v>"), text.rfind("</v>")
    if start < 0:
        return None, None
    first, last = (len(without_marks(text[:at])) for at in (start, end if end > start else None))
    return (first, last) if first < last else (None, None)


def without_marks(text: str) -> str:
    return INLINE_MARK.sub("", text)
