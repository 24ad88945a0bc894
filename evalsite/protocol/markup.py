"""Instructions and consent texts, from Markdown to HTML that is safe in a page."""

import re
from functools import cache, lru_cache
from html import escape
from typing import Any

import nh3

from evalsite.core.errors import InputError

MAX_LENGTH = 100_000
MAX_BRACKETS = 1_000
MAX_TABLE_CELLS = 20_000
# One address can be defined once and used many times, so a short text could make a huge page.
MAX_ADDRESS_LENGTH = 200_000


@cache
def _parser() -> Any:
    """HTML is shown as typed, so that instructions can speak of <unk>. A page loads nothing from
    elsewhere, so there are no images. Indented lines are common in TOML, and are no code."""
    from markdown_it import MarkdownIt  # Slow to import, and scoring does not need it.

    return MarkdownIt("js-default", {"breaks": True}).disable(["image", "code"])


def check_size(markdown: str) -> None:
    """Refuse a text that would take long to parse."""
    if len(markdown) > MAX_LENGTH:
        raise InputError(f"A Markdown text can have at most {MAX_LENGTH:,} characters.")
    if markdown.count("[") > MAX_BRACKETS:
        raise InputError(f"A Markdown text can have at most {MAX_BRACKETS:,} links or “[” signs.")
    # A table's short rows are filled up to the width of its header.
    blocks = (block.splitlines() for block in re.split(r"\n[ \t]*\n", markdown) if "|" in block)
    if sum(len(rows) * max(row.count("|") for row in rows) for rows in blocks) > MAX_TABLE_CELLS:
        raise InputError(f"A Markdown text's tables can have at most {MAX_TABLE_CELLS:,} cells.")


def check_markdown(markdown: str) -> str:
    """The text, unless it is past a limit."""
    _render(markdown)
    return markdown


@lru_cache(maxsize=128)
def to_html(markdown: str) -> str:
    """A text that is past a limit is shown as typed."""
    try:
        return _render(markdown)
    except InputError:
        return f"<pre>{escape(markdown)}</pre>"


def _render(markdown: str) -> str:
    check_size(markdown)
    tokens = _parser().parse(markdown)
    attributes = (part.attrs.values() for token in tokens for part in token.children or ())
    if sum(len(str(value)) for values in attributes for value in values) > MAX_ADDRESS_LENGTH:
        raise InputError(
            f"The addresses of a Markdown text's links can have at most {MAX_ADDRESS_LENGTH:,} "
            "characters in all."
        )
    return nh3.clean(
        _parser().renderer.render(tokens, _parser().options, {}),
        url_schemes={"http", "https", "mailto"},
        set_tag_attribute_values={"a": {"target": "_blank"}},
    )
