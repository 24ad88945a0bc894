"""Which sources a batch has, and which of their outputs become its items."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import combinations, count
from random import Random

from evalsite.core.errors import InputError
from evalsite.core.tables import column_key
from evalsite.core.typography import is_blank
from evalsite.core.validation import Fault
from evalsite.core.wording import listed
from evalsite.corpora.records import OutputRecord
from evalsite.protocol.questionnaire import Questionnaire
from evalsite.studies import sql
from evalsite.studies.launch import budget, follow_ups
from evalsite.studies.launch.design import Design
from evalsite.studies.launch.items import ItemMaker, worth_rating
from evalsite.studies.models import FrozenSource, Item

MAX_MEETINGS = 1_000_000
NEIGHBOURS = 2
SYSTEMS_NAMED = 5

# The outputs of one source.
Outputs = list[OutputRecord]
# A document's sources in their order. In a batch without documents, one source.
Block = list[Outputs]


@dataclass
class Selection:
    """`outputs` has those of each of the `sources`. `empty` is as in a batch."""

    raters: int
    sources: list[FrozenSource] = field(default_factory=list)
    outputs: list[Outputs] = field(default_factory=list)
    items: list[Item] = field(default_factory=list)
    empty: dict[str, list[str]] = field(default_factory=dict)


def document_column(design: Design, records: Sequence[OutputRecord]) -> str:
    """The column of documents, spelled as the file spells it."""
    if not design.document:
        return ""
    columns = {column_key(column): column for r in records for column in r.source.extra}
    if (column := columns.get(column_key(design.document))) is None:
        advice = f"Choose from {', '.join(columns.values())}" if columns else "They have none"
        cause = f"“{design.document}” is not a column with one value for each source. {advice}"
        raise Fault(["document"], cause)
    if lacking := next((r for r in records if is_blank(r.source.extra.get(column, ""))), None):
        raise Fault(["document"], f"the source “{lacking.source.key}” has no {column}")
    return column


def sample(
    design: Design, questionnaire: Questionnaire, records: Sequence[OutputRecord], document: str
) -> list[Block]:
    """The chosen sources, in a seeded order. A document is taken whole or not at all."""
    by_source: dict[str, Outputs] = {}
    for record in records:
        by_source.setdefault(record.source.key, []).append(record)
    chosen = list(by_source.values())
    # The sample or the budget is one of shortenings, and not of sentences.
    if questionnaire.marks_deletions and (design.sample or design.judgments):
        chosen = [found for found in chosen if any(worth_rating(o, questionnaire) for o in found)]
    blocks: dict[str, Block] = {}
    for outputs in chosen:
        source = outputs[0].source
        blocks.setdefault(source.extra[document].strip() if document else source.key, []).append(
            outputs
        )
    shuffled = list(blocks.values())
    Random(design.seed).shuffle(shuffled)
    chosen = [outputs for block in shuffled for outputs in block]
    if design.follows:
        chosen = follow_ups.sample(design.follows, by_source, chosen, design.sample)
    chosen = chosen[: design.sample]
    if not document:
        return [[outputs] for outputs in chosen]
    names = dict.fromkeys(outputs[0].source.extra[document].strip() for outputs in chosen)
    return [blocks[name] for name in names if name in blocks]


def find_warnings(blocks: Sequence[Block], systems: Sequence[str]) -> Iterator[str]:
    """A file that lacks a few sources is easily overlooked."""
    writers = {own[0].source.key: {o.system for o in own} for block in blocks for own in block}
    lacks = [
        f"{system} has none for {len(keys):,} ({'such as ' if keys[1:] else ''}the id “{keys[0]}”)"
        for system in systems
        if (keys := [key for key, own in writers.items() if system not in own])
    ]
    if lacks[SYSTEMS_NAMED + 1 :]:
        lacks[SYSTEMS_NAMED:] = [f"{len(lacks) - SYSTEMS_NAMED:,} more systems lack some"]
    if lacks:
        yield (
            f"Outputs are missing. Of the {len(writers):,} sources, {listed(lacks)}. A system is "
            "scored only on the sources that it has."
        )


def select(design: Design, maker: ItemMaker, blocks: Sequence[Block]) -> Selection:
    """Where a source is rated with all of its outputs, equal texts share an item. In a document, in
    a ranking and in a preference with a budget, each item is made for one lineup of systems."""
    questionnaire = maker.questionnaire
    selection = Selection(questionnaire.raters if design.raters is None else design.raters)
    rated = [[[o for o in own if worth_rating(o, questionnaire)] for own in b] for b in blocks]
    picks: dict[int, list[budget.Pick]] | None = None
    if design.judgments:
        picks = _within_budget(design, design.judgments, maker, blocks, rated)
        selection.raters = min((p.times for some in picks.values() for p in some), default=1)
    else:
        _check_meetings(design, questionnaire, rated)
        if design.document or questionnaire.ranked:
            picks = dict(enumerate(_every_lineup(design, questionnaire, rated)))
    sequences = count(1)
    for number, block in enumerate(blocks):
        if picks is not None and number not in picks:
            continue
        segments = [
            (_freeze(selection, outputs, worth), worth)
            for outputs, worth in zip(block, rated[number], strict=True)
        ]
        if picks is None or _shares_items(design, questionnaire):
            twice = (
                [p.systems for p in picks[number] if p.times > selection.raters] if picks else []
            )
            for item in maker.all_items(*segments[0]):
                item.repeated = _payer(item) in twice
                selection.items.append(item)
            continue
        for pick in picks[number]:
            lineup = maker.in_positions(pick.systems)
            made = [maker.items_for(source, outputs, lineup) for source, outputs in segments]
            if design.document:
                _link(made, maker.texts_for(segments, lineup), next(sequences))
            for item in (item for own in made for item in own):
                item.repeated = pick.times > selection.raters
                selection.items.append(item)
    return selection


def _shares_items(design: Design, questionnaire: Questionnaire) -> bool:
    return not (questionnaire.comparative or design.document)


def _payer(item: Item) -> budget.Lineup:
    """A budget counts an item that several systems share under the first of them."""
    return (min(item.systems),)


def _source(outputs: Outputs, position: int = 0) -> FrozenSource:
    record = outputs[0].source
    values = {"key": record.key, "sentences": list(record.sentences), "extra": record.extra}
    return sql.unsaved(FrozenSource, values | {"position": position})


def _freeze(selection: Selection, outputs: Outputs, rated: Outputs) -> FrozenSource:
    source = _source(outputs, len(selection.sources))
    selection.sources.append(source)
    selection.outputs.append(outputs)
    kept = set(map(id, rated))
    for system in {output.system for output in outputs if id(output) not in kept}:
        selection.empty.setdefault(system, []).append(source.key)
    return source


def _link(items: Sequence[Sequence[Item]], texts: Sequence[dict[str, str]], sequence: int) -> None:
    """Chain the items of a document's segments, and give each its neighbours' texts."""
    for place, own in enumerate(items):
        before, after = texts[max(0, place - NEIGHBOURS) : place], texts[place + 1 :][:NEIGHBOURS]
        for item in own:
            item.sequence, item.context = sequence, {"before": before, "after": after}


def _systems(block: Block) -> list[str]:
    return sorted({output.system for outputs in block for output in outputs})


def _within_budget(
    design: Design,
    judgments: int,
    maker: ItemMaker,
    blocks: Sequence[Block],
    rated: Sequence[Block],
) -> dict[int, list[budget.Pick]]:
    """By the number of the block. `rated` has those of each block's outputs that need rating."""

    @cache
    def shared_items(number: int) -> Counter[budget.Lineup]:
        return Counter(map(_payer, maker.all_items(_source(blocks[number][0]), rated[number][0])))

    def cost(number: str, lineup: budget.Lineup) -> int:
        if _shares_items(design, maker.questionnaire):
            return shared_items(int(number))[lineup]
        return sum(maker.count_items(outputs, lineup) for outputs in rated[int(number)])

    # An output that is skipped costs nothing, but it counts in the share that its system answered.
    candidates = rated if maker.questionnaire.comparative else blocks
    picks: dict[int, list[budget.Pick]] = {}
    for pick in budget.spread(
        {str(number): _systems(block) for number, block in enumerate(candidates)},
        judgments,
        size=maker.questionnaire.outputs,
        baseline=design.baseline,
        raters=design.raters,
        seed=design.seed,
        cost=cost,
    ):
        picks.setdefault(int(pick.source), []).append(pick)
    return picks


def _every_lineup(
    design: Design, questionnaire: Questionnaire, blocks: Sequence[Block]
) -> Iterator[list[budget.Pick]]:
    """For each block. Of rankings, only as many as show each system once."""
    rankings = budget.Rankings(questionnaire.outputs, Random(f"rankings {design.seed}"))
    for number, block in enumerate(blocks):
        if questionnaire.ranked:
            lineups = rankings.covering(_systems(block))
        else:
            every = combinations(_systems(block), questionnaire.outputs)
            lineups = [each for each in every if not design.baseline or design.baseline in each]
        yield [budget.Pick(str(number), lineup) for lineup in lineups]


def _check_meetings(design: Design, questionnaire: Questionnaire, blocks: Sequence[Block]) -> None:
    """Pairs grow with the square of the systems, so a file's limit on rows does not bound them."""
    if not questionnaire.pairwise:
        return
    counts = [len(_systems([outputs])) for block in blocks for outputs in block]
    meetings = sum(n - 1 if design.baseline else math.comb(n, 2) for n in counts)
    if meetings > MAX_MEETINGS:
        raise InputError(
            f"The systems would meet {meetings:,} times, and the limit is {MAX_MEETINGS:,}. Choose "
            "a budget of judgments, a baseline, a sample, or fewer systems."
        )
