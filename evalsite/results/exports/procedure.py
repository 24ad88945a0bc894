"""The methods text's sentences on how a batch was planned and dealt, and how it grew."""

from collections.abc import Iterator, Mapping
from typing import Any

from evalsite.core.wording import amount, listed
from evalsite.results.study import Study

RAISED = {"raters": "the judgments per item", "sources": "the sources"}


def plan(study: Study) -> Iterator[str]:
    design = study.design
    if "raters" not in design:
        return
    first = design["growth"][0]["before"] if design["growth"] else design
    yield (
        f"The plan, fixed at launch, asked for {amount(first['raters'], 'judgment')} per "
        f"item, {first['slots']:,} together."
    )
    yield from map(_growth, design["growth"])
    if design["follows"]:
        yield f"It began with the sources of an earlier batch, “{design['follows']}”."
    yield (
        f"Items came in a random order (seed {design['seed']}) and did not name their system; a "
        "text that several systems wrote was rated once."
    )
    yield from _dealing(study)
    if study.scoring.questionnaire.pairwise:
        baseline = design["baseline"]
        met = f"Each system met {baseline}" if baseline else "Each two systems met"
        yield f"{met} on every source that both had an output for, with the sides balanced."


def _growth(entry: Mapping[str, Any]) -> str:
    before, after = entry["before"], entry["after"]
    raised = listed(
        f"{words} from {before[key]:,} to {after[key]:,}"
        for key, words in RAISED.items()
        if before[key] != after[key]
    )
    when = (
        f"With {amount(entry['answered'], 'judgment')} in, and so after results could be seen"
        if entry["answered"]
        else "Before any judgment had come in"
    )
    return f"{when}, we raised {raised}, for {after['slots']:,} judgments together."


def _dealing(study: Study) -> Iterator[str]:
    design, views = study.design, study.scoring.premises == 2
    if design["packets"]:
        packets = amount(design["packets"], "packet")
        yield f"The items were cut into {packets}, and each annotator was given one."
    if design["experts"]:
        yield (
            "Each annotator was given every item, and could look through their own answers and "
            f"change them; {amount(design['revised'], 'answer')} changed."
        )
    if views and design["experts"]:
        yield (
            "So the same people judged each output against both sentences of its source, in two "
            "rounds through the sources, with the first sentence to be shown alternating."
        )
    elif views:
        yield "Each output was judged against each sentence of its source by different people."
