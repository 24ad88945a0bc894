"""A consent text as a study's description, in the few HTML tags that Prolific allows."""

import re
from html import unescape

import nh3

from evalsite.protocol.markup import to_html

ALLOWED_TAGS = {"b", "i", "em", "strong", "s", "u", "h1", "h2", "ol", "ul", "li", "p"}
# For each tag that Prolific would drop: a pattern in our sanitized HTML, and what stands for it.
_REPLACEMENTS = {
    r"<br>\s*": "</p><p>",
    r"<(/?)h[3-6]>": r"<\1h2>",
    r"<(/?)(?:tr|pre)>": r"<\1p>",
}


def description(markdown: str) -> str:
    html = re.sub(
        r'<a [^>]*?href="([^"]*)"[^>]*>(.*?)</a>', _spell_out_link, to_html(markdown), flags=re.S
    )
    for pattern, replacement in _REPLACEMENTS.items():
        html = re.sub(pattern, replacement, html)
    return nh3.clean(html, tags=ALLOWED_TAGS, attributes={}).strip()


def _spell_out_link(link: re.Match[str]) -> str:
    address, text = link[1].removeprefix("mailto:"), link[2]
    return text if unescape(text) == unescape(address) else f"{text} ({address})"
