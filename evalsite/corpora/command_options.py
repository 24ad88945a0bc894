"""The flags of the commands that read files of outputs."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from evalsite.core import commands
from evalsite.corpora.files import OutputOptions


def add_output_options(parser: CommandParser) -> None:
    add = parser.add_argument
    add("--system", metavar="NAME", help="for a file with no such column; by default its own name")
    add("--sources", type=Path, metavar="FILE", help="plain text, line by line with the outputs")
    add(
        "--references", type=Path, action="append", metavar="FILE", help="the same; may be repeated"
    )
    add("--documents", type=Path, metavar="FILE", help="the same, with each line's document")
    commands.add_columns(parser, several=["output"])


def output_options(options: Mapping[str, Any]) -> OutputOptions:
    return OutputOptions(
        columns=options["columns"],
        system=options["system"] or "",
        sources=options["sources"],
        references=options["references"] or (),
        documents=options["documents"],
    )
