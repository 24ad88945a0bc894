"""The one reader and writer behind every upload, command and download."""

from evalsite.core.tables.formats import NamedBytes, Upload, decode, read_bytes, read_text
from evalsite.core.tables.headers import Columns, NoHeader, column_key
from evalsite.core.tables.reading import Row, Table, given, read_table, whole_number
from evalsite.core.tables.writing import (
    check_destination,
    csv_lines,
    write_table,
    write_xlsx,
    writing_to,
)

__all__ = [
    "Columns",
    "NamedBytes",
    "NoHeader",
    "Row",
    "Table",
    "Upload",
    "check_destination",
    "column_key",
    "csv_lines",
    "decode",
    "given",
    "read_bytes",
    "read_table",
    "read_text",
    "whole_number",
    "write_table",
    "write_xlsx",
    "writing_to",
]
