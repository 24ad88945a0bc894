"""The one reader and writer behind every upload, command and download."""

from evalsite.core.tables.by_column import ByColumn, column_of
from evalsite.core.tables.formats import (
    File,
    NamedBytes,
    Upload,
    decode,
    read_as,
    read_bytes,
    read_text,
)
from evalsite.core.tables.headers import Columns, NoHeader, column_key
from evalsite.core.tables.in_memory import rows_file
from evalsite.core.tables.reading import (
    Row,
    Table,
    TableStream,
    given,
    open_lines,
    open_table,
    read_table,
    whole_number,
)
from evalsite.core.tables.writing import (
    check_destination,
    check_table_destination,
    csv_lines,
    write_table,
    write_xlsx,
    writing_to,
)

__all__ = [
    "ByColumn",
    "Columns",
    "File",
    "NamedBytes",
    "NoHeader",
    "Row",
    "Table",
    "TableStream",
    "Upload",
    "check_destination",
    "check_table_destination",
    "column_key",
    "column_of",
    "csv_lines",
    "decode",
    "given",
    "open_lines",
    "open_table",
    "read_as",
    "read_bytes",
    "read_table",
    "read_text",
    "rows_file",
    "whole_number",
    "write_table",
    "write_xlsx",
    "writing_to",
]
