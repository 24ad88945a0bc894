from collections.abc import Mapping
from typing import Any

from django import template

from evalsite.corpora.system_settings import describe_settings

register = template.Library()


@register.inclusion_tag("corpora/settings.html")
def system_settings(settings: Mapping[str, Any], name: str) -> dict[str, Any]:
    return {"settings": settings, "words": describe_settings(settings, name)}
