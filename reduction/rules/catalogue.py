"""The systems' names and options, for processes that must not load the systems themselves."""

from evalsite.core.errors import InputError

TRIM = "A small learned model chooses the words to keep. It uses no rule set."
SYSTEMS = {
    "cases": "The paper's baseline: deletes the very words of a case, between the same neighbours.",
    "rules": "The paper's method: applies the best rule that passes the tag 4-gram gate.",
    "guarded": "Rules that also learned from counter-examples, applied within grammatical guards.",
}
IGNORE_RATIO = ("cases", "rules")


def check_system(name: str) -> None:
    if name not in SYSTEMS:
        raise InputError(f"There is no system “{name}” here. Choose from: {', '.join(SYSTEMS)}.")


def check_ratio(ratio: float | None) -> None:
    if ratio is not None and not 0 < ratio <= 1:
        raise InputError(
            f"The ratio is the share of words to keep, above 0 and at most 1, such as 0.6. "
            f"It cannot be {ratio:g}."
        )
