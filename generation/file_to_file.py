"""Running systems from file to file, for the commands `intersect` and `reduce`."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from evalsite.core.commands import migrate
from evalsite.core.errors import InputError, Stop
from evalsite.core.names import clean_name
from evalsite.core.tables import check_destination, write_table
from evalsite.corpora import files
from evalsite.corpora.records import OutputRecord, SourceRecord
from evalsite.jobs import runner
from evalsite.llm.replies import CALLS_A_CHUNK, Asker, in_chunks_with_progress
from generation.command_options import announce
from generation.prompts.prompt import Prompt
from generation.recipes import recipes
from generation.systems import System

SOURCES_A_BATCH = 32


def print_outputs(
    sources: Sequence[SourceRecord],
    systems: Sequence[System],
    out: Path | None,
    prompts: Sequence[Prompt] = (),
    name: str = "",
    **options: Any,
) -> None:
    """Write all that the systems can give, and raise afterwards if anything failed."""
    count = files.sentence_count(sources)
    prompts = [prompt.for_sentences(count) for prompt in prompts]
    planned = recipes(systems, prompts, options, name and clean_name(name))
    if out:
        check_destination(out)
    if prompts:
        migrate()  # The replies are kept in the database.
        announce(prompts, sources)
    records, ask = [], Asker()
    working, failed = list(planned), 0
    size = CALLS_A_CHUNK if prompts else SOURCES_A_BATCH
    for batch in in_chunks_with_progress(list(sources), size, ask, "Generating"):
        results = []
        for recipe in list(working):
            try:
                results.append((recipe, recipe.generate_all(batch, ask, options)))
            except Stop:
                raise
            except Exception as error:
                print(f"Failed: {recipe.name}: {runner.describe(error)}", file=sys.stderr)
                working.remove(recipe)
        failed += len(batch) * (len(planned) - len(working))
        for at, source in enumerate(batch):
            for recipe, outputs in results:
                if isinstance(made := outputs[at], Exception):
                    subject = f"{source.key} ({recipe.name})"
                    print(f"Failed: {subject}: {runner.describe(made)}", file=sys.stderr)
                    failed += 1
                else:
                    records += [
                        OutputRecord(source, recipe.name, one, settings=recipe.settings)
                        for one in made
                    ]
    if ask.usage.calls:
        print(ask.usage, file=sys.stderr)
    if records:
        first, settings = sources[0], any(recipe.settings for recipe in planned)
        columns = files.output_columns(count, first.extra, settings=settings)
        write_table(columns, files.output_rows(records), out)
    if failed:
        raise InputError(f"{failed} of the outputs failed.")
