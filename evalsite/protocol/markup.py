"""Instructions and consent texts, from Markdown to HTML that is safe in a page."""

from functools import lru_cache

import nh3
from markdown_it import MarkdownIt

# HTML is shown as typed, so that instructions can speak of <unk>. A page loads nothing from
# elsewhere, so there are no images; and indented lines are common in TOML, where they are no code.
_MARKDOWN = MarkdownIt("js-default", {"breaks": True}).disable(["image", "code"])


@lru_cache(maxsize=128)
def to_html(markdown: str) -> str:
    return nh3.clean(
        _MARKDOWN.render(markdown),
        url_schemes={"http", "https", "mailto"},
        set_tag_attribute_values={"a": {"target": "_blank"}},
    )
