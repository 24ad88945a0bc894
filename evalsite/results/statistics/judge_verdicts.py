"""One sentence on how far a judge or a metric can stand in for people."""

from collections.abc import Mapping

from evalsite.protocol.question import Question

from .bootstrap import NEGLIGIBLE
from .figure import Figure
from .judges import Judge, is_scored

# A judge is about as good as people if its agreement is surely no more than this below theirs.
MARGIN = 0.1
FEWEST_FOR_INTERVAL = 5
# The word for a correlation of at least this size.
STRENGTHS = ((0.7, "closely"), (0.4, "moderately"), (0.0, "weakly"))


def verdict(
    judge: Judge, question: Question, figures: Mapping[str, Figure], *, on_scale: bool
) -> str:
    """Agreement is used where there is any. Numbers on another scale can only be correlated."""
    who = f"the {'metric' if judge.is_metric else 'model'} {judge.name}"
    start = f"On {question.name.replace('_', ' ')},"
    agreement = figures["agreement"]
    if agreement.value is not None:
        return f"{start} {_by_agreement(who, figures)}"
    if not is_scored(question):
        return f"{start} {_cannot_tell(f'how well {who} agrees with people', agreement.note)}"
    sentence = f"{start} {_by_correlation(who, question, figures)}"
    if on_scale and figures["pearson"].value is not None:
        return f"{sentence} Its agreement cannot be set against theirs: {_lower(agreement.note)}"
    return sentence


def _by_agreement(who: str, figures: Mapping[str, Figure]) -> str:
    own, theirs, gap = (
        figures[name] for name in ("agreement", "people_agreement", "agreement_difference")
    )
    unsure = f"whether {who} agrees with people as well as they do with each other"
    if not (own_range := _range(own)) or not (their_range := _range(theirs)):
        return _cannot_tell(unsure, gap.note)
    if their_range[0] <= NEGLIGIBLE:
        return (
            f"these ratings can vouch for no judge: people agree with each other no more than "
            f"chance can explain ({theirs.text(2)}). The agreement of {who} with them is "
            f"{own.text(2)}, where 0 is chance."
        )
    both = f"({own.text(2)} against {theirs.text(2)})"
    if own_range[0] <= NEGLIGIBLE:
        return (
            f"{who} agrees with people no more than chance can explain ({own.text(2)}, against "
            f"{theirs.text(2)} between people)."
        )
    low, high = _range(gap) or (-1, 1)
    if high < 0:
        return f"{who} agrees with people less well than they do with each other {both}."
    if low > 0:
        return f"{who} agrees with people better than they do with each other {both}."
    if low > -MARGIN:
        return f"{who} agrees with people about as well as they do with each other {both}."
    return (
        f"{who} agrees with people more than by chance, but these ratings cannot tell whether as "
        f"well as they do with each other {both}."
    )


def _by_correlation(who: str, question: Question, figures: Mapping[str, Figure]) -> str:
    r = figures["pearson"]
    if r.value is None or not (ends := _range(r)):
        return _cannot_tell(f"how well {who} follows people", r.note)
    interval = "" if r.low is None else f", 95% interval {r.low:z.2f} to {r.high:z.2f}"
    size = f"r = {r.text(2)}{interval}"
    if ends[0] <= 0 <= ends[1]:
        return f"{who} shows no clear relation to people's ratings ({size})."
    strength = next(word for least, word in STRENGTHS if abs(r.value) >= least)
    better = "lower" if (r.value > 0) == question.lower_is_better else "higher"
    sentence = (
        f"{who} follows people {strength} ({size}): its {better} values go with the outputs that "
        "people found better."
    )
    within = figures["pearson_within"]
    if within.value is not None and within.text(2) != r.text(2):
        return f"{sentence} Among one system's outputs, r is {within.text(2)}."
    return sentence


def _range(figure: Figure) -> tuple[float, float] | None:
    """Its interval. A figure that every resample gave alike is its own interval."""
    if figure.low is not None and figure.high is not None:
        return figure.low, figure.high
    resampled = figure.counts.get("documents", figure.counts.get("sources", 0))
    if figure.value is not None and resampled >= FEWEST_FOR_INTERVAL:
        return figure.value, figure.value
    return None


def _cannot_tell(what: str, why: str) -> str:
    return f"these ratings cannot tell {what}: {_lower(why)}"


def _lower(sentence: str) -> str:
    return sentence[:1].lower() + sentence[1:]
