from importlib.util import find_spec
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from evalsite.core import commands
from evalsite.core.errors import InputError
from generation.rewriter import adapter, examples
from generation.rewriter.adapter import CHECKER, TAGGER, WRITER


class Command(commands.Command):
    help = "Teach rewrite and trim. To use what they learn, name the folder in EVALSITE_ADAPTER."

    def add_arguments(self, parser: CommandParser) -> None:
        files: dict[str, Any] = {"action": "append", "default": [], "type": Path, "metavar": "FILE"}
        parser.add_argument(
            "--pairs",
            help="for rewrite: sentence1, sentence2 and up to sentence6, and intersection",
            **files,
        )
        parser.add_argument(
            "--claims", help="for the checker: premise, hypothesis, entailed", **files
        )
        parser.add_argument("--reductions", help="for trim: sentence, reference", **files)
        commands.add_columns(parser)
        parser.add_argument("--out", type=Path, required=True, metavar="FOLDER")
        parser.add_argument(
            "--from-scratch", action="store_true", help="do not start from the present adapter"
        )
        parser.add_argument("--passes", type=int, default=1, help="over the examples; 1 by default")
        parser.add_argument("--seed", type=int, default=0)

    def handle(
        self, *, out: Path, from_scratch: bool, passes: int, seed: int, **options: Any
    ) -> None:
        if not (options["pairs"] or options["claims"] or options["reductions"]):
            raise InputError("Give examples to learn from, with --pairs, --claims or --reductions.")
        if passes < 1:
            raise InputError(f"--passes must be 1 or more, not {passes}.")
        named = options["columns"]
        pairs = [one for path in options["pairs"] for one in examples.read_groups(path, named)]
        claims = [c for path in options["pairs"] for c in examples.read_near_misses(path, named)]
        claims += [c for path in options["claims"] for c in examples.read_claims(path, named)]
        cuts = [e for path in options["reductions"] for e in examples.read_shortenings(path, named)]
        if not (find_spec("torch") and find_spec("transformers")):
            raise InputError('Training needs more packages. Run: pip install ".[neural]"')
        try:
            out.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"Could not make the folder {out}: {error.strerror}.") from error

        from generation.rewriter.training import train_checker, train_tagger, train_writer

        work: list[tuple[str, Any, list[Any]]] = [
            (WRITER, train_writer, pairs),
            (CHECKER, train_checker, claims),
            (TAGGER, train_tagger, cuts),
        ]
        for part, train, found in work:
            if found:
                start = None if from_scratch else adapter.load(adapter.current(part))
                path = adapter.file_in(out, part)
                adapter.save(train(found, start, passes=passes, seed=seed), path)
                self.say(f"Wrote {path}, from {len(found):,} examples.")
