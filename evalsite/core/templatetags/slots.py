from django import template
from django.template.loader import render_to_string
from django.utils.safestring import mark_safe

from evalsite.core.extensions import SLOTS

register = template.Library()


@register.simple_tag(takes_context=True)
def slot(context: template.Context, name: str) -> str:
    """Render the templates that other apps have registered for this place in a page."""
    values = {str(key): value for key, value in context.flatten().items()}
    return mark_safe("".join(render_to_string(each, values) for each in SLOTS[name]))
