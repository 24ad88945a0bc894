"""What a questionnaire brings to a page: its kinds' widgets, and its Markdown."""

from functools import cache
from typing import Any

from django import template
from django.template import Context, Engine, Template
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

from evalsite.protocol.formats import Turn, read_chat
from evalsite.protocol.markup import to_html
from evalsite.studies.annotation.rich_text import render_markdown

register = template.Library()


@register.simple_tag(takes_context=True)
def widget(context: Context, entry: dict[str, Any]) -> str:
    with context.push(entry):
        return _compiled(entry["question"].widget).render(context)


@cache
def _compiled(source: str) -> Template:
    return Engine.get_default().from_string("{% load screens translations %}" + source)


@register.filter
def rich(text: str) -> SafeString:
    return mark_safe(render_markdown(text))


@register.filter
def turns(text: str) -> list[Turn]:
    return read_chat(text) or []


@register.filter
def exact(text: str) -> SafeString:
    """A browser drops the CR of a CR LF unless it is escaped, which would move every offset."""
    return mark_safe(escape(text).replace("\r", "&#13;"))


@register.filter
def get(mapping: dict[str, str], key: str) -> str:
    return mapping[key]


@register.filter
def markdown(text: str) -> SafeString:
    return mark_safe(to_html(text))
