from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from evalsite.core import commands
from evalsite.core.progress import track
from evalsite.core.tables import write_table
from evalsite.core.typography import plain, plain_words
from evalsite.corpora import files


class Command(commands.Command):
    help = "Print the links between the tokens of each pair, as in 0-0 2-1."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("pairs", type=Path, help="a file with id, sentence1, sentence2")
        commands.add_columns(parser)
        parser.add_argument(
            "--tokenized",
            action="store_true",
            help="tokens are what spaces separate; otherwise the parser's are printed too",
        )
        commands.add_out(parser)

    def handle(self, *, pairs: Path, tokenized: bool, out: Path | None, **options: Any) -> None:
        sources = files.read_sources(pairs, 2, options["columns"])

        from generation.intersection.alignment import align, token_pairs
        from generation.language.lexicon import lexicon
        from generation.language.parser import parse, parse_tokens

        rows = []
        for source in track(sources, "Aligning"):
            first, second = (
                parse_tokens(plain_words(text)) if tokenized else parse(plain(text))
                for text in source.sentences
            )
            links = token_pairs(align(first, second, lexicon()))
            rows.append(
                {
                    "id": source.key,
                    "links": " ".join(f"{i}-{j}" for i, j in links),
                    "tokens1": " ".join(token.text for token in first),
                    "tokens2": " ".join(token.text for token in second),
                }
            )
        write_table(["id", "links", *(() if tokenized else ("tokens1", "tokens2"))], rows, out)
