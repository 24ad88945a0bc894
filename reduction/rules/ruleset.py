"""A rule set: what the three systems apply, and its JSON format."""

import json
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import ConfigDict, Field, field_validator

from evalsite.core.errors import InputError
from evalsite.core.tables import Upload, decode, read_bytes
from evalsite.core.validation import Count, Model, Share, Text, up_to, whole, within
from reduction.rules.rule import Rule
from reduction.rules.tree_literals import can_hold

BUILT_IN = Path(__file__).with_name("built_in.json")
FORMAT, VERSION = "evalsite-rules", 1
_PAPER_LITERAL = re.compile(r"\|X\|\0[1-9][0-9]{0,2}|[LXR](c|[1-3]\.tag|[1-3]\.word)\0.+")


class _Lenient(Model):
    """People edit rule sets, and may have left notes in them under keys of their own."""

    model_config = ConfigDict(extra="ignore")


class _Rule(_Lenient):
    conditions: tuple[tuple[Text, Text], ...]
    support: Count
    kept: Count
    examples: tuple[tuple[Text, Text, Text], ...] = ()
    sizes: tuple[tuple[Annotated[int, whole(1, 10**4)], Count], ...] = ()
    weight: Annotated[float, Field(ge=-1e6, le=1e6)] = 0.0

    def rule(self) -> Rule:
        return Rule(
            self.conditions, self.support, self.kept, self.examples, dict(self.sizes), self.weight
        )


class _PaperRule(_Rule):
    @field_validator("conditions")
    @classmethod
    def _in_its_language(cls, conditions: Any) -> Any:
        for attribute, value in conditions:
            if not _PAPER_LITERAL.fullmatch(f"{attribute}\0{value}"):
                raise ValueError(f"the paper's rules cannot have {attribute} = {value}")
        return conditions


class _GuardedRule(_Rule):
    @field_validator("conditions")
    @classmethod
    def _in_its_language(cls, conditions: Any) -> Any:
        for attribute, value in conditions:
            if not can_hold((attribute, value)):
                raise ValueError(f"a guarded rule cannot have {attribute} = {value}")
        return conditions


class _Case(_Lenient):
    words: tuple[Text, ...]
    count: Count


class _Stored(_Lenient):
    version: up_to(VERSION)  # type: ignore[valid-type]
    confidence: Share
    funnel: tuple[tuple[Text, Count], ...] = ()
    rules: tuple[_PaperRule, ...]
    guarded: tuple[_GuardedRule, ...]
    cases: tuple[_Case, ...]


@dataclass(frozen=True)
class RuleSet:
    """`cases` counts each ⟨last word of L, X, first word of R⟩; `funnel`, each stage's yield."""

    cases: Mapping[tuple[str, ...], int] = field(default_factory=dict)
    rules: tuple[Rule, ...] = ()
    guarded: tuple[Rule, ...] = ()
    funnel: Mapping[str, int] = field(default_factory=dict)
    # Without a ratio, `guarded` deletes what is at least this likely to go.
    confidence: float = 0.5

    def to_json(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "version": VERSION,
            "confidence": self.confidence,
            "funnel": [list(stage) for stage in self.funnel.items()],
            "rules": [_rule_to_json(rule) for rule in self.rules],
            "guarded": [_rule_to_json(rule) for rule in self.guarded],
            "cases": [{"words": list(words), "count": n} for words, n in self.cases.items()],
        }

    @classmethod
    def from_json(cls, data: Any, name: str = "This") -> Self:
        if not isinstance(data, dict) or data.get("format") != FORMAT:
            raise InputError(f"{name} is not a rule set. The command `induce` writes one.")
        with within(name):
            stored = _Stored.read(data)
        return cls(
            cases={case.words: case.count for case in stored.cases},
            rules=tuple(each.rule() for each in stored.rules),
            guarded=tuple(each.rule() for each in stored.guarded),
            funnel=dict(stored.funnel),
            confidence=stored.confidence,
        )

    def dumps(self) -> str:
        """JSON with a rule a line, so that people can read, compare and edit it."""

        def member(key: str, value: Any) -> str:
            if not isinstance(value, list):
                return f'"{key}": {json.dumps(value)}'
            lines = ",\n".join(f"  {json.dumps(item, ensure_ascii=False)}" for item in value)
            return f'"{key}": [\n{lines}\n]'

        return "{\n" + ",\n".join(member(*pair) for pair in self.to_json().items()) + "\n}\n"

    @classmethod
    def load(cls, source: Path | str | Upload) -> Self:
        name, content = read_bytes(source)
        text = unicodedata.normalize("NFC", decode(name, content))  # As the sentences are.
        with within(name):
            data = json.loads(text)
        return cls.from_json(data, name)


def _rule_to_json(rule: Rule) -> dict[str, Any]:
    return {
        "conditions": [list(literal) for literal in rule.conditions],
        "support": rule.support,
        "kept": rule.kept,
        **(
            {"sizes": list(map(list, rule.sizes.items()))}
            if rule.sizes
            else {"weight": rule.weight}
        ),
        "examples": list(map(list, rule.examples)),
    }
