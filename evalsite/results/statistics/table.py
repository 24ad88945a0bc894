"""A table of results, with None for whatever is undefined."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from html import escape
from itertools import islice
from typing import Any

import numpy as np

Row = dict[str, Any]
# Rounding hides the last bits, in which processors and releases of NumPy differ.
EXACT = 12
ESTIMATED = 6
ROWS_IN_A_NOTEBOOK = 30


@dataclass(frozen=True)
class Table:
    """`numeric` names the columns whose numbers are written as text, as answers are."""

    columns: Sequence[str]
    rows: Iterable[Row]
    numeric: Sequence[str] = field(default=(), compare=False, repr=False)

    @classmethod
    def of(cls, columns: Sequence[str], rows: Iterable[Row]) -> "Table":
        """From rows that may have more cells than these, or fewer."""
        return cls(columns, [{column: row.get(column) for column in columns} for row in rows])

    def to_pandas(self) -> Any:
        """A data frame in which numbers are numbers, and a number that is undefined is NaN."""
        try:
            import pandas
        except ImportError as error:
            raise ImportError("to_pandas() needs pandas: pip install pandas") from error

        frame = pandas.DataFrame(list(self.rows), columns=list(self.columns))
        for column in frame:
            if column in self.numeric or frame[column].isna().all():
                frame[column] = pandas.to_numeric(frame[column])
        return frame

    def _repr_html_(self) -> str:
        def line(tag: str, cells: Iterable[Any]) -> str:
            texts = (f"{c:.4g}" if isinstance(c, float) else str(c) for c in cells)
            return f"<tr>{''.join(f'<{tag}>{escape(text[:200])}</{tag}>' for text in texts)}</tr>"

        rows = list(islice(self.rows, ROWS_IN_A_NOTEBOOK + 1))
        cells = (["" if row.get(c) is None else row[c] for c in self.columns] for row in rows)
        body = "".join(line("td", each) for each in islice(cells, ROWS_IN_A_NOTEBOOK))
        more = "<p>There are more rows.</p>" if len(rows) > ROWS_IN_A_NOTEBOOK else ""
        return f"<table>{line('th', self.columns)}{body}</table>{more}"


@dataclass(frozen=True)
class Streamed:
    """Rows that are made afresh each time that they are read."""

    make: Callable[[], Iterable[Row]]

    def __iter__(self) -> Iterator[Row]:
        return iter(self.make())


def numbers(values: Any, digits: int = EXACT) -> Any:
    """A number or an array as plain rounded floats, with None for NaN."""
    array = np.asarray(values, float).round(digits) + 0.0  # Adding 0 turns -0.0 into 0.0.
    return np.where(np.isnan(array), np.array(None), array).tolist()
