"""Drafting a batch in memory, where it can be costed and previewed, and then freezing it."""

import math
import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace

from evalsite.core import bulk
from evalsite.core.errors import InputError
from evalsite.core.names import clean_name
from evalsite.core.tables import column_key
from evalsite.core.typography import is_blank
from evalsite.core.validation import Fault
from evalsite.corpora.files import OWN_PREFIX, own_cells
from evalsite.corpora.records import OutputRecord
from evalsite.protocol.columns import VIEW
from evalsite.protocol.languages import launch_notes, shipped, translated, translated_consent
from evalsite.protocol.library import builtin, builtins, usual_name
from evalsite.protocol.plan import Plan
from evalsite.protocol.questionnaire import MAX_PAIRED_SYSTEMS, MAX_RATERS, Example, Questionnaire
from evalsite.protocol.rules import ANSWERS_FOR_SAMENESS, ANSWERS_FOR_SPEED
from evalsite.protocol.study_file import to_toml
from evalsite.studies.annotation import languages
from evalsite.studies.launch import column_check, follow_ups, gold, selection
from evalsite.studies.launch.content import Content
from evalsite.studies.launch.design import Design as Design
from evalsite.studies.launch.items import ItemMaker
from evalsite.studies.launch.packets import cut_into_packets, packet_limit
from evalsite.studies.models import Batch, FrozenSource, Item

# For the consent page and the instructions.
READING_MINUTES = 2
# A budget is seldom a whole number of items.
NEARLY_ALL = 0.95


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
    wanted = _of_systems(design, everything)
    sentences = max(len(record.source.sentences) for record in wanted)
    asked = column_check.fitted(design.questionnaire or builtin(usual_name(sentences)), wanted)
    systems = sorted({record.system for record in wanted})
    _check_design(design, asked, systems)
    document = selection.document_column(design, wanted)
    maker = ItemMaker(asked, everything, baseline=design.baseline, seed=design.seed)
    sampled = selection.sample(design, asked, wanted, document)
    chosen = selection.select(design, maker, sampled)
    systems = _rated_systems(design, asked, chosen, systems)
    items = chosen.items
    for number, item in enumerate(items, 1):
        item.number = number

    language = languages.clean(design.language)
    english = languages.is_english(language, (item.outputs[0] for item in items))
    asked = translated(asked if english else _without_our_examples(asked), language)
    outside = _sentences(everything) - _sentences(outputs[0] for outputs in chosen.outputs)
    needed = design.rules.qualification_items + design.rules.gold_misses
    made = gold.make_gold(
        asked, outside, design.seed, items=items, english=english, at_least=needed
    )
    checks = gold.choose_checks(design.rules, asked, design.checks, made, items)
    rules = design.rules if checks["gold"] else replace(design.rules, gold_every=0)
    batch = Batch(
        name=clean_name(design.name),
        pilot=design.pilot,
        simulated=design.simulated,
        wording=asked.to_data(),
        consent=translated_consent(design.consent, language),
        language=language,
        words=dict(design.words),
        plan=asdict(Plan()) | dict(design.plan),
        quality_rules=asdict(rules),
        systems=systems,
        system_settings={
            o.system: dict(o.settings) for some in chosen.outputs for o in some if o.settings
        },
        baseline=design.baseline,
        empty=chosen.empty,
        output_counts=_counts(systems, wanted, chosen.empty) if asked.marks_deletions else {},
        columns=_own_columns(chosen.outputs, asked),
        checks={kind: len(examples) for kind, examples in checks.items()},
        min_gold=gold.minimum_gold(rules, len(checks["gold"])),
        seed=design.seed,
        raters=chosen.raters,
        budget=design.judgments,
        repeats=sum(item.repeated for item in items),
        document=document,
        items_a_person=design.items_a_person,
        seconds_an_item=design.seconds_an_item,
        reservation=design.reservation,
        views=len(asked.views) or 1,
        source_count=len(chosen.sources),
        item_count=len(items),
        experts=design.experts,
        follows=design.follows.name if design.follows else "",
    )
    packets = _cut(batch, items)
    warnings = [
        *column_check.find_warnings(asked, wanted, document),
        *selection.find_warnings(sampled, systems),
        *_warnings(design, batch, english=english),
        *(follow_ups.find_warnings(design.follows, wanted) if design.follows else ()),
    ]
    return Draft(batch, chosen.sources, [*items, *_check_items(asked, checks)], packets, warnings)


def draft_copy(batch: Batch, *, name: str, pilot: bool) -> Draft:
    """The same texts, wording and rules, to be rated again by other people."""
    copy = Batch.objects.get(pk=batch.pk)
    copy.name, copy.pilot, copy.state = clean_name(name), pilot, Batch.State.OPEN
    copy.simulated, copy.pauses, copy.growth, copy.demographics = False, [], [], {}
    copy.min_gold = gold.minimum_gold(copy.rules, copy.checks["gold"])
    # How the first batch's people were found and paid is not known to hold for the copy.
    copy.statements = {key: said for key, said in copy.statements.items() if key == "ethics"}
    own = {"name": copy.name, "pilot": pilot, "statements": copy.statements}
    settings = tomllib.loads(copy.settings) | own
    kept = {key: value for key, value in settings.items() if value or key not in own}
    copy.settings = copy.study_file = to_toml(kept)
    sources = {source.pk: source for source in batch.sources.order_by("position")}
    items = list(batch.items.order_by("pk"))
    for row in (copy, *sources.values(), *items):
        row.pk, row._state.adding = None, True
    for item in items:
        item.source, item.withdrawn = sources.get(item.source_id or 0), False
    packets = _cut(copy, [item for item in items if item.kind == Item.Kind.REAL])
    return Draft(copy, list(sources.values()), items, packets)


def launch(drafted: Draft, on_publish: Callable[[], object] | None = None) -> Batch:
    """`on_publish` runs in the transaction that opens the batch."""
    batch = drafted.batch
    bulk.check_free(Batch, batch.name)
    content = Content(drafted.sources, drafted.items, drafted.packets)
    with bulk.staged([batch], parts=content.rows, on_publish=on_publish):
        content.store(batch)
    return batch


def people_needed(batch: Batch) -> int:
    """If each rates one packet, and nobody is excluded."""
    if batch.experts:
        return batch.raters
    return batch.packet_count * batch.raters + batch.repeated_packets


def minutes_a_person(batch: Batch, *, screened_out: bool = False) -> int:
    pages = batch.checks["practice"] + batch.checks["qualification"]
    pages += 0 if screened_out else batch.pages_a_person
    return READING_MINUTES + math.ceil(pages * batch.seconds_an_item / 60)


def _cut(batch: Batch, items: Sequence[Item]) -> list[list[Item]]:
    packets = cut_into_packets(batch, items, packet_limit(batch))
    batch.packet_count, batch.share = len(packets), max(map(len, packets), default=len(items))
    batch.repeated_packets = sum(packet[0].repeated for packet in packets)
    return packets


def _check_items(
    questionnaire: Questionnaire, checks: Mapping[str, Sequence[Example]]
) -> list[Item]:
    return [
        Item(
            kind=kind,
            number=number,
            texts=example.texts,
            context=example.context if isinstance(example, gold.MadeGold) else {},
            expected=questionnaire.expected_of(example),
            explanation=example.explanation,
        )
        for kind, examples in checks.items()
        for number, example in enumerate(examples, 1)
    ]


def _of_systems(design: Design, records: list[OutputRecord]) -> list[OutputRecord]:
    wanted = [record for record in records if not design.systems or record.system in design.systems]
    if missing := set(design.systems) - {record.system for record in wanted}:
        there = ", ".join(sorted({record.system for record in records})[:20])
        raise InputError(f"There are no outputs of {', '.join(sorted(missing))}, only of {there}.")
    if not wanted:
        raise InputError("There are no outputs to rate.")
    return wanted


def _rated_systems(
    design: Design, questionnaire: Questionnaire, chosen: selection.Selection, systems: list[str]
) -> list[str]:
    """No system that was asked for may fall out of the sample or the budget in silence."""
    if not chosen.items:
        if design.judgments:
            raise Fault(["judgments"], "that is too few for one item, or there is nothing to rate")
        if questionnaire.comparative:
            why = "no source has two outputs that differ"
        else:
            why = "every output is empty"
            why += " or removes nothing" if questionnaire.marks_deletions else ""
        raise InputError(f"There is nothing to rate: {why}.")
    if design.judgments and not design.raters and chosen.raters > MAX_RATERS:
        cause = f"it would give each of these few items more than {MAX_RATERS} judgments. Lower it"
        raise Fault(["judgments"], cause)
    if not 1 <= chosen.raters <= MAX_RATERS:
        raise InputError(f"An item needs 1 to {MAX_RATERS} judgments, not {chosen.raters}.")
    present = {output.system for outputs in chosen.outputs for output in outputs}
    if design.judgments:
        present = {system for item in chosen.items for system in (*item.systems, *item.rivals)}
        present |= {
            system for source in chosen.sources for _, *tie in source.ties for system in tie
        }
        present |= set(chosen.empty)
    if missing := ", ".join(system for system in systems if system not in present):
        raise Fault(
            ["judgments" if design.judgments else "sample"],
            f"no output of {missing} would be rated. Raise this, or rate fewer systems",
        )
    return systems


def _counts(
    systems: list[str], records: list[OutputRecord], unrated: Mapping[str, list[str]]
) -> dict[str, dict[str, int]]:
    counts = {}
    for system in systems:
        own = {r.source.key: r.generated for r in records if r.system == system}
        rules = [each.details.get("rules_matched") for each in own.values()]
        counts[system] = {
            "unchanged": sum(not is_blank(own[key].text) for key in unrated.get(system, ())),
            "sentences": sum(count is not None for count in rules),
            "rules": sum(filter(None, rules)),
        }
    return counts


def _check_design(design: Design, questionnaire: Questionnaire, systems: list[str]) -> None:
    if design.judgments and design.sample:
        raise Fault(["judgments"], "it chooses the sources itself, so leave out sample")
    if design.judgments and design.experts:
        raise Fault(["judgments"], "experts rate everything, so give them a sample instead")
    if design.document and questionnaire.views:
        raise Fault(["document"], "it cannot stand beside a questionnaire that has views")
    oracle = design.plan.get("oracle", ())
    for key, named in (
        (["baseline"], filter(None, [design.baseline])),
        (["plan", "oracle"], oracle),
    ):
        if set(named) - set(systems):
            raise Fault(key, f"choose from the systems that are rated: {', '.join(systems)}")
    measures = [measure.name for measure in questionnaire.all_measures]
    if design.plan.get("measure", "") not in ("", *measures):
        raise Fault(["plan", "measure"], f"choose from {', '.join(measures) or 'no measure'}")
    if not questionnaire.pairwise and design.baseline:
        raise Fault(["baseline"], "it is for a questionnaire that shows two outputs side by side")
    if questionnaire.comparative and (oracle or design.plan.get("drop_outlier")):
        raise Fault(["plan"], "comparisons have no oracle combination, and no outlier to drop")
    if questionnaire.pairwise and not 2 <= len(systems) <= MAX_PAIRED_SYSTEMS:
        raise InputError(f"A preference needs the outputs of 2 to {MAX_PAIRED_SYSTEMS} systems.")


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
    taken, comparative = questionnaire.taken_keys, questionnaire.comparative
    # What differs between a source's outputs would not belong to a screen that compares them.
    found = (
        o.source.extra if comparative else own_cells(o.source, o.generated)
        for outputs in chosen
        for o in outputs
    )
    shown = (column for column in questionnaire.shown if column != VIEW)
    columns = dict.fromkeys([*shown, *(column for cells in found for column in cells)])
    return [f"{OWN_PREFIX}{c}" if column_key(c) in taken else c for c in columns]


def _warnings(design: Design, batch: Batch, *, english: bool) -> Iterator[str]:
    if not english and languages.is_english(batch.language):
        yield "The texts do not look English. Set the batch's language."
    if design.rules.gold_every and not batch.checks["gold"]:
        why = (
            "This questionnaire has"
            if not batch.questionnaire.checks
            else "For these texts, a batch has"
        )
        yield f"{why} no gold items unless you upload some."
    for rule, answers in (("fast", ANSWERS_FOR_SPEED), ("constant", ANSWERS_FOR_SAMENESS)):
        if getattr(batch.rules, f"exclude_{rule}") and batch.share < answers:
            yield (
                f"exclude_{rule} judges people after {answers} answers, but a packet has at most "
                f"{batch.share}."
            )
    if batch.budget and batch.slots < NEARLY_ALL * batch.budget:
        yield f"These outputs take only {batch.slots:,} judgments, and leave part of the budget."
    yield from launch_notes(batch.language)
    if not (languages.is_english(batch.language) or shipped(batch.language) or batch.words):
        yield "The buttons and notices are English unless you replace their words."
