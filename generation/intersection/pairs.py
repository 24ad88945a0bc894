"""Reading sentence pairs that come with a reference: a union, or an alignment."""

from pathlib import Path

from evalsite.core.errors import InputError
from evalsite.core.tables import Columns, Table, read_table
from evalsite.corpora.sentences import check_sentence

PAIR = ("sentence1", "sentence2")


def read_pairs(
    path: Path, sentences: tuple[str, ...], *others: str, columns: Columns | None = None
) -> Table:
    """A table with the columns `sentences`, checked in every row, and `others`."""
    table = read_table(path, required=(*sentences, *others), columns=columns)
    for row in table.rows:
        for column in sentences:
            try:
                check_sentence(row[column])
            except InputError as error:
                raise table.error(row, f"{column}: {error}") from None
    return table
