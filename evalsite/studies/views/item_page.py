"""The page of an item. Rendering it would be a third of a judgment's work, and most of it is the
same for every item, so a batch keeps it as a frame with blanks."""

import secrets
from collections.abc import Collection, Mapping
from typing import Any

from django.http import HttpResponse
from django.template.loader import render_to_string
from django.utils.html import conditional_escape, strip_tags
from django.utils.safestring import mark_safe

from evalsite.protocol.question import Question
from evalsite.studies.annotation import screens
from evalsite.studies.models import Batch

# item.html may only print these. Whatever else is in its context chooses the frame.
BLANKS = ("title", "heading", "done", "total", "texts", "step", "link")
_MARK = secrets.token_hex()


def item_page(
    batch: Batch,
    shown: Mapping[str, str],
    chosen: Mapping[str, Any] | None,
    missing: Collection[Question],
    **context: Any,
) -> HttpResponse:
    asked = batch.questionnaire
    fixed = {
        "translations": context.pop("translations"),
        "questionnaire": context.pop("questionnaire"),
    }
    texts = fixed | {"example": screens.item_texts(asked, shown), "pinned": True}
    context["texts"] = render_to_string("studies/parts/texts.html", texts)
    context["title"] = mark_safe(strip_tags(context["heading"]))
    own = {name: context.pop(name, "") for name in BLANKS}

    usual = not (chosen or missing or any(question.marks for question in asked.questions))
    frames, key = batch.frames if usual else {}, repr(context)
    if key not in frames:
        context |= fixed | screens.screen(asked, shown, chosen, missing) | {"missing": missing}
        context |= {name: f"{_MARK}{name}{_MARK}" for name in BLANKS}
        frames[key] = render_to_string("studies/item.html", context).split(_MARK)
    parts = frames[key].copy()
    parts[1::2] = [conditional_escape(own[name]) for name in parts[1::2]]
    return HttpResponse("".join(parts), status=400 if missing else 200)
