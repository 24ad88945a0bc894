"""The translations that ship with Evalsite, one file a language in `translations/`.

A file has the default `consent` text, the `words` of buttons and notices, `headings` for usual
columns, and under `questionnaires` the wording of each built-in, shaped as its `wording()`.
"""

import tomllib
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import langcodes

from evalsite.protocol.columns import SHOWN_UNASKED, VIEW
from evalsite.protocol.library import NAMES, builtin
from evalsite.protocol.questionnaire import SENTENCES, Questionnaire
from evalsite.protocol.study_file import CONSENT

FOLDER = Path(__file__).with_name("translations")
# The greatest distance, as langcodes counts it, between two forms of a language in one script.
SAME_LANGUAGE = 6
# The columns whose default heading is translated.
HEADED = (*SHOWN_UNASKED, "reference", "article", "output", VIEW, *SENTENCES)
# Whose words a researcher's own question has by default, by its kind.
DEFAULT_LABELS = {"preference": "preference", "spans": "error-spans"}
_WORDED = ("text", "label", "hint", "anchors")
_NESTED = ("answers", "labels", "categories")


@lru_cache(maxsize=64)
def shipped(language: str) -> str:
    """The name of the file that serves this language tag, such as "pt" for "pt-BR", or ""."""
    names = sorted(path.stem for path in FOLDER.glob("*.toml"))
    return langcodes.closest_supported_match(language, names, SAME_LANGUAGE) or ""


@cache
def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((FOLDER / f"{name}.toml").read_text("utf-8")) if name else {}


def shipped_words(language: str) -> Mapping[str, str]:
    return _read(shipped(language)).get("words", {})


def translated_consent(consent: str, language: str) -> str:
    """Only the default text is replaced."""
    return _read(shipped(language)).get("consent", consent) if consent == CONSENT else consent


def launch_notes(language: str) -> list[str]:
    if not (name := shipped(language)):
        return []
    return [
        f"A model translated Evalsite's buttons, notices, default consent text and built-in "
        f"questionnaires into {_read(name)['name']}. Have a speaker read the preview. What you "
        "wrote yourself is shown as you wrote it."
    ]


def strings(data: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], str]]:
    """Each text that is not empty in nested tables and lists, with the keys that lead to it."""
    if isinstance(data, dict | list):
        for key, value in data.items() if isinstance(data, dict) else enumerate(data):
            yield from strings(value, (*path, str(key)))
    elif data:
        yield path, data


def translated(questionnaire: Questionnaire, language: str) -> Questionnaire:
    """With every text that is still ours in that language. A researcher's own words stay."""
    if not (file := _read(shipped(language))):
        return questionnaire
    origin = questionnaire.based_on or questionnaire.name
    catalog, data = _catalog(file, origin), questionnaire.to_data()
    for key in ("title", "instructions"):
        data[key] = catalog.get(data[key], data[key])
    columns = (*questionnaire.shown, *questionnaire.output_columns)
    usual = {column: file["headings"][column] for column in columns if column in HEADED}
    data["headings"] = usual | {c: catalog.get(h, h) for c, h in data["headings"].items()}
    data["questions"] = [
        _replaced(question, _catalog(file, DEFAULT_LABELS.get(question["kind"], "")) | catalog)
        for question in data["questions"]
    ]
    return Questionnaire.read(data)


def _catalog(file: Mapping[str, Any], name: str) -> dict[str, str]:
    """From a built-in's English texts to their translations."""
    if name not in NAMES:
        return {}
    theirs = dict(strings(file["questionnaires"][name]))
    return {english: theirs[path] for path, english in strings(builtin(name).wording())}


def _replaced(data: Any, catalog: Mapping[str, str]) -> Any:
    if isinstance(data, list):
        return [_replaced(entry, catalog) for entry in data]
    if isinstance(data, dict):
        return data | {k: _replaced(data[k], catalog) for k in (*_WORDED, *_NESTED) if k in data}
    return catalog.get(data, data)
