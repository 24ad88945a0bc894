"""The flags that choose systems and prompts, which the generating commands share."""

import sys
from collections.abc import Mapping, Sequence
from typing import Any

from django.core.management import CommandParser

from evalsite.core.errors import InputError
from evalsite.corpora.files import source_cells
from evalsite.corpora.records import SourceRecord
from evalsite.llm.endpoint import Endpoint
from evalsite.llm.replies import forecast
from generation.catalogue import DEFAULT, DEFAULT_WITH_RULES
from generation.prompts.prompt import BUILT_IN, Prompt, read_prompt
from generation.systems import System, get_system


def add_systems(parser: CommandParser, default: str) -> None:
    hint = f"may be repeated; {default} by default"
    parser.add_argument("--system", action="append", dest="names", metavar="NAME", help=hint)


def add_prompts(parser: CommandParser) -> None:
    parser.add_argument(
        "--prompt",
        action="append",
        default=[],
        metavar="FILE",
        help=f"a prompt file, or the built-in {' or '.join(BUILT_IN)}; may be repeated",
    )
    parser.add_argument("--model", help="the model for --prompt, in place of the file's")
    parser.add_argument("--name", default="", help="for the outputs of one system or prompt")


def chosen_systems(
    names: Sequence[str] | None, sentences: int, prompts: Sequence[Prompt], *, rules: object = None
) -> list[System]:
    """The systems that --system names, or else the default. `rules` is a rule set, if given."""
    if not names and not prompts and sentences:
        names = [DEFAULT_WITH_RULES if rules and sentences == 1 else DEFAULT[sentences]]
    return [get_system(name, sentences) for name in dict.fromkeys(names or ())]


def chosen_prompts(options: Mapping[str, Any]) -> list[Prompt]:
    if options["model"] and not options["prompt"]:
        raise InputError("--model names the model of a prompt. Give --prompt too.")
    return [read_prompt(file, options["model"]) for file in dict.fromkeys(options["prompt"])]


def announce(prompts: Sequence[Prompt], sources: Sequence[SourceRecord]) -> None:
    """Check that the prompts can run, and say what they will cost."""
    longest = max(sources, key=lambda source: len(source.sentences))
    for prompt in prompts:
        Endpoint.from_environment()
        prompt.check_columns(list(source_cells(longest.sentences, longest.extra)))
        print(f"{prompt.name} makes {forecast(prompt.requests(sources))}.", file=sys.stderr)
