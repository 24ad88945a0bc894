"""The built-in questionnaires, and questionnaires that are `based_on` them."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from evalsite.core.validation import Fault, at
from evalsite.protocol.overrides import reworded
from evalsite.protocol.questionnaire import KNOWN, Questionnaire

FOLDER = Path(__file__).with_name("builtin")
NAMES = sorted(path.stem for path in FOLDER.glob("*.toml"))


def builtins() -> dict[str, Questionnaire]:
    return {name: _read(name) for name in NAMES}


def builtin(name: Any) -> Questionnaire:
    if name not in NAMES:
        raise Fault([], f"“{name}” is not built in. Choose from {', '.join(NAMES)}")
    return _read(name)


@cache
def _read(name: str) -> Questionnaire:
    written = tomllib.loads((FOLDER / f"{name}.toml").read_text("utf-8"))
    return Questionnaire.read(written | {"name": name})


def usual_name(sentences: int) -> str:
    """The default questionnaire for sources that have this many sentences."""
    names = tomllib.loads(FOLDER.with_name("usual.toml").read_text("utf-8"))["by_sentences"]
    return str(names[min(sentences, len(names) - 1)])


def resolve(written: Any) -> Any:
    """A questionnaire as people write it, with all that it takes from the one it is `based_on`."""
    if not isinstance(written, dict) or not written.get("based_on"):
        return written
    with at("based_on"):
        base = builtin(written["based_on"])
    return reworded(base, written)


def read_questionnaire(written: Any) -> Questionnaire:
    data = resolve(written)
    try:
        return Questionnaire.read(data)
    except Fault as error:
        key = next(iter(error.path), "")
        if error.path == ["questions"] and key not in data:
            advice = "Write one, or take those of a built-in with based_on"
            raise Fault(error.path, f"{error.cause} {advice}") from error
        if key not in KNOWN or key in written:
            raise
        advice = f"That comes from the built-in: give your own {key}, or write {key} = []"
        raise Fault(error.path, f"{error.cause} {advice}") from error
