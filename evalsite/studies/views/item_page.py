"""The page of an item. Rendering it would be a third of a judgment's work, and most of it is the
same for every item, so a batch keeps it as a frame with blanks."""

import secrets
import time
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from django.http import HttpResponse
from django.template.loader import render_to_string
from django.utils.html import conditional_escape, strip_tags
from django.utils.safestring import mark_safe

from evalsite.protocol.question import Question, Texts
from evalsite.protocol.questionnaire import Questionnaire
from evalsite.studies.annotation import screens
from evalsite.studies.models import Batch, Item

# item.html may only print these. Whatever else is in its context chooses the frame.
BLANKS = ("title", "heading", "done", "total", "texts", "after_output", "step", "link", "now")
_MARK = secrets.token_hex()


def item_page(
    batch: Batch,
    item: Item,
    chosen: Mapping[str, Any] | None,
    missing: Collection[Question],
    **context: Any,
) -> HttpResponse:
    asked = batch.questionnaire
    shown = item.shown(asked)
    fixed = {name: context.pop(name) for name in ("translations", "questionnaire")}
    context |= _texts(asked, item, shown, fixed)
    context["title"] = mark_safe(strip_tags(context["heading"]))
    context["now"] = time.time_ns() // 10**6
    own = {name: context.pop(name, "") for name in BLANKS}

    usual = not (chosen or missing or asked.ranked or any(q.shows_output for q in asked.questions))
    frames, key = batch.frames if usual else {}, repr(context)
    if key not in frames:
        context |= fixed | screens.screen(asked, shown, chosen, missing) | {"missing": missing}
        context |= {name: f"{_MARK}{name}{_MARK}" for name in BLANKS}
        frames[key] = render_to_string("studies/item.html", context).split(_MARK)
    parts = frames[key].copy()
    parts[1::2] = [conditional_escape(own[name]) for name in parts[1::2]]
    return HttpResponse("".join(parts), status=400 if missing else 200)


def _texts(
    questionnaire: Questionnaire, item: Item, shown: Texts, context: dict[str, Any]
) -> dict[str, str]:
    """The item's texts between the neighbouring segments of its document, if it has any."""

    def segments(side: str, found: Sequence[Texts]) -> str:
        if not found:
            return ""
        own = {"heading": side, "segments": screens.neighbours(questionnaire, shown, found)}
        return render_to_string("studies/parts/neighbours.html", context | own)

    sides = ("context_before", "context_after")
    before, after = map(segments, sides, item.neighbours())
    own = {"example": screens.item_texts(questionnaire, shown), "pinned": not (before or after)}
    texts = before + render_to_string("studies/parts/texts.html", context | own)
    if questionnaire.questions[0].shows_output:
        return {"texts": mark_safe(texts), "after_output": after}
    return {"texts": mark_safe(texts + after)}
