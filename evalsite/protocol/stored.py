"""Reading the questionnaire that a batch holds."""

import json
from functools import lru_cache
from typing import Any

from evalsite.protocol.first_format import upgraded
from evalsite.protocol.questionnaire import Questionnaire


def stored_questionnaire(data: Any) -> Questionnaire:
    return _read(json.dumps(data))


@lru_cache(maxsize=64)  # Every page of an annotator needs it.
def _read(text: str) -> Questionnaire:
    return Questionnaire.read(upgraded(json.loads(text)))
