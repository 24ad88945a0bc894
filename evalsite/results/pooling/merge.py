"""The rows of several studies, as one batch with the same judgments would have them."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations, permutations

from evalsite.core.errors import InputError
from evalsite.core.wording import amount, listed
from evalsite.protocol.question import number
from evalsite.protocol.questionnaire import Questionnaire
from evalsite.results.pooling import matching, scoring
from evalsite.results.pooling.matching import Part
from evalsite.results.statistics.judges import Judge
from evalsite.results.statistics.table import Row
from evalsite.results.study import Study

# Of a file's rows, the share that makes it another export of the same batch.
REPEATED = 0.5
UNCOUNTED = ("surplus", "late", "withdrawn")
OTHER_SIDE = {f"{c}_{a}": f"{c}_{b}" for c in ("system", "output") for a, b in permutations("ab")}


@dataclass
class _Item:
    """A row for each system or two that share it, and one for each person's judgment."""

    outputs: dict[Hashable, Row] = field(default_factory=dict)
    judgments: dict[Hashable, Row] = field(default_factory=dict)


def pool(
    studies: Sequence[Study],
    *,
    same_annotators: bool = False,
    known: Sequence[Mapping[str, Hashable]] | None = None,
) -> Study:
    """Annotators of different studies are different people, unless their names are said to be the
    same, or they have the same key in what is `known` of each study."""
    first, *others = studies
    if not others:
        return first
    for other in others:
        scoring.check_alike(first, other)
    parts = [Part(study, list(study.judgments())) for study in studies]
    _check_distinct(parts)
    if known is None:
        same = same_annotators or first.scoring.judges
        names = ({row["annotator"] for row in part.rows if same} for part in parts)
        known = [{name: name for name in some} for some in names]
    matching.match_sources(parts)
    matching.match_systems(parts)
    matching.match_people(parts, known)
    items, repeats = _items(parts, first.scoring.questionnaire)
    rows = list(_rows(items, first.scoring.questionnaire))
    rows += (part.renamed(row) for part in parts for row in part.rows if not row["annotator"])
    log = [
        entry | {"annotator": part.people[entry["annotator"]]}
        for part in parts
        for entry in part.study.exclusions()
    ]
    judges = _judges(parts, first.scoring.questionnaire)
    return Study(
        " + ".join(study.name for study in studies),
        scoring.pooled_scoring(parts, rows),
        judgments=lambda: rows,
        text_columns=list(dict.fromkeys(c for study in studies for c in study.text_columns)),
        details=list(dict.fromkeys(c for study in studies for c in study.details)),
        exclusions=lambda: log,
        judges=lambda: judges,
        design={
            **{key: sum(s.design.get(key, 0) for s in studies) for key in UNCOUNTED},
            "batches": [{"name": study.name, **study.design} for study in studies],
        },
        parts=studies,
        notes=[*_notes(parts, repeats), *(note for study in studies for note in study.notes)],
    )


def _check_distinct(parts: Sequence[Part]) -> None:
    """An export beside its batch, or beside another of its exports, would count each judgment
    twice. Answers can agree by merit, but the times that they took do not."""
    for one, other in combinations(parts, 2):
        if (one.study.answers and other.study.answers) or not one.rows:
            continue
        with_times = all(any(row.get("seconds") for row in part.rows) for part in (one, other))
        its, theirs = _fingerprints(one, with_times), _fingerprints(other, with_times)
        timed = with_times and sum((number(seconds) or 0) >= 1 for seconds, *_ in its & theirs)
        if its == theirs or timed > REPEATED * min(len(its), len(theirs)):
            both = f"{one.study.name} and {other.study.name}"
            raise InputError(f"{both} hold the same judgments. Leave one of them out.")


def _fingerprints(part: Part, with_times: bool) -> set[tuple[str, ...]]:
    asked = part.study.scoring.questionnaire
    columns = (["seconds"] if with_times else []) + ["id", "premise"]
    columns += (*asked.system_columns, *asked.output_columns)
    columns += (question.name for question in asked.questions)
    return {
        (*(str(row.get(c) or "") for c in columns), re.sub(r"^(\d+-)+", "", row["annotator"]))
        for row in part.rows
        if row["annotator"]
    }


def _items(parts: Sequence[Part], asked: Questionnaire) -> tuple[list[_Item], int]:
    """And the number of judgments that were left out because their author had already given one."""
    items: dict[Hashable, _Item] = defaultdict(_Item)
    repeats = 0
    for part in parts:
        for rows in _by_item(part, asked):
            item = items[_content(rows, asked)]
            for row in rows:
                item.outputs.setdefault(_sides(row, asked), row)
            for who, row in {(row["annotator"], row.get("repeat")): row for row in rows}.items():
                earlier = item.judgments.get(who)
                repeats += earlier is not None
                if earlier is None or (earlier["excluded"] and not row["excluded"]):
                    item.judgments[who] = row
    return list(items.values()), repeats


def _by_item(part: Part, asked: Questionnaire) -> list[list[Row]]:
    """In the order of their numbers, so that the first study's items mostly keep theirs."""
    groups: dict[tuple[str, Hashable], list[Row]] = defaultdict(list)
    for row in map(part.renamed, filter(lambda row: row["annotator"], part.rows)):
        label = str(row.get("item") or "")
        own = None if label else _sides(row, asked)
        groups[label.zfill(20), (row["id"], row["premise"], own)].append(row)
    return [groups[key] for key in sorted(groups, key=lambda key: key[0])]


def _content(rows: Sequence[Row], asked: Questionnaire) -> Hashable:
    """Where a file has no texts or shares no items, an item is known by its systems."""
    row = rows[0]
    outputs = [row.get(column) for column in asked.output_columns]
    if row.get("item") and all(outputs) and not asked.ranked:
        return row["id"], matching.view_of(row), matching.above(row, asked), frozenset(outputs)
    return row["id"], matching.view_of(row), frozenset(_sides(each, asked) for each in rows)


def _sides(row: Row, asked: Questionnaire) -> Hashable:
    return frozenset(row[column] for column in asked.system_columns)


def _rows(items: Sequence[_Item], asked: Questionnaire) -> Iterator[Row]:
    own = ("annotator", "excluded", "seconds", "repeat", *(q.name for q in asked.questions))
    for place, item in enumerate(items, 1):
        for judgment in item.judgments.values():
            if asked.ranked:  # Its letters belong to its own screen.
                yield judgment | {"item": place}
                continue
            said = {column: judgment.get(column) for column in own}
            for output in item.outputs.values():
                row = output | said | {"item": place}
                yield _as_shown(row, judgment) if asked.pairwise else row


def _as_shown(row: Row, judgment: Row) -> Row:
    """Another batch may have had the two outputs on the other sides."""
    if row.get("output_a") != judgment.get("output_a") or row["system_a"] == judgment["system_b"]:
        return row | {side: row.get(other) for side, other in OTHER_SIDE.items()}
    return row


def _judges(parts: Sequence[Part], asked: Questionnaire) -> list[Judge]:
    """A name stays one judge unless it has other settings. Its first answer to an output counts."""
    found: dict[str, tuple[Judge, dict[Hashable, Row]]] = {}
    for part in parts:
        for judge in part.study.judges():
            name = judge.name
            while name in found and found[name][0].settings != judge.settings:
                name = f"{name} ({part.study.name})"
            rows = found.setdefault(name, (judge, {}))[1]
            for row in judge.rows:
                named = (side for side in ("system", *asked.system_columns) if row.get(side))
                sides = {side: part.systems.get(row[side]) for side in named}
                if (source := part.sources.get(row["id"])) and all(sides.values()):
                    key = source, row.get("premise"), *sides.values()
                    rows.setdefault(key, row | sides | {"id": source, "item": ""})
    merged = (replace(j, name=name, rows=list(rows.values())) for name, (j, rows) in found.items())
    return [judge for judge in merged if judge.rows]


def _notes(parts: Sequence[Part], repeats: int) -> Iterator[str]:
    names = listed(f"“{part.study.name}”" for part in parts)
    yield f"The judgments of {names} were scored together, with items matched by their texts."
    times = Counter(person for part in parts for person in set(part.people.values()))
    if again := sum(count > 1 for count in times.values()):
        yield (
            f"We knew {amount(again, 'annotator')} to have taken part in more than one, and took "
            "all others for different people."
        )
    else:
        yield "Their annotators were taken for different people."
    if repeats:
        yield (
            f"Where somebody had judged an item before, only one judgment counted, which left out "
            f"{repeats:,}."
        )
    for part in parts:
        for system, name in part.systems.items():
            if name != system:
                yield f"The system {system} had changed, so its later version is “{name}”."
    wordings = {part.study.scoring.questionnaire.instructions for part in parts}
    if len(wordings - {""}) > 1:
        yield "They asked the same questions under different instructions."
