"""Laying a researcher's keys over those of the built-in that their questionnaire is `based_on`."""

from typing import Any

from evalsite.core.validation import Fault, at
from evalsite.protocol.kinds import question_from
from evalsite.protocol.kinds.choice import option_keys
from evalsite.protocol.question import number
from evalsite.protocol.questionnaire import KNOWN, Questionnaire

Keys = dict[str, Any]


def reworded(origin: Questionnaire, written: Keys) -> Keys:
    base = origin.to_data()
    base.pop("description", None)
    base |= {key: {e["name"]: e for e in base[key]} for key in ("questions", "measures")}
    inherited = [each["expected"] for key in KNOWN if key not in written for each in base[key]]
    merged = _merged(base, written)
    if isinstance(merged["questions"], dict):
        for name, question in base["questions"].items():
            with at("questions", name):
                _reword(question, own := merged["questions"][name])
                now, before = question_from(own), origin.question(name)
            for expected in (each for each in inherited if name in each):
                expected[name] = [now.carried(right, before) for right in expected[name]]
    return merged


def _merged(base: Any, own: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(own, dict)):
        return own
    return base | {key: _merged(base.get(key), value) for key, value in own.items()}


def _reword(base: Keys, own: Any) -> None:
    """Options keep their values, so that the measures and checks still hold."""
    if not isinstance(own, dict):
        raise Fault([], "it must be a table of keys")
    if own["kind"] != base["kind"]:
        raise Fault(["kind"], f"based_on keeps it a {base['kind']}")
    for key in ("answers", "labels", "categories"):
        if key in base and own[key] is not base[key]:
            options = {option["value"]: option for option in base[key]}
            if key == "categories" and isinstance(own[key], list):
                _replace_categories(base, own)
                continue
            with at(key):
                changes = _changes(options, own[key])
                own[key] = [_option(options, value, keys) for value, keys in changes.items()]


def _replace_categories(base: Keys, own: Keys) -> None:
    """A list of categories replaces the built-in's. The penalties of those that go, go too."""
    kept = {option.value for option in question_from(own | {"penalties": {}}).categories}
    gone = set(base.get("penalties", ())) - kept
    own["penalties"] = {c: n for c, n in own.get("penalties", {}).items() if c not in gone}


def _changes(options: dict[str, Keys], given: Any) -> dict[str, Keys]:
    """The options that people get, by value and in their order, each with its new keys."""
    if isinstance(given, dict):
        return {value: {} for value in options} | {v: option_keys(e) for v, e in given.items()}
    if not isinstance(given, list):
        raise _kept(options)
    entries = [entry if isinstance(entry, dict) else {"label": entry} for entry in given]
    named = [_named(options, entry) for entry in entries]
    if all(named) and len(set(named)) == len(named):
        return dict(zip(named, entries, strict=True))
    # In ["No", "Unsure", "Yes"], the word "No" must not come to stand on the option yes.
    moved = (n not in ("", v) and number(n) is None for n, v in zip(named, options, strict=False))
    if len(entries) != len(options) or any(moved):
        raise _kept(options)
    return dict(zip(options, entries, strict=True))


def _named(options: dict[str, Keys], entry: Keys) -> str:
    """The value of the option that an entry of a list speaks of, if it says."""
    if "value" in entry:
        return str(entry["value"])
    word = str(entry.get("label")).casefold()
    return next((v for v, o in options.items() if word in (v, o["label"].casefold())), "")


def _option(options: dict[str, Keys], value: str, keys: Keys) -> Keys:
    if (old := options.get(value)) is None:
        if "score" not in keys:
            raise _kept(options)
        return {"value": value, "label": value} | keys
    label = keys.get("label", old["label"])
    if label == old["label"] or (label == value and number(value) is None):
        return old | keys | {"label": old["label"]}
    return old | {"hint": ""} | keys  # The old hint would not go with a new label.


def _kept(options: dict[str, Keys]) -> Fault:
    cause = (
        f"based_on keeps {', '.join(options)}. Give new words for each, in that order, or list "
        "the ones to offer. A new one needs a score"
    )
    return Fault([], cause)
