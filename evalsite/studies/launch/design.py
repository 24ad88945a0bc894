"""What a researcher decides about a batch."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from evalsite.protocol.questionnaire import Example, Questionnaire
from evalsite.protocol.rules import Rules
from evalsite.protocol.study_file import CONSENT
from evalsite.studies.models import Batch


@dataclass(frozen=True)
class Design:
    """Most fields are the study file's keys. No `systems` means all, and no `questionnaire` the
    default one for the sources. `checks` are the researcher's own gold, test and practice items."""

    name: str
    questionnaire: Questionnaire | None = None
    systems: Sequence[str] = ()
    baseline: str = ""
    sample: int | None = None
    judgments: int | None = None
    document: str = ""
    seed: int = 0
    raters: int | None = None
    items_a_person: int | None = None
    rules: Rules = field(default_factory=Rules)
    checks: Mapping[str, Sequence[Example]] = field(default_factory=dict)
    plan: Mapping[str, Any] = field(default_factory=dict)
    consent: str = CONSENT
    language: str = "en"
    words: Mapping[str, str] = field(default_factory=dict)
    seconds_an_item: int = 20
    reservation: timedelta = timedelta(minutes=10)
    pilot: bool = False
    simulated: bool = False
    experts: bool = False
    follows: Batch | None = None
