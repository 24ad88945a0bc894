from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from evalsite.core import commands
from evalsite.core.errors import InputError
from evalsite.core.progress import track
from evalsite.core.tables import write_table
from generation.command_options import add_systems
from generation.intersection.coverage import (
    CAVEATS,
    COLUMNS,
    DEFAULT_SYSTEMS,
    absorb,
    coverage,
    unusable,
)
from generation.intersection.pairs import PAIR, read_pairs
from generation.systems import get_system


class Command(commands.Command):
    help = "Print BLEU and NIST for how well systems recover each sentence from its union."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("pairs", type=Path, help="a file with sentence1, sentence2, union")
        commands.add_columns(parser)
        add_systems(parser, ", ".join(DEFAULT_SYSTEMS))
        commands.add_out(parser)

    def handle(
        self, *, pairs: Path, names: list[str] | None, out: Path | None, **options: Any
    ) -> None:
        absorbed: dict[str, list[tuple[str, str]]] = {name: [] for name in names or DEFAULT_SYSTEMS}
        systems = [get_system(name, 2) for name in absorbed]
        table = read_pairs(pairs, PAIR, "union", columns=options["columns"])
        if not (usable := [row for row in table.rows if not unusable(row["union"])]):
            raise InputError(f"{pairs.name}: no row has a usable union.")
        for row in table.rows:
            if reason := unusable(row["union"]):
                self.say(str(table.error(row, reason)))
        for name in absorbed.keys() & CAVEATS:
            self.say(f"{name}: {CAVEATS[name]}")
        for row in track(usable, "Intersecting"):
            for sentence in (row[column] for column in PAIR):
                for system in systems:
                    absorbed[system.name].append((absorb(system, sentence, row["union"]), sentence))
        write_table(COLUMNS, [coverage(name, texts) for name, texts in absorbed.items()], out)
