"""A system or a prompt with its settings, under the name that its outputs get."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from evalsite.core.errors import InputError
from evalsite.corpora.records import SourceRecord
from evalsite.llm.chat import Ask
from generation.prompts.prompt import Prompt
from generation.systems import Generated, System, get_system


@dataclass(frozen=True)
class Recipe:
    """`settings` is JSON: a prompt's keys, or the `system` and the options that it heeds. It is
    empty for a system that runs under its own name and has no options."""

    name: str
    settings: Mapping[str, Any] = field(default_factory=dict)

    @property
    def prompt(self) -> Prompt | None:
        prompted = "prompt" in self.settings
        return Prompt.read({**self.settings, "name": self.name}) if prompted else None

    def generate_all(
        self, sources: Sequence[SourceRecord], ask: Ask, options: Mapping[str, Any]
    ) -> list[list[Generated] | Exception]:
        if prompt := self.prompt:
            return prompt.generate_all(sources, ask)
        system = get_system(self.settings.get("system", self.name))
        return system.generate_all([source.sentences for source in sources], **options)


def recipes(
    systems: Sequence[System], prompts: Sequence[Prompt], options: Mapping[str, Any], name: str = ""
) -> list[Recipe]:
    """`name` replaces that of the one system or prompt."""
    made = []
    for system in systems:
        heeded = system.settings(**options)
        settings = {"system": system.name, **heeded} if heeded or name else {}
        made.append(Recipe(name or system.name, settings))
    made += [Recipe(name or prompt.name, prompt.settings) for prompt in prompts]
    if not made:
        raise InputError("Choose at least one system or prompt.")
    if name and len(made) > 1:
        raise InputError("A name is for the outputs of one system or prompt. Choose only one.")
    names = [recipe.name for recipe in made]
    if twice := [each for each in names if names.count(each) > 1]:
        raise InputError(f"Two of these are named “{twice[0]}”. Give one another name.")
    return made
