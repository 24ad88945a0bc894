"""The batch's words and language in a template. A page without a `translations` is English."""

from django import template
from django.template import Context

from evalsite.studies.annotation import languages
from evalsite.studies.annotation.translations import Translations

register = template.Library()


@register.simple_tag(takes_context=True)
def phrase(context: Context, key: str, **values: object) -> str:
    return (context.get("translations") or Translations()).say(key, **values)


@register.simple_tag(takes_context=True)
def direction(context: Context, text: str) -> str:
    return languages.text_direction(text, (context.get("translations") or Translations()).language)
