"""Finding a questionnaire by its name: a built-in one, or one that was written in the admin."""

from typing import Any

from evalsite.core.errors import InputError
from evalsite.core.validation import parse_toml, within
from evalsite.protocol.library import NAMES, builtin, read_questionnaire
from evalsite.protocol.questionnaire import Questionnaire
from evalsite.studies.models import CustomQuestionnaire


def own_names() -> list[str]:
    return list(CustomQuestionnaire.objects.values_list("name", flat=True))


def questionnaire_names() -> list[str]:
    return list(dict.fromkeys([*NAMES, *own_names()]))


def find_questionnaire(name: str) -> Questionnaire:
    if _is_built_in(name):
        return builtin(name)
    data = written(name)
    with within(f"The questionnaire {name}"):
        return read_questionnaire(data)


def written(name: str) -> dict[str, Any]:
    """The keys of one from the admin, as they would stand in a study file."""
    stored = CustomQuestionnaire.objects.filter(name=name).first()
    if stored is None:
        names = ", ".join(questionnaire_names())
        raise InputError(f"There is no questionnaire “{name}”. Choose from: {names}.")
    with within(f"The questionnaire {name}"):
        return parse_toml(stored.definition) | {"name": name}


def _is_built_in(name: str) -> bool:
    """One of the admin's may be older than the built-in of its name, and then it keeps the name."""
    return name in NAMES and name not in own_names()
