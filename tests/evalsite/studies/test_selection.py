"""Which items a design makes: views, exact and empty texts, budgets, rankings and documents."""

from collections import Counter
from itertools import combinations, groupby

import pytest

from evalsite.core.errors import InputError
from evalsite.corpora.records import Generated, OutputRecord, SourceRecord
from evalsite.protocol.library import builtin, read_questionnaire
from evalsite.protocol.rules import Rules
from evalsite.studies.assignment import packets
from evalsite.studies.launch import batch_growth, budget, drafts
from evalsite.studies.records import counted, item_rows, judgment_rows
from tests.support.batches import arrive, finish, finish_all, join, make_batch, on_prolific, records

pytestmark = pytest.mark.django_db
DIRECT, PREFERENCE = builtin("direct-assessment"), builtin("preference")
GOLD = Rules(practice=False)
LONG = "one two three four five six seven eight"


def ranking(outputs):
    question = {"kind": "ranking", "text": "Rank them.", "outputs": outputs}
    checks = [{"make": "jumbled-one", "expected": {"rank": "{marked}"}}]
    return read_questionnaire({"questions": {"rank": question}, "checks": checks})


def answering(**given):
    return lambda item: given | {name: right[0] for name, right in item.expected.items()}


def answers(sources, systems, text="{system} on {n}: " + LONG, columns=lambda n: {}):
    return [
        OutputRecord(
            SourceRecord(f"s{n}", (), {"prompt": f"Prompt {n}", **columns(n)}),
            system,
            Generated(text.format(system=system, n=n)),
        )
        for n in range(sources)
        for system in systems
    ]


def groups(*sizes):
    return [
        OutputRecord(
            SourceRecord(
                f"s{n}",
                tuple(f"Sentence {place} of {n}." for place in range(1, size + 1)),
                {
                    f"outlet{place}": f"Paper {place}" if place <= size else ""
                    for place in range(1, 7)
                },
            ),
            system,
            Generated(f"What {system} found in {n}."),
        )
        for n, size in enumerate(sizes)
        for system in "ab"
    ]


def real(batch):
    return list(batch.items.filter(kind="real").select_related("source").order_by("number"))


def test_each_sentence_of_a_source_is_a_view_and_nobody_sees_two():
    batch = make_batch(groups(2, 6, 3), raters=2, rules=GOLD)
    assert (batch.views, batch.item_count) == (6, (2 + 6 + 3) * 2)
    while packets.has_work(batch):
        person = finish_all(arrive(batch))
        seen = {(j.item.source_id, j.item.view) for j in person.judgments.filter(item__kind="real")}
        assert len(seen) == len(dict(seen))
    assert counted(batch) == batch.slots
    for row in judgment_rows(batch):
        assert row["premise_text"] == f"Sentence {row['premise']} of {row['id'][1:]}."
        assert row[f"outlet{row['premise']}"] == f"Paper {row['premise']}"


def test_an_expert_rates_every_view_of_sources_of_any_size():
    batch = make_batch(groups(2, 5, 3), raters=1, experts=True)
    assert finish(arrive(batch)).rated == counted(batch) == 20


def test_completeness_shows_all_of_a_sources_sentences_and_its_gold_has_as_many():
    batch = make_batch(groups(2, 4, 4), questionnaire=builtin("completeness"), rules=GOLD)
    counts = {"real": set(), "gold": set()}
    for item in batch.items.all():
        counts[item.kind].add(sum(map(bool, item.above(batch.questionnaire).values())))
    assert set() < counts["gold"] <= counts["real"] == {2, 4}


def test_a_batch_cannot_grow_by_a_source_with_more_sentences_than_it_shows():
    batch = make_batch(groups(2, 2))
    with pytest.raises(InputError, match="has 3 sentences, and the batch shows at most 2"):
        batch_growth.addition(batch, groups(2, 2, 3), None)


def test_texts_that_differ_only_in_white_space_are_rated_apart_and_come_back_exactly():
    texts = {"a": "if x:\n    y()\n    z()\n", "b": "if x:\n    y()\nz()\n"}
    source = SourceRecord("1", (), {"prompt": "  Write\tit.\n\n\n"})
    outputs = [OutputRecord(source, system, Generated(text)) for system, text in texts.items()]
    [row] = item_rows(make_batch(outputs, questionnaire=PREFERENCE))
    assert {row["system_a"]: row["output_a"], row["system_b"]: row["output_b"]} == texts
    assert row["prompt"] == source.extra["prompt"]


@pytest.mark.parametrize("nothing", ["", " \n"])
@pytest.mark.parametrize(("questionnaire", "items"), [(DIRECT, 4), (PREFERENCE, 2)])
def test_an_empty_output_is_rated_like_any_other(nothing, questionnaire, items):
    batch = make_batch(answers(2, "a") + answers(2, "b", nothing), questionnaire=questionnaire)
    assert (batch.item_count, batch.empty) == (items, {})


def test_prompts_are_shown_unasked():
    outputs = answers(
        1, "a", columns=lambda n: {"instruction": "Do.", "messages": "[]", "tag": "x"}
    )
    assert make_batch(outputs).questionnaire.shown == ("prompt", "instruction", "messages")


def test_a_system_with_no_output_in_the_sample_is_not_dropped_in_silence():
    outputs = answers(50, "a") + answers(1, "b")
    with pytest.raises(InputError, match="sample: no output of b would be rated"):
        make_batch(outputs, sample=2)


@pytest.mark.parametrize("systems", ["abcdef", "abcde"])
def test_a_budget_is_spent_exactly_on_all_sources_and_evenly_on_the_pairs(systems):
    picks = budget.spread({str(n): systems for n in range(200)}, 600, size=2)
    assert Counter(pick.times for pick in picks) == {1: 480, 2: 60}
    assert len({(pick.source, pick.systems) for pick in picks}) == 540
    by_source = Counter(pick.source for pick in picks)
    assert (len(by_source), set(by_source.values())) == (200, {2, 3})
    met = Counter(pick.systems for pick in picks for _ in range(pick.times))
    assert set(met) == set(combinations(systems, 2))
    assert max(met.values()) - min(met.values()) <= 1


def test_a_budget_for_single_outputs_rates_every_system_on_the_same_sources():
    picks = budget.spread({str(n): "abcdefg" for n in range(200)}, 600)
    assert Counter(Counter(pick.source for pick in picks).values()) == {7: 540 // 7}
    judged = Counter(pick.systems for pick in picks for _ in range(pick.times))
    assert sorted(judged.values()) == [85] * 2 + [86] * 5
    assert len({pick.source for pick in picks if pick.times == 2}) > 30


def test_a_budget_pays_once_for_equal_texts_and_notes_the_outputs_that_it_skips():
    outputs = answers(90, "ab", "Same {n}") + answers(90, "c") + answers(90, "d", "")
    batch = make_batch(outputs, questionnaire=DIRECT.changed(skips_empty=True), judgments=120)
    assert (batch.slots, batch.source_count, len(batch.empty["d"])) == (120, 45, 45)
    assert Counter(tuple(item.systems) for item in real(batch)) == {("a", "b"): 45, ("c",): 45}


def test_paid_people_get_no_short_packet_from_what_is_left_of_a_budget():
    batch = on_prolific(answers(20, "ab"), judgments=83, items_a_person=20)
    people = [join(batch, n) for n in range(drafts.people_needed(batch))]
    rated = [finish(person, answering(quality="50")).rated for person in people]
    assert (min(rated), max(rated), counted(batch)) == (18, 19, 83)


def test_a_budget_respects_a_baseline_missing_outputs_and_given_raters():
    available = {str(n): "abc" if n % 2 else "ab" for n in range(20)}
    picks = budget.spread(available, 40, size=2, baseline="a", raters=2)
    assert Counter((p.systems, p.times) for p in picks) == {
        (("a", "b"), 2): 10,
        (("a", "c"), 2): 10,
    }
    assert all(set(pick.systems) <= set(available[pick.source]) for pick in picks)


def test_a_budget_beyond_the_items_buys_more_judgments_of_each():
    picks = budget.spread({str(n): "ab" for n in range(5)}, 34)
    assert Counter(pick.times for pick in picks) == {3: 6, 4: 4}


@pytest.mark.parametrize(
    ("outputs", "questionnaire", "given"),
    [
        (answers(30, "abcd"), PREFERENCE, {"preference": "a"}),
        (answers(20, "ab", "Same") + answers(20, "cd"), PREFERENCE, {"preference": "a"}),
        (answers(70, "abcde"), ranking(3), {"rank": "a>b>c"}),
        (records(30), None, {"new_information": "no", "grammaticality": "4"}),
    ],
)
def test_a_batch_with_a_budget_ends_with_exactly_that_many_judgments(outputs, questionnaire, given):
    batch = make_batch(outputs, questionnaire=questionnaire, judgments=80)
    for _ in range(drafts.people_needed(batch)):
        finish(arrive(batch), answering(**given))
    assert counted(batch) == batch.slots == batch.judgments.count() == 80
    assert Counter(Counter(batch.judgments.values_list("item")).values()) == {1: 40, 2: 20}
    with pytest.raises(InputError, match="cannot grow"):
        batch_growth.grow(batch, raters=2)


def test_a_budget_cannot_stand_beside_a_sample():
    with pytest.raises(InputError, match="judgments: it chooses the sources itself"):
        make_batch(judgments=10, sample=2)


def test_ranked_systems_stand_equally_often_in_each_position_by_the_seed():
    def lineups(seed, name):
        batch = make_batch(answers(12, "wxyz"), questionnaire=ranking(4), seed=seed, name=name)
        for item in real(batch):
            assert [text[0] for text in item.outputs] == [*item.systems, *item.rivals]
        return [[*item.systems, *item.rivals] for item in real(batch)]

    first = lineups(0, "one")
    assert Counter(Counter(p for lineup in first for p in enumerate(lineup)).values()) == {3: 16}
    assert first == lineups(0, "two") != lineups(1, "three")


def test_with_more_systems_than_places_each_is_ranked_on_every_source_and_pairs_meet_evenly():
    items = real(make_batch(answers(60, "uvwxyz"), questionnaire=ranking(3)))
    lineups = [sorted([*item.systems, *item.rivals]) for item in items]
    assert set(Counter(system for lineup in lineups for system in lineup).values()) == {60}
    met = Counter(pair for lineup in lineups for pair in combinations(lineup, 2))
    assert 22 <= min(met.values()) <= max(met.values()) <= 26  # 120 × 3 pairs over 15 is 24.


def test_a_ranking_shrinks_to_the_systems_and_its_gold_puts_the_jumbled_output_last():
    batch = make_batch(answers(4, "xyz"), questionnaire=ranking(5), rules=GOLD)
    assert (batch.questionnaire.outputs, batch.checks["gold"]) == (3, 3)
    for item in batch.items.filter(kind="gold"):
        [jumbled] = [
            column for column in item.texts if LONG not in item.texts[column] and "_" in column
        ]
        assert item.expected["rank"][0].endswith(f">{jumbled[-1]}")


def talks(systems="ab"):
    return answers(15, systems, columns=lambda n: {"Talk": f"talk {n % 3}"})


@pytest.mark.parametrize("design", [{"items_a_person": 12}, {"experts": True}, {"judgments": 25}])
def test_one_person_rates_a_systems_segments_in_order_with_gold_only_between_documents(design):
    batch = make_batch(talks(), document="talk", rules=GOLD, **design)
    person = finish_all(arrive(batch), lambda item: {"quality": "20"})
    seen = [judgment.item for judgment in person.judgments.order_by("step")]
    runs = [list(own) for sequence, own in groupby(seen, lambda item: item.sequence) if sequence]
    assert (person.gold_shown >= 3, len(runs)) == (True, batch.item_count // 5)
    for run in runs:
        numbers = [int(item.source.key[1:]) for item in run]
        assert numbers == list(range(numbers[0] % 3, 15, 3))
        shown = [item.shown(batch.questionnaire) for item in run]
        assert len({texts["output"][0] for texts in shown}) == 1
        for place, item in enumerate(run):
            around = shown[max(0, place - 2) : place], shown[place + 1 : place + 3]
            assert item.neighbours() == around


def test_a_sample_and_growth_take_whole_documents():
    batch = make_batch(talks(), document="talk", sample=2)
    assert batch.source_count == 5
    batch_growth.grow(batch, raters=3, more=batch_growth.addition(batch, talks(), 7))
    assert Counter(Counter(item.sequence for item in real(batch)).values()) == {5: 4}


def test_a_pair_keeps_its_sides_through_a_document():
    items = real(make_batch(talks("abc"), document="talk", questionnaire=PREFERENCE))
    assert len({(item.sequence, *item.systems, *item.rivals) for item in items}) == 3 * 3


@pytest.mark.parametrize(
    ("design", "message"),
    [
        ({"document": "speech"}, "Choose from prompt, Talk"),
        ({"document": "talk", "items_a_person": 4}, "the longest has 5 segments"),
    ],
)
def test_a_document_that_cannot_be_rated_whole_is_refused(design, message):
    with pytest.raises(InputError, match=message):
        make_batch(talks(), **design)
