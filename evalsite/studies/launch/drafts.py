"""Drafting a batch in memory, where it can be costed and previewed, and then freezing it."""

import math
import tomllib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from datetime import timedelta
from itertools import islice
from random import Random
from typing import Any

from evalsite.core import bulk
from evalsite.core.errors import InputError
from evalsite.core.names import clean_name
from evalsite.core.tables import column_key
from evalsite.core.validation import Fault
from evalsite.core.wording import amount
from evalsite.corpora.files import OWN_PREFIX, own_cells
from evalsite.corpora.records import OutputRecord
from evalsite.protocol.columns import VIEW
from evalsite.protocol.library import builtin, builtins, usual_name
from evalsite.protocol.plan import Plan
from evalsite.protocol.questionnaire import MAX_PAIRED_SYSTEMS, MAX_RATERS, Example, Questionnaire
from evalsite.protocol.rules import Rules
from evalsite.protocol.study_file import CONSENT, to_toml
from evalsite.studies.annotation import languages
from evalsite.studies.assignment import packets
from evalsite.studies.launch import column_check, follow_ups
from evalsite.studies.launch.content import Content
from evalsite.studies.launch.gold import as_shown, make_gold
from evalsite.studies.launch.items import ItemMaker, worth_rating
from evalsite.studies.launch.packets import split_into_packets
from evalsite.studies.models import Batch, FrozenSource, Item

MAX_GOLD = 100
MAX_MEETINGS = 1_000_000
READING_MINUTES = 2


@dataclass(frozen=True)
class Design:
    """What a researcher decides. No `systems` means all; `checks` are their own items, by use.
    With no `questionnaire`, it is the usual one for the sources. The sample begins with the
    sources of the batch that it `follows`."""

    name: str
    questionnaire: Questionnaire | None = None
    systems: Sequence[str] = ()
    baseline: str = ""
    sample: int | None = None
    seed: int = 0
    raters: int | None = None
    items_a_person: int | None = None
    rules: Rules = field(default_factory=Rules)
    checks: Mapping[str, Sequence[Example]] = field(default_factory=dict)
    plan: Mapping[str, Any] = field(default_factory=dict)
    consent: str = CONSENT
    language: str = "en"
    words: Mapping[str, str] = field(default_factory=dict)
    seconds_an_item: int = 20
    reservation: timedelta = timedelta(hours=1)
    pilot: bool = False
    simulated: bool = False
    experts: bool = False
    follows: Batch | None = None


@dataclass(frozen=True)
class Draft:
    """`warnings` are for the researcher, about what may not be as they meant it."""

    batch: Batch
    sources: list[FrozenSource]
    items: list[Item]
    packets: list[list[Item]]
    warnings: Sequence[str] = ()


def draft(design: Design, records: Iterable[OutputRecord]) -> Draft:
    everything = list(records)
    sentences = len(everything[0].source.sentences) if everything else 0
    wanted = _of_systems(design, everything)
    questionnaire = column_check.fitted(
        design.questionnaire or builtin(usual_name(sentences)), wanted
    )
    raters = questionnaire.raters if design.raters is None else design.raters
    if not 1 <= raters <= MAX_RATERS:
        raise InputError(f"An item needs 1 to {MAX_RATERS} judgments, not {raters}.")
    chosen = _sample(design, questionnaire, wanted)
    systems = sorted({output.system for outputs in chosen for output in outputs})
    _check_systems(design, questionnaire, systems)
    if questionnaire.pairwise:
        _check_meetings(design, chosen)
    maker = ItemMaker(questionnaire, everything, baseline=design.baseline, seed=design.seed)

    sources, items, share = [], [], 0
    empty: dict[str, list[str]] = {}
    for position, outputs in enumerate(chosen):
        record = outputs[0].source
        source = FrozenSource(
            position=position, key=record.key, sentences=list(record.sentences), extra=record.extra
        )
        rated = [o for o in outputs if worth_rating(o, questionnaire)]
        for system in {output.system for output in outputs if output not in rated}:
            empty.setdefault(system, []).append(record.key)
        made = maker.items(source, rated)
        share += max(Counter(item.view for item in made).values(), default=0)
        sources.append(source)
        items += made
    if not items:
        why = (
            "no two outputs of a source differ"
            if questionnaire.pairwise
            else "every output is empty"
            + (" or removes nothing" if questionnaire.marks_deletions else "")
        )
        raise InputError(f"There is nothing to rate: {why}.")
    for number, item in enumerate(items, 1):
        item.number = number

    cut = split_into_packets(items, design.items_a_person) if design.items_a_person else []
    share = len(items) if design.experts else max(map(len, cut), default=share)
    language = languages.clean(design.language)
    english = languages.is_english(language, (item.outputs[0] for item in items))
    questionnaire = questionnaire if english else _without_our_examples(questionnaire)
    outside = _sentences(everything) - _sentences(outputs[0] for outputs in chosen)
    made_gold = make_gold(questionnaire, outside, design.seed, items=items[:], english=english)
    checks = _checks(design, questionnaire, made_gold, share)
    batch = Batch(
        name=clean_name(design.name),
        pilot=design.pilot,
        simulated=design.simulated,
        wording=questionnaire.to_data(),
        consent=design.consent,
        language=language,
        words=dict(design.words),
        plan=asdict(Plan()) | dict(design.plan),
        quality_rules=asdict(design.rules),
        systems=systems,
        system_settings={o.system: dict(o.settings) for some in chosen for o in some if o.settings},
        baseline=design.baseline,
        empty=empty,
        output_counts=_counts(systems, wanted, empty) if questionnaire.marks_deletions else {},
        columns=_own_columns(chosen, questionnaire),
        checks={kind: len(examples) for kind, examples in checks.items()},
        seed=design.seed,
        raters=raters,
        items_a_person=design.items_a_person,
        seconds_an_item=design.seconds_an_item,
        reservation=packets.SILENCE if cut else design.reservation,
        views=len(questionnaire.views) or 1,
        source_count=len(sources),
        item_count=len(items),
        share=share,
        packet_count=len(cut),
        experts=design.experts,
        follows=design.follows.name if design.follows else "",
    )
    items += [
        Item(
            kind=kind,
            number=number,
            texts=example.texts,
            expected=questionnaire.expected_of(example),
            explanation=example.explanation,
        )
        for kind, examples in checks.items()
        for number, example in enumerate(examples, 1)
    ]
    warnings = [
        *column_check.find_warnings(questionnaire, wanted),
        *_warnings(batch, english=english),
    ]
    warnings += follow_ups.find_warnings(design.follows, wanted) if design.follows else ()
    return Draft(batch, sources, items, cut, warnings)


def draft_copy(batch: Batch, *, name: str, pilot: bool) -> Draft:
    """The same texts, wording and rules, to be rated again."""
    copy = Batch.objects.get(pk=batch.pk)
    copy.name, copy.pilot, copy.state = clean_name(name), pilot, Batch.State.OPEN
    copy.simulated, copy.pauses, copy.growth, copy.demographics = False, [], [], {}
    copy.plan = asdict(Plan()) | copy.plan  # One that names no intervals gets today's.
    if copy.settings:
        settings = tomllib.loads(copy.settings) | {"name": copy.name, "pilot": True}
        kept = {key: value for key, value in settings.items() if pilot or key != "pilot"}
        copy.settings = copy.study_file = to_toml(kept)
    sources = {source.pk: source for source in batch.sources.order_by("position")}
    items = list(batch.items.order_by("pk"))
    for row in (copy, *sources.values(), *items):
        row.pk, row._state.adding = None, True
    for item in items:
        item.source, item.withdrawn = sources.get(item.source_id or 0), False
    real = [item for item in items if item.kind == Item.Kind.REAL]
    if cut := split_into_packets(real, copy.items_a_person) if copy.items_a_person else []:
        copy.packet_count, copy.share = len(cut), max(map(len, cut))
        copy.reservation = packets.SILENCE
    return Draft(copy, list(sources.values()), items, cut)


def launch(drafted: Draft, on_publish: Callable[[], object] | None = None) -> Batch:
    """`on_publish` runs in the transaction that opens the batch."""
    batch = drafted.batch
    bulk.check_free(Batch, batch.name)
    content = Content(drafted.sources, drafted.items, drafted.packets)
    with bulk.staged([batch], parts=content.rows(batch.raters), on_publish=on_publish):
        content.store(batch)
    return batch


def people_needed(batch: Batch) -> int:
    if batch.experts:
        return batch.raters
    if batch.packet_count:
        return batch.packet_count * batch.raters
    # Each source takes so many different people, who move through the sources as a team.
    team = batch.raters * batch.views
    return team * math.ceil(batch.item_count / batch.views / batch.share)


def minutes_a_person(batch: Batch, *, screened_out: bool = False) -> int:
    pages = batch.checks["practice"] + batch.checks["qualification"]
    pages += 0 if screened_out else batch.pages_a_person
    return READING_MINUTES + math.ceil(pages * batch.seconds_an_item / 60)


def _of_systems(design: Design, records: list[OutputRecord]) -> list[OutputRecord]:
    wanted = [record for record in records if not design.systems or record.system in design.systems]
    if missing := set(design.systems) - {record.system for record in wanted}:
        there = ", ".join(sorted({record.system for record in records})[:20])
        raise InputError(f"There are no outputs of {', '.join(sorted(missing))}, only of {there}.")
    if not wanted:
        raise InputError("There are no outputs to rate.")
    return wanted


def _sample(
    design: Design, questionnaire: Questionnaire, records: list[OutputRecord]
) -> list[list[OutputRecord]]:
    """The chosen sources' outputs, in a seeded order."""
    by_source: dict[str, list[OutputRecord]] = {}
    for record in records:
        by_source.setdefault(record.source.key, []).append(record)
    chosen = list(by_source.values())
    if questionnaire.marks_deletions and design.sample:  # Of shortenings, and not of sentences.
        chosen = [found for found in chosen if any(worth_rating(o, questionnaire) for o in found)]
    Random(design.seed).shuffle(chosen)
    if design.follows:
        return follow_ups.sample(design.follows, by_source, chosen, design.sample)
    return chosen[: design.sample]


def _counts(
    systems: list[str], records: list[OutputRecord], unrated: Mapping[str, list[str]]
) -> dict[str, dict[str, int]]:
    counts = {}
    for system in systems:
        own = {r.source.key: r.generated for r in records if r.system == system}
        rules = [each.details.get("rules_matched") for each in own.values()]
        counts[system] = {
            "unchanged": sum(bool(own[key].text) for key in unrated.get(system, ())),
            "sentences": sum(count is not None for count in rules),
            "rules": sum(filter(None, rules)),
        }
    return counts


def _check_systems(design: Design, questionnaire: Questionnaire, systems: list[str]) -> None:
    oracle = design.plan.get("oracle", ())
    for key, named in (
        (["baseline"], filter(None, [design.baseline])),
        (["plan", "oracle"], oracle),
    ):
        if systems and set(named) - set(systems):
            raise Fault(key, f"choose from the systems that are rated: {', '.join(systems)}")
    if not questionnaire.pairwise and design.baseline:
        raise Fault(["baseline"], "it is for a questionnaire that shows two outputs side by side")
    if questionnaire.pairwise and (oracle or design.plan.get("drop_outlier")):
        raise Fault(["plan"], "preferences have no oracle combination, and no outlier to drop")
    if questionnaire.pairwise and not 2 <= len(systems) <= MAX_PAIRED_SYSTEMS:
        raise InputError(f"A preference needs the outputs of 2 to {MAX_PAIRED_SYSTEMS} systems.")


def _check_meetings(design: Design, chosen: list[list[OutputRecord]]) -> None:
    """They grow with the square of the systems, so a file's limit on rows does not bound them."""
    counts = [len({output.system for output in outputs}) for outputs in chosen]
    meetings = sum(n - 1 if design.baseline else math.comb(n, 2) for n in counts)
    if meetings > MAX_MEETINGS:
        raise InputError(
            f"The systems would meet {meetings:,} times, and the limit is {MAX_MEETINGS:,}. Choose "
            "a baseline, a sample, or fewer systems."
        )


def _sentences(records: Iterable[OutputRecord]) -> set[str]:
    return {sentence for record in records for sentence in record.source.sentences}


def _without_our_examples(questionnaire: Questionnaire) -> Questionnaire:
    """Those of the built-in questionnaires are English, whatever their right answers now are."""
    ours = [(e.texts, e.explanation) for q in builtins().values() for e in q.examples + q.practice]
    return questionnaire.changed(
        examples=[e for e in questionnaire.examples if (e.texts, e.explanation) not in ours],
        practice=[e for e in questionnaire.practice if (e.texts, e.explanation) not in ours],
    )


def _own_columns(chosen: list[list[OutputRecord]], questionnaire: Questionnaire) -> list[str]:
    """The user's columns and those on the screen, under names that no column of an export has."""
    taken = questionnaire.taken_keys
    # What differs between a source's outputs would not belong to a pair of them.
    found = (
        o.source.extra if questionnaire.pairwise else own_cells(o.source, o.generated)
        for outputs in chosen
        for o in outputs
    )
    shown = (column for column in questionnaire.shown if column != VIEW)
    columns = dict.fromkeys([*shown, *(column for cells in found for column in cells)])
    return [f"{OWN_PREFIX}{c}" if column_key(c) in taken else c for c in columns]


def _warnings(batch: Batch, *, english: bool) -> Iterator[str]:
    if not english and languages.is_english(batch.language):
        yield "The texts do not look English. Set the batch's language."
    if batch.rules.gold_every and not batch.checks["gold"]:
        why = (
            "This questionnaire has"
            if not batch.questionnaire.checks
            else "For these texts, a batch has"
        )
        yield f"{why} no gold items unless you upload some."
    if not languages.is_english(batch.language) and not batch.words:
        yield "The buttons and notices are English unless you replace their words."


def _checks(
    design: Design, questionnaire: Questionnaire, made: Iterator[Example], share: int
) -> dict[str, Sequence[Example]]:
    rules = design.rules
    own = {use: [as_shown(e, questionnaire) for e in some] for use, some in design.checks.items()}
    test = own.get("qualification") or list(islice(made, rules.qualification_items))
    if len(test) < rules.qualification_items:
        raise InputError(
            f"The qualification test would have only {amount(len(test), 'item')}. Upload your own."
        )
    gold: Sequence[Example] = ()
    if rules.gold_every:
        wanted = min(MAX_GOLD, math.ceil(share / (rules.gold_every - 1)))
        gold = own.get("gold") or list(islice(made, wanted))
    practice = (own.get("practice") or questionnaire.practice) if rules.practice else ()
    return {"practice": practice, "qualification": test, "gold": gold}
