"""Telling which sources, systems and people of several studies are the same."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field

from evalsite.corpora.files import OWN_PREFIX
from evalsite.protocol.questionnaire import Questionnaire
from evalsite.results.statistics.table import Row
from evalsite.results.study import Study

# By view, the texts that stood above a source's outputs.
Content = dict[int, set[tuple[str, ...]]]


@dataclass
class Part:
    """One study's rows, and the names that its ids, systems and annotators have in the pool."""

    study: Study
    rows: list[Row]
    sources: dict[str, str] = field(default_factory=dict)
    systems: dict[str, str] = field(default_factory=dict)
    people: dict[str, str] = field(default_factory=dict)

    def renamed(self, row: Row) -> Row:
        columns = self.study.scoring.questionnaire.system_columns
        names = {column: self.systems.get(row.get(column, ""), "") for column in columns}
        person = self.people.get(row["annotator"], "")
        return row | names | {"id": self.sources[row["id"]], "annotator": person}


def above(row: Row, questionnaire: Questionnaire) -> tuple[str, ...]:
    columns = ("premise_text", *questionnaire.shown)
    return tuple(filter(None, (row.get(f"{OWN_PREFIX}{c}") or row.get(c) for c in columns)))


def view_of(row: Row) -> int:
    return row.get("premise") or 1


def match_sources(parts: Sequence[Part]) -> None:
    """An id stays one source unless its texts differ, and equal texts are one under any id."""
    pooled: dict[str, Content] = {}
    for part in parts:
        views = part.study.scoring.premises or 1
        by_content = {_frozen(content): name for name, content in pooled.items()}
        contents = _contents(part)
        part.sources = {
            key: key for key, own in contents.items() if key in pooled and _agree(own, pooled[key])
        }
        taken = set(part.sources)
        for key, own in contents.items():
            if key not in part.sources:
                # One view is too little to go by: many pairs can share a sentence.
                name = by_content.get(_frozen(own)) if len(own) >= views else None
                if name is None or name in taken:
                    name = _free(key, part, pooled)
                part.sources[key] = name
                taken.add(name)
            for view, texts in own.items():
                pooled.setdefault(part.sources[key], {}).setdefault(view, set()).update(texts)
            pooled.setdefault(part.sources[key], {})


def match_systems(parts: Sequence[Part]) -> None:
    """A name stays one system unless it has other settings, or other outputs for a source."""
    pooled: dict[str, dict[tuple[str, int], str]] = {}
    for part in parts:
        questionnaire = part.study.scoring.questionnaire
        written: dict[str, dict[tuple[str, int], str]] = {s: {} for s in part.study.scoring.planned}
        for row in part.rows:
            for side, output in zip(
                questionnaire.system_columns, questionnaire.output_columns, strict=True
            ):
                if not row.get(side):  # A ranking of fewer outputs than the others.
                    continue
                own = written.setdefault(row[side], {})
                if row.get(output):
                    own[part.sources[row["id"]], view_of(row)] = row[output]
        for system, own in written.items():
            namesakes = [e.systems[system] for e in parts if _may_be_one(system, e, part)]
            same = (n for n in namesakes if all(pooled[n].get(at, t) == t for at, t in own.items()))
            name = part.systems[system] = next(same, None) or _free(system, part, pooled)
            pooled.setdefault(name, {}).update(own)


def match_people(parts: Sequence[Part], known: Sequence[Mapping[str, Hashable]]) -> None:
    """A001 of the second study becomes 2-A001, unless they are `known` from an earlier one."""
    first: dict[Hashable, str] = {}
    for number, (part, keys) in enumerate(zip(parts, known, strict=True), 1):
        logged = (entry["annotator"] for entry in part.study.exclusions())
        for name in sorted({*logged, *(row["annotator"] for row in part.rows)} - {""}):
            own = f"{number}-{name}"
            found = first.setdefault(keys[name], own) if name in keys else own
            # Two people of one study stay two, even if their invitations had the same label.
            part.people[name] = own if found != own and found in part.people.values() else found


def _may_be_one(system: str, earlier: Part, part: Part) -> bool:
    one, other = (each.study.scoring.system_settings.get(system) for each in (earlier, part))
    return system in earlier.systems and (one == other or not one or not other)


def _contents(part: Part) -> dict[str, Content]:
    contents: dict[str, Content] = defaultdict(dict)
    for row in part.rows:
        own = contents[row["id"]]
        if texts := above(row, part.study.scoring.questionnaire):
            own.setdefault(view_of(row), set()).add(texts)
    return contents


def _agree(one: Content, other: Content) -> bool:
    return all(one[view] & other[view] for view in one.keys() & other)


def _frozen(content: Content) -> Hashable:
    return frozenset((view, frozenset(texts)) for view, texts in content.items())


def _free(name: str, part: Part, taken: Mapping[str, object]) -> str:
    while name in taken:
        name = f"{name} ({part.study.name})"
    return name
