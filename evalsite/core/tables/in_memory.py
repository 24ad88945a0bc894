"""Rows that Python code holds, as a file that the reader takes."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from evalsite.core.errors import InputError
from evalsite.core.tables.formats import NamedBytes


def rows_file(rows: Any, name: str = "outputs") -> NamedBytes:
    """From a data frame of pandas or Polars, or any iterable of dictionaries."""
    try:
        text = json.dumps(list(map(_row, _rows(rows))), ensure_ascii=False, default=_plain)
    except (TypeError, ValueError) as error:
        raise InputError(f"These rows cannot be read: {error}.") from error
    return NamedBytes(f"{name}.json", text.encode(errors="backslashreplace"))


def _rows(rows: Any) -> Iterable[Any]:
    if hasattr(rows, "to_dicts"):
        return rows.to_dicts()
    if not hasattr(rows, "reset_index"):
        return rows
    frame = rows.reset_index() if any(rows.index.names) else rows
    if not hasattr(frame, "columns") or not frame.columns.is_unique:
        raise ValueError("give a data frame in which each column has its own name")
    return frame.astype(object).where(frame.notna(), None).to_dict("records")


def _row(row: Any) -> dict[str, Any]:
    if not isinstance(row, Mapping):
        raise TypeError(f"each must be a dictionary, and not a {type(row).__name__}")
    return {str(column): cell for column, cell in row.items()}


def _plain(cell: Any) -> Any:
    """For NumPy's values, dates and the like."""
    return cell.tolist() if hasattr(cell, "tolist") else str(cell)
