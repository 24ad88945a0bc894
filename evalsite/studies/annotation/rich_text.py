"""A rated text's Markdown as HTML, with tables, highlighted code and formulas.

The text comes from a system under test, so nothing in it may run, load or link to anything. An
address could also name the system, so a link keeps only its words and an image its description.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from html import escape, unescape
from typing import Any
from xml.etree.ElementTree import Element

import nh3
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

from evalsite.core.errors import InputError
from evalsite.protocol.markup import check_size

MAX_HIGHLIGHTED = 20_000
MAX_FORMULA = 2_000
SHORT_FORMULA = 20
_TEXT_TAGS = "p br hr strong em s span code pre blockquote ul ol li table thead tbody tr th td"
_MATH_TAGS = (
    "math mrow mi mn mo mtext mspace mfrac msqrt mroot mstyle mpadded mphantom menclose msub msup "
    "msubsup munder mover munderover mtable mtr mtd"
)
_MATH_ATTRIBUTES = {
    "display",
    "displaystyle",
    "mathvariant",
    "stretchy",
    "accent",
    "linethickness",
    "tabindex",
}
_ATTRIBUTES = {
    **dict.fromkeys(("p", "span"), frozenset({"class"})),
    **dict.fromkeys(_MATH_TAGS.split(), frozenset(_MATH_ATTRIBUTES)),
    "ol": frozenset({"start"}),
}
_CLEANER = nh3.Cleaner(
    tags={*_TEXT_TAGS.split(), *_MATH_TAGS.split()},
    attributes={"*": set(), **{tag: set(names) for tag, names in _ATTRIBUTES.items()}},
    # Code runs from left to right in any language, and the keyboard must reach what scrolls.
    set_tag_attribute_values={"pre": {"dir": "ltr", "tabindex": "0"}, "table": {"tabindex": "0"}},
)
_BRACKETED = re.compile(r"\\\((.{1,2000}?)\\\)|\\\[(.{1,2000}?)\\\]", re.DOTALL)
# A macro can expand to far more than its own length.
_MACRO = re.compile(r"\\(?:(?:re)?new(?:command|environment)|[egx]?def|let|Declare)(?![a-z])")


@lru_cache(maxsize=64)
def render_markdown(text: str) -> str:
    """A text that is past the limits for Markdown is shown as typed."""
    try:
        check_size(text)
    except InputError:
        return f'<p class="raw">{escape(text)}</p>'
    return _CLEANER.clean(_MARKDOWN.render(text))


def _highlight(code: str, language: str, _attributes: str) -> str:
    from pygments import highlight  # Slow to import, and most batches never need it.
    from pygments.formatters import HtmlFormatter
    from pygments.lexers import get_lexer_by_name
    from pygments.util import ClassNotFound

    if len(code) > MAX_HIGHLIGHTED:
        return ""
    try:
        lexer = get_lexer_by_name(language, stripnl=False)
    except ClassNotFound:
        return ""
    return str(highlight(code, lexer, HtmlFormatter(nowrap=True, classprefix="hl-")))


def _formula(latex: str, *, block: bool) -> str:
    """As MathML, which browsers draw with no script. What cannot be converted is shown as typed."""
    from latex2mathml.converter import convert_to_element

    as_typed = f"<code>{escape(latex)}</code>"
    if len(latex) > MAX_FORMULA or _MACRO.search(latex):
        return as_typed
    try:
        formula = convert_to_element(latex, display="block" if block else "inline")
        if block or len(latex) > SHORT_FORMULA:  # It may have to scroll, by keyboard too.
            formula.set("tabindex", "0")
        return _mathml(formula)
    except Exception:  # The library's errors have no common class.
        return as_typed


def _mathml(element: Element) -> str:
    """The library's own serializer would let markup inside \\text{} through."""
    kept = {name: value for name, value in element.attrib.items() if name in _MATH_ATTRIBUTES}
    attributes = "".join(f' {name}="{escape(value)}"' for name, value in kept.items())
    inner = escape(unescape(element.text or "")) + "".join(map(_mathml, element))
    return f"<{element.tag}{attributes}>{inner}</{element.tag}>"


def _bracketed_formula(state: StateInline, silent: bool) -> bool:
    """Chat models write \\(x\\) and \\[x\\] as often as $x$ and $$x$$."""
    if not (found := _BRACKETED.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        token = state.push("math_inline" if found[1] else "math_inline_double", "math", 0)
        token.content = found[1] or found[2]
    state.pos = found.end()
    return True


def _render_token(_renderer: Any, tokens: Sequence[Token], place: int, *_: Any) -> str:
    token = tokens[place]
    match token.type:
        case "heading_open":  # A rated text's headings are not the page's.
            return f'<p class="heading {token.tag}">'
        case "heading_close":
            return "</p>"
        case "link_open":
            return '<span class="address">'
        case "link_close":
            return "</span>"
        case "image":
            words = "".join(child.content for child in token.children or ())
            return f'<span class="image">{escape(words)}</span>'
        case _:
            return _formula(token.content, block=token.type != "math_inline")


_MARKDOWN = MarkdownIt("js-default", {"breaks": True, "highlight": _highlight, "maxNesting": 20})
# With these options, "$5 and $10" is no formula.
_MARKDOWN.use(
    dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False, double_inline=True
)
_MARKDOWN.inline.ruler.before("escape", "bracketed_formula", _bracketed_formula)
for _type in (
    *("heading_open", "heading_close", "link_open", "link_close", "image"),
    *("math_inline", "math_inline_double", "math_block"),
):
    _MARKDOWN.add_render_rule(_type, _render_token)
