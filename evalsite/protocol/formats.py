"""The formats in which a column can be shown, and which of them its texts seem to have."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from random import Random
from typing import Any, NamedTuple

from evalsite.protocol.columns import VIEW
from evalsite.protocol.questionnaire import Format, Questionnaire

SAMPLE = 500
SAMPLE_LENGTH = 5000
# Most answers of a chat model are plain prose, which Markdown shows well too.
MARKDOWN_SHARE = 0.05
_MARKDOWN = re.compile(
    r"^ {0,3}```|^#{1,6} \S|^\|? ?:?-{3,}:? ?\||(?<![\w*])\*\*\w[^*\n]{0,200}\*\*|\]\(https?://"
    r"|^\$\$|^\\\[|^(?:[-*]|\d\.) .+\n+(?:[-*]|\d\.) ",
    re.MULTILINE,
)
_CODE_LINE = re.compile(r"[;{}]\s*$|^(?: {2,}|\t)\S|^(?:def|class|import|from|#include|SELECT) ")


class Turn(NamedTuple):
    role: str
    content: str


def read_chat(text: str) -> list[Turn] | None:
    """The turns of a JSON list of `role` and `content`, or None if the text is no such list."""
    try:
        turns = json.loads(text)
    except (ValueError, RecursionError):
        return None
    if not isinstance(turns, list) or not turns:
        return None
    if not all(isinstance(t, dict) and isinstance(t.get("role"), str) for t in turns):
        return None
    return [Turn(turn["role"], _content(turn)) for turn in turns]


def _content(turn: dict[str, Any]) -> str:
    """Content may be a list of parts. Of a part that is no text, only the type is shown."""
    content = turn.get("content")
    parts = content if isinstance(content, list) else [] if content is None else [content]
    texts = [
        str(part.get("text", f"[{part.get('type', '')}]") if isinstance(part, dict) else part)
        for part in parts
    ]
    if calls := turn.get("tool_calls"):
        texts.append(f"```json\n{json.dumps(calls, indent=2, ensure_ascii=False)}\n```")
    return "\n\n".join(texts)


def seeming_format(texts: Sequence[str]) -> Format:
    if not (texts := [text for text in texts if text.strip()]):
        return "text"
    if 2 * sum(text.lstrip()[0] == "[" and bool(read_chat(text)) for text in texts) > len(texts):
        return "chat"
    starts = [text[:SAMPLE_LENGTH] for text in texts]
    if 2 * sum(map(_is_code, starts)) > len(texts):
        return "code"
    marked_up = sum(bool(_MARKDOWN.search(text)) for text in starts)
    return "markdown" if marked_up >= MARKDOWN_SHARE * len(texts) else "text"


def _is_code(text: str) -> bool:
    lines = [line for line in text.splitlines() if line.strip()]
    code = sum(bool(_CODE_LINE.search(line)) for line in lines)
    return "```" not in text and 2 * code > len(lines)


def proposed_formats(
    questionnaire: Questionnaire, rows: Iterable[Mapping[str, str]]
) -> dict[str, Format]:
    """For the shown columns whose format the questionnaire leaves open, and which seem to be more
    than plain text. A row has an `output`, and the other columns."""
    if questionnaire.marks_deletions:
        return {}
    every = list(rows)
    sample = Random(0).sample(every, min(len(every), SAMPLE))
    columns = [
        c for c in (*questionnaire.shown, "output") if c not in (*questionnaire.formats, VIEW)
    ]
    seeming = {c: seeming_format([row.get(c) or "" for row in sample]) for c in columns}
    return {column: form for column, form in seeming.items() if form != "text"}


def format_advice(questionnaire: Questionnaire, rows: Iterable[Mapping[str, str]]) -> list[str]:
    """A warning for the launch, with the line that would accept the proposal."""
    if not (proposed := proposed_formats(questionnaire, rows)):
        return []
    keys = ", ".join(
        f'{column if re.fullmatch(r"[A-Za-z0-9_-]+", column) else json.dumps(column)} = "{form}"'
        for column, form in (questionnaire.formats | proposed).items()
    )
    seeming = " and ".join(f"{column} looks like {form}" for column, form in proposed.items())
    return [
        f"The column {seeming}, but is shown as plain text. A batch keeps its formats. To change "
        f"them, launch another with formats = {{ {keys} }} in its study file, or with --format."
    ]
