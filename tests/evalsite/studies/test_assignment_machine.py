"""Arrivals, answers, lapses, exclusions, statuses, growth and closes keep the invariants."""

from collections import Counter

import pytest
from django.db import transaction
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from evalsite.protocol.rules import Rules
from evalsite.recruiting.pay import payment_rows
from evalsite.recruiting.submission_statuses import Status
from evalsite.studies.assignment import lifecycle, packets
from evalsite.studies.launch import batch_growth
from evalsite.studies.models import Batch
from evalsite.studies.records import answer_table, counted
from tests.support.batches import (
    GOOD,
    arrive,
    exclude,
    finish,
    fresh,
    join,
    lapse,
    make_batch,
    on_prolific,
    prolific_says,
    records,
)

somebody = st.integers(0, 30)
grades = st.sampled_from("1234")


class Crowd(RuleBasedStateMachine):
    @initialize(
        size=st.sampled_from([{"raters": 1}, {"raters": 2}, {"judgments": 16}]),
        limit=st.sampled_from([None, 2, 3, 6]),
        gold=st.booleans(),
        paid=st.booleans(),
    )
    def launch(self, size, limit, gold, paid):
        self.savepoint = transaction.savepoint()
        rules = Rules(practice=False, gold_every=2 * gold, gold_misses=1, reoffers=99)
        outputs = records(3, other=True)
        self.paid, launch = paid, on_prolific if paid else make_batch
        self.batch = launch(outputs, items_a_person=limit, rules=rules, **size)
        self.people, self.shown, self.acknowledged = [], {}, {}
        for _ in range(3):
            self.somebody_arrives()

    def pick(self, who):
        return fresh(self.people[who % len(self.people)])

    def send(self, person, step, grade):
        outcome = lifecycle.answer(
            person.token, step=step, answers={**GOOD, "grammaticality": grade}
        )
        if outcome in ("stored", "corrected"):
            self.acknowledged[str(person), step] = grade
        self.note(fresh(person))

    def note(self, person):
        shown = self.shown.setdefault(person.pk, {})
        if person.item and person.item.source_id:
            shown[person.step] = person.item

    @rule()
    def somebody_arrives(self):
        if self.batch.state == "open":
            number = len(self.people)
            self.people.append(join(self.batch, number) if self.paid else arrive(self.batch))

    @rule(who=somebody, pages=st.integers(1, 6), grade=grades)
    def somebody_answers(self, who, pages, grade):
        for _ in range(pages):
            person = self.pick(who)
            self.note(person := lifecycle.proceed(person.token, step=person.step))
            self.send(person, person.step, grade)

    @rule(who=somebody, back=st.integers(1, 3), grade=grades)
    def somebody_sends_an_earlier_page_again(self, who, back, grade):
        person, before = self.pick(who), self.batch.judgments.count()
        self.send(person, person.step - back, grade)
        assert (fresh(person).step, self.batch.judgments.count()) == (person.step, before)

    @rule(who=somebody)
    def somebody_lapses(self, who):
        lapse(self.pick(who))

    @rule(who=somebody)
    def an_exclusion_or_taking_back_changes_no_pay(self, who):
        person, before = self.pick(who), list(payment_rows(self.batch))
        if not person.withdrew:
            exclude(person, not person.excluded)
        assert list(payment_rows(self.batch)) == before

    @rule(state=st.sampled_from([*Batch.State, Batch.State.OPEN]))
    def the_state_changes_and_nobody_is_approved_for_that(self, state):
        def approved():
            return [row["action"] == "approve" for row in payment_rows(self.batch)]

        before = approved()
        lifecycle.set_state(self.batch, state)
        assert approved() == before

    @precondition(lambda self: self.batch.raters == 1 and not self.batch.budget)
    @rule()
    def every_item_is_to_get_another_judgment(self):
        batch_growth.grow(self.batch, raters=2)

    @precondition(lambda self: self.paid)
    @rule(who=somebody, status=st.sampled_from([*Status, Status.RETURNED, Status.TIMED_OUT]))
    def a_status_is_uploaded(self, who, status):
        stage = self.pick(who).stage
        prolific_says(self.batch, who % len(self.people), status)
        assert self.pick(who).stage == stage
        assert self.pick(who).withdrew or status != Status.RETURNED

    @invariant()
    def nobody_sees_both_premises_or_anything_after_the_other_sentence(self):
        for person in self.batch.annotators.select_related("item"):
            self.note(person)
            premises, spent = {}, set()
            for item in self.shown[person.pk].values():
                assert premises.setdefault(item.source_id, item.view) == item.view
                assert item.source_id not in spent
                if "other-sentence" in item.systems:
                    spent.add(item.source_id)

    @invariant()
    def exactly_the_acknowledged_answers_are_exported(self):
        rows = (row for row in answer_table(self.batch)[1] if row["status"] != "corrected")
        exported = {(row["annotator"], row["page"]): row["grammaticality"] for row in rows}
        gone = {str(person) for person in self.batch.annotators.all() if person.withdrew}
        assert exported == {k: grade for k, grade in self.acknowledged.items() if k[0] not in gone}

    @invariant()
    def somebody_who_is_paid_rates_one_whole_packet(self):
        for person in self.batch.annotators.filter(stage="finished") if self.paid else ():
            own = max(person.packets.all(), key=lambda packet: packet.padding)
            assert own.items.count() <= person.rated <= own.items.count() + own.padding

    @invariant()
    def each_items_first_answers_count_but_for_those_of_the_excluded(self):
        rows = self.batch.judgments.filter(item__kind="real").exclude(status="late").order_by("pk")
        seen = Counter()
        fields = "item", "item__repeated", "status", "annotator__excluded"
        for item, repeated, status, excluded in rows.values_list(*fields):
            seen[item] += not excluded
            due = "counted" if seen[item] <= self.batch.raters + repeated else "surplus"
            assert status == ("excluded" if excluded else due)

    @invariant()
    def what_a_packet_wants_is_never_out_of_date(self):
        for packet in self.batch.packets.all():
            assert packet.wants == max(
                packets.shortfalls(self.batch, packet.pk).values(), default=0
            )

    def teardown(self):
        if not hasattr(self, "people"):
            return
        try:  # Whatever happened, no work is lost: new people can finish the batch exactly.
            lifecycle.set_state(self.batch, Batch.State.OPEN)
            for person in self.people:
                lapse(person)
            while finish(arrive(self.batch)).rated:
                pass
            assert counted(self.batch) == self.batch.slots
            assert packets.people_wanted(self.batch) == 0
        finally:
            transaction.savepoint_rollback(self.savepoint)


@pytest.mark.django_db
def test_the_invariants_hold_in_any_order_of_events():
    run_state_machine_as_test(Crowd, settings=settings(max_examples=25, stateful_step_count=30))
