"""The methods text's sentences on what was planned, and on how the work was really shared out."""

from collections.abc import Iterator

import numpy as np

from evalsite.core.wording import amount, listed
from evalsite.results.exports.design import Design, Growth
from evalsite.results.statistics.ratings import Ints, Ratings
from evalsite.results.statistics.report import Report

RAISED = {"raters": "the judgments per item", "sources": "the sources"}


def plan(design: Design) -> Iterator[str]:
    first = design.growth[0].before if design.growth else design
    if design.budget:
        yield (
            f"The plan, fixed at launch, spread a budget of {amount(design.budget, 'judgment')} "
            "as widely over the sources as it could."
        )
    else:
        yield (
            f"The plan, fixed at launch, asked for {amount(first.raters, 'judgment')} per item, "
            f"{first.slots:,} together."
        )
    yield from map(_growth, design.growth)
    if design.follows:
        yield f"It began with the sources of an earlier batch, “{design.follows}”."
    if design.baseline:
        yield f"The baseline was {design.baseline}."
    if design.document:
        yield (
            f"Documents were put in a random order (seed {design.seed}), and a document's segments "
            "were shown in their own order, among their neighbours. No screen named a system."
        )
    else:
        yield f"Items were put in a random order (seed {design.seed}), and did not name a system."
    if design.experts:
        changed = "" if design.revised is None else f"; {amount(design.revised, 'answer')} changed"
        yield (
            "Each annotator was offered every item, and could look through their own answers and "
            f"change them{changed}."
        )
    elif design.packets and design.items_a_person:  # Otherwise the packets may be an upgrade's.
        yield f"The items were dealt in {amount(design.packets, 'packet')}."


def _growth(growth: Growth) -> str:
    before, after = dict(growth.before), dict(growth.after)
    raised = listed(
        f"{words} from {before[key]:,} to {after[key]:,}"
        for key, words in RAISED.items()
        if before[key] != after[key]
    )
    when = (
        f"With {amount(growth.answered, 'judgment')} in, and so after results could be seen"
        if growth.answered
        else "Before any judgment had come in"
    )
    return f"{when}, we raised {raised or 'the budget'}, for {after['slots']:,} judgments together."


def workload(report: Report) -> Iterator[str]:
    """All of this is counted from the judgments that enter the figures."""
    ratings, who = report.ratings, report.scoring.rater
    if not len(ratings):
        return
    once = ratings.once()
    judgments = _spread(_tally(once.item), "judgment")
    yield f"Each rated item had {judgments}, and each {who} gave {_spread(_tally(once.annotator))}."
    if len(once) < len(ratings) and not report.scoring.questionnaire.comparative:
        yield "A text that several systems wrote was rated once, and counts for each of them."
    yield from _views(ratings, who)
    if report.scoring.questionnaire.comparative:
        yield from _meetings(ratings)


def _views(ratings: Ratings, who: str) -> Iterator[str]:
    if ratings.premise.max() < 2:
        return
    reader = ratings.source * len(ratings.annotators) + ratings.annotator
    _, firsts = np.unique(reader * (ratings.premise.max() + 1) + ratings.premise, return_index=True)
    views = _tally(reader[firsts])
    start = "Outputs were judged against each sentence of their source separately"
    if views.max() == 1:
        yield f"{start}, and no {who} judged against two sentences of one source."
    elif views.min() > 1:
        yield f"{start}, by the same {who}s."
    else:
        yield f"{start}, in part by the same {who}s."


def _meetings(ratings: Ratings) -> Iterator[str]:
    count, ties = len(ratings.systems), ratings.ties
    source, a, b = (
        np.concatenate([getattr(ratings, name), getattr(ties, name)])
        for name in ("source", "system", "rival")
    )
    pair = np.minimum(a, b) * count + np.maximum(a, b)
    sources = _tally(np.unique(source * count**2 + pair) % count**2)
    possible = count * (count - 1) // 2
    met = f"Of {amount(possible, 'pair')} of systems, {len(sources):,} met, each"
    if len(sources) == possible:
        met = "The two systems met" if possible == 1 else "Each pair of systems met"
    yield f"{met} on {_spread(sources, 'source')}."


def _tally(codes: Ints) -> Ints:
    return np.unique(codes, return_counts=True)[1]


def _spread(counts: Ints, noun: str = "") -> str:
    """Such as "3 judgments", or "2 to 5 judgments (median 3)"."""
    fewest, most = int(counts.min()), int(counts.max())
    highest = amount(most, noun) if noun else f"{most:,}"
    return highest if fewest == most else f"{fewest:,} to {highest} (median {np.median(counts):,g})"
