from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from evalsite.core import commands
from evalsite.recruiting.demographics import summarize
from evalsite.results.exports.checklist import characteristics
from evalsite.results.exports.design import People
from evalsite.studies.models import find_batch


class Command(commands.Command):
    help = "Add the totals of a platform's demographic export to a batch's methods text."
    uses_database = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", metavar="NAME", help="of the batch")
        parser.add_argument("file", type=Path, metavar="FILE", help="one row per participant")
        parser.add_argument(
            "columns", nargs="*", metavar="COLUMN", help="by default age, sex, country and the like"
        )

    def handle(self, *, name: str, file: Path, columns: list[str], **_: Any) -> None:
        found = summarize(find_batch(name), file, columns)
        self.stdout.write(
            " ".join(characteristics(People.model_validate({"from_platform": found})))
        )
