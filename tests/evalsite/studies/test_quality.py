from dataclasses import replace

import pytest

from evalsite.core.errors import InputError
from evalsite.corpora.records import OutputRecord, SourceRecord
from evalsite.protocol.rules import Conduct, Rules
from evalsite.protocol.study_file import gold_table
from evalsite.recruiting.pay import payment_rows
from evalsite.studies.annotation.deletions import mark_deletions, words_removed
from evalsite.studies.assignment import lifecycle, quality_rules
from evalsite.studies.launch import gold
from evalsite.studies.models import Batch
from evalsite.studies.records import answer_table, counted, exclusion_rows, judgment_rows
from generation.systems import Generated
from tests.support.batches import (
    arrive,
    exclude,
    finish,
    fresh,
    make_batch,
    rate,
    records,
    report,
    right,
    wrong,
)
from tests.support.questionnaires import INTERSECTION, REDUCTION
from tests.support.uploads import upload

pytestmark = pytest.mark.django_db
STRICT = Rules(practice=False, gold_every=2, reoffers=1)


def test_whoever_misses_gold_is_excluded_paid_and_replaced():
    batch = make_batch(records(5), rules=STRICT, raters=1)
    careless = finish(arrive(batch), wrong)
    assert careless.excluded
    assert careless.rated == batch.share
    assert [row["by"] for row in exclusion_rows(batch)] == ["rule"]
    assert [row["action"] for row in payment_rows(batch)] == ["approve"]
    assert not any(finish(arrive(batch)).excluded for _ in range(2))
    assert counted(batch) == batch.slots
    assert sum(row["excluded"] for row in judgment_rows(batch)) == careless.rated


def test_a_batch_in_which_everyone_fails_stops_spending():
    batch = make_batch(records(3, "a"), rules=STRICT, raters=1)
    people = 0
    while finish(arrive(batch), wrong).rated:
        people += 1
    assert people == 2 * (1 + STRICT.reoffers)
    assert set(batch.packets.values_list("wants", flat=True)) == {0}


def test_an_override_needs_a_reason_is_logged_and_outlasts_the_rules():
    batch = make_batch(records(3, "a"), rules=STRICT, raters=1)
    person = finish(arrive(batch), wrong)
    with pytest.raises(InputError, match="reason"):
        quality_rules.override(annotator=person, excluded=False, reason=" ", by="pi")
    quality_rules.override(annotator=person, excluded=False, reason="The gold was unfair", by="pi")
    lifecycle.set_state(batch, Batch.State.CLOSED)
    assert (fresh(person).excluded, counted(batch)) == (False, 3)
    log = [(row["by"], row["reason"]) for row in exclusion_rows(batch)]
    assert log == [("rule", "missed 3 of 3 gold items"), ("researcher", "The gold was unfair")]


@pytest.mark.parametrize("limit", [None, 2])
@pytest.mark.parametrize("order", ["a b a", "b a a", "a a b"])
def test_slots_are_filled_from_the_answers_that_exist_in_any_order_of_exclusions(limit, order):
    batch = make_batch(records(1), raters=1, items_a_person=limit)
    first, _ = finish(arrive(batch)), finish(arrive(batch))
    exclude(first)
    people = {"a": first, "b": finish(arrive(batch))}

    def statuses():
        return [{j.status for j in person.judgments.all()} for person in people.values()]

    exclude(first, False)
    assert statuses() == [{"counted"}, {"surplus"}]
    assert len(list(answer_table(batch)[1])) == 6
    for name in order.split():
        exclude(people[name], not fresh(people[name]).excluded)
    assert statuses() == [{"counted"}, {"excluded"}]
    exclude(people["b"], False), exclude(first)
    assert statuses() == [{"excluded"}, {"counted"}]
    assert counted(batch) == batch.slots
    assert arrive(batch).stage == "no_work"


def test_correcting_the_last_gold_answer_lifts_the_exclusion_that_it_caused():
    batch = make_batch(records(3, "a"), rules=STRICT, raters=1)
    person = finish(arrive(batch), wrong)
    last = person.judgments.latest("step")
    assert (person.excluded, last.status) == (True, "gold")
    lifecycle.correct(person.token, step=last.step, answers=right(last.item))
    assert (fresh(person).excluded, counted(batch)) == (False, 3)


@pytest.mark.parametrize(
    ("conduct", "flags"),
    [
        (Conduct(10, 6, 2, 0, 0), {"fast"}),
        (Conduct(10, 5, 2, 0, 0), set()),
        (Conduct(9, 9, 1, 2, 2), set()),
        (Conduct(20, 0, 1, 0, 0), {"constant"}),
        (Conduct(20, 0, 2, 9, 3), {"gold"}),
        (Conduct(20, 0, 2, 10, 3), set()),
    ],
)
def test_flags_are_raised_at_their_thresholds(conduct, flags):
    assert set(Rules().flags(conduct)) == flags


@pytest.mark.parametrize("rule", ["exclude_fast", "exclude_constant", "practice"])
def test_speed_and_sameness_exclude_only_where_the_launch_said_so(rule):
    batch = make_batch(records(12), rules=Rules(**{"gold_every": 0, rule: True}))
    assert finish(arrive(batch)).excluded == (rule != "practice")


def test_practice_then_the_test_come_before_any_real_item():
    batch = make_batch(rules=Rules(qualification_items=4))
    passing, failing = rate(arrive(batch), 3 + 3), finish(arrive(batch), wrong)
    assert (passing.stage, failing.stage) == ("qualification", "screened_out")
    assert not batch.judgments.filter(item__kind="real").exists()
    assert rate(passing, 1, wrong).stage == "rating"  # Three of four are enough.


def test_automatic_gold_uses_sentences_outside_the_sample():
    sentence = "The {} ferry left the harbour an hour late because of thick fog."
    sources = [SourceRecord(str(n), (sentence.format(n), "Short."), {}) for n in range(9)]
    outputs = [OutputRecord(source, "a", Generated("A ferry left.")) for source in sources]
    batch = make_batch(outputs, sample=3, rules=STRICT)
    premises = {item.texts["sentence"] for item in batch.items.filter(kind="gold")}
    inside = {source.sentences[0] for source in batch.sources.all()}
    assert len(premises) == 3
    assert premises <= {source.sentences[0] for source in sources} - inside


def test_automatic_gold_is_the_premise_an_added_fact_and_scrambled_words():
    same, added, scrambled, *_ = gold.make_gold(INTERSECTION, [], seed=0)
    assert (len(set(same.texts.values())), same.expected) == (1, {"new_information": ("no",)})
    assert added.texts["output"].startswith(added.texts["sentence"][:-1] + ", and ")
    before, after = (text[:-1].split() for text in scrambled.texts.values())
    assert before != after
    assert sorted(before) == sorted(after)


def test_own_gold_is_read_by_use_and_refused_by_row():
    header = "Sentence;Output;New information;Grammaticality;Use\n"
    checks = gold.read_checks(
        gold_table(upload(f"{header}A b.;A.;No ;3|4.0;\nC.;D.;yes;;Practice")), INTERSECTION
    )
    assert checks["gold"][0].expected == {"new_information": ("no",), "grammaticality": ("3", "4")}
    assert checks["practice"][0].expected == {"new_information": ("yes",)}
    with pytest.raises(InputError, match="row 2: new_information is “banana”"):
        gold.read_checks(gold_table(upload(f"{header}A.;B.;banana;;")), INTERSECTION)


def test_a_reduction_that_removes_nothing_is_not_rated():
    source = SourceRecord("1", ("It rained all day, sadly.",), {})
    texts = {"cut": "It rained.", "same": "It rained all day, sadly."}
    outputs = [OutputRecord(source, system, Generated(text)) for system, text in texts.items()]
    batch = make_batch(outputs, questionnaire=REDUCTION)
    assert batch.items.get().systems == {"cut": {"words_removed": 3}}
    assert (batch.slots, batch.empty) == (2, {"same": ["1"]})


def test_deleted_words_are_marked_whatever_the_case():
    sentence = "Well, the old dog slept."
    marked = [("Well,", True), (" the", False), (" old", True), (" dog slept.", False)]
    assert mark_deletions(sentence, "The dog slept.") == marked
    assert words_removed(sentence, "The dog slept.") == 2


@pytest.mark.parametrize(
    ("sentence", "output", "gone", "count"),
    [
        ("市长周一宣布新图书馆开放。", "市长宣布图书馆开放。", ["周一", "新"], 3),
        ("据BBC报道，他走了。", "他走了。", ["据BBC报道，"], 4),
        ("เขากินข้าวเร็ว", "เขากินข้าว", ["เร็ว"], 3),
        ("वह बहुत अच्छा है", "वह अच्छा है", [" बहुत"], 1),
    ],
)
def test_deletions_are_found_in_other_scripts(sentence, output, gone, count):
    runs = mark_deletions(sentence, output)
    assert "".join(text for text, _ in runs) == sentence
    assert [text for text, deleted in runs if deleted] == gone
    assert words_removed(sentence, output) == count


def test_people_who_report_everything_are_excluded_and_withdraw_nothing():
    batch = make_batch(records(3, "a"), rules=replace(STRICT, reoffers=2), raters=2)
    for person in (arrive(batch) for _ in range(4)):
        while not person.ended:
            person = report(person)
        assert person.excluded
    for _ in range(4):
        finish(arrive(batch))
    assert counted(batch) == batch.slots
