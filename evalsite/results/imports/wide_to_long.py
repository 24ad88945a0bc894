"""From a row with several items, as in fluency_1 and fluency_2, to the cells of each."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from evalsite.core import tables
from evalsite.core.errors import InputError
from evalsite.core.tables import column_key
from evalsite.core.tables.headers import matching

PLACEHOLDER = re.compile(r"\{(\w+)\}")

Cells = dict[str, str]


def spread(
    table: tables.Table,
    asked: Sequence[str],
    others: Sequence[str],
    each: Mapping[str, Sequence[str]],
    constants: Mapping[str, str],
) -> Iterator[tuple[tables.Row, Cells, Cells]]:
    """For each row and item, the cells `asked` and the `others`, by the mapping's names for them.

    A placeholder takes each value for which the file has one of the columns `asked`, or only
    those that `each` lists for it. Among the `others`, one that stands alone is that value itself,
    and so is one of the `constants`.
    """

    def columns(names: Iterable[str], values: Cells) -> Cells:
        filled = {name: _filled(name, values) for name in names}
        found = spelling(table, filled.values())
        return {name: found[column] for name, column in filled.items()}

    layouts = []
    possible = _values(table, asked, others)
    for name, listed in each.items():
        keys = list(map(column_key, listed))
        possible = [values for values in possible if column_key(values.get(name, "")) in keys]
        if lacking := set(keys) - {column_key(values[name]) for values in possible}:
            value = listed[keys.index(min(lacking))]
            raise InputError(f"{table.name} has no column in which {{{name}}} is “{value}”.")
    for values in possible:
        fixed = dict(constants) | {f"{{{name}}}": value for name, value in values.items()}
        rest = [name for name in others if name not in fixed]
        _check_complete(table, [*asked, *rest], values, possible)
        layouts.append((fixed, columns(asked, values), columns(rest, values)))
    for row in table.rows:
        for fixed, *both in layouts:
            answers, cells = ({name: row[c] for name, c in part.items()} for part in both)
            yield row, answers, cells | fixed


def _check_complete(
    table: tables.Table, names: Sequence[str], values: Cells, possible: Sequence[Cells]
) -> None:
    """A placeholder can match a column that is no item's, as clarity{n} matches clarity_example."""

    def lacking(some: Cells) -> list[str]:
        filled = (_filled(name, some) for name in names if PLACEHOLDER.search(name))
        return [column for column in filled if not matching(column, table.columns)]

    if not values or not (absent := lacking(values)):
        return
    if complete := [some for some in possible if not lacking(some)]:
        name, value = next(iter(values.items()))
        others = json.dumps([some.get(name) for some in complete][:20], ensure_ascii=False)
        raise InputError(
            f"{table.name}: {{{name}}} also matched “{_filled(names[0], values)}”, as “{value}”, "
            f"but there is no column “{absent[0]}” to go with it. To take only the others, write "
            f"each = {{ {name} = {others} }} at the top of the mapping."
        )


def joined(cells: Mapping[str, str], parts: Sequence[str]) -> str:
    """One of our cells, from the one or more columns that make it up."""
    if len(parts) == 1:
        return cells[parts[0]]
    found = [cells[part].strip() for part in parts]
    return " / ".join(found) if any(found) else ""


def spelling(table: tables.Table, columns: Iterable[str]) -> dict[str, str]:
    found = {}
    for column in columns:
        if len(places := matching(column, table.columns)) != 1:
            raise InputError(
                f"{table.name} has no column “{column}”, which the mapping names. "
                f"Its columns are {', '.join(table.columns)}."
            )
        found[column] = table.columns[places[0]]
    return found


def _values(table: tables.Table, asked: Sequence[str], others: Sequence[str]) -> list[Cells]:
    named = {column_key(name) for name in (*asked, *others) if not PLACEHOLDER.search(name)}
    free = [column for column in table.columns if column_key(column) not in named]
    found: dict[tuple[str, ...], Cells] = {}
    for name in asked:
        parts = PLACEHOLDER.split(name)
        if len(parts) == 1 or name in table.columns:
            continue
        if unused := [p for p in parts[1::2] if not any(f"{{{p}}}" in each for each in others)]:
            raise InputError(
                f"The mapping has {{{unused[0]}}} in the column “{name}”, so [columns] must say "
                f'what it tells apart, as in id = "{{{unused[0]}}}".'
            )
        words = (map(re.escape, re.split(r"[\W_]+", part)) for part in parts[::2])
        pattern = re.compile("(.+?)".join(r"[\W_]+".join(each) for each in words), re.IGNORECASE)
        for match in filter(None, map(pattern.fullmatch, free)):
            values = dict(sorted(zip(parts[1::2], match.groups(), strict=True)))
            found.setdefault(tuple(value.casefold() for value in values.values()), values)
    return list(found.values()) or [{}]


def _filled(name: str, values: Cells) -> str:
    return PLACEHOLDER.sub(lambda found: values.get(found[1], found[0]), name)
