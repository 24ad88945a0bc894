from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from evalsite.core import commands
from evalsite.core.progress import track
from evalsite.core.tables import check_destination, writing_to


class Command(commands.Command):
    help = "Learn the aligner's weights. To use them, name the file in EVALSITE_ALIGNER_WEIGHTS."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "paths",
            nargs="+",
            type=Path,
            metavar="FILE",
            help="tokenized pairs: sentence1, sentence2, and links such as 0-0 2-1",
        )
        parser.add_argument(
            "--out", type=Path, required=True, metavar="WEIGHTS", help="a JSON file"
        )
        commands.add_columns(parser)

    def handle(self, *, paths: list[Path], out: Path, **options: Any) -> None:
        check_destination(out)

        from generation.intersection.alignment.training import read_examples, train
        from generation.language.lexicon import lexicon

        files = (read_examples(path, options["columns"]) for path in paths)
        examples = [example for file in files for example in track(file, "Parsing")]
        self.say(f"Training on {len(examples):,} pairs.")
        weights = train(examples, lexicon())
        with writing_to(out):
            out.write_text(weights.to_json(), encoding="utf-8")
        self.say(f"Wrote {out}.")
