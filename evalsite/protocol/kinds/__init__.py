"""The kinds of question. Each module here is one, under its name, and calls its class `KIND`."""

import pkgutil
from functools import cache
from importlib import import_module
from typing import Any

from evalsite.core.validation import Fault
from evalsite.protocol.question import Question


@cache
def all_kinds() -> dict[str, type[Question]]:
    names = [module.name for module in pkgutil.iter_modules(__path__)]
    return {name: import_module(f"{__name__}.{name}").KIND for name in names}


def question_from(data: Any) -> Any:
    if not isinstance(data, dict):
        return data
    kind = data.get("kind", "scale")
    if not isinstance(kind, str) or kind not in all_kinds():
        raise Fault(["kind"], f"there is no kind “{kind}”. Choose from {', '.join(all_kinds())}")
    return all_kinds()[kind].read({**data, "kind": kind})
