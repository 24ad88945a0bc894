"""Running batches from the first release go on. That release wrote released-batches.jsonl."""

import json
from pathlib import Path

import pytest
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

from evalsite.recruiting import batch_setup
from evalsite.recruiting.pay import payment_rows
from evalsite.studies.assignment import lifecycle
from evalsite.studies.models import Batch
from evalsite.studies.records import counted, exclusion_rows
from tests.support.batches import GOOD, arrive, finish, fresh, lapse

RELEASED = [("studies", "0001_initial"), ("recruiting", "0001_initial")]


@pytest.fixture
def upgraded(transactional_db):
    MigrationExecutor(connection).migrate(RELEASED)
    apps = MigrationExecutor(connection).loader.project_state(RELEASED).apps
    with transaction.atomic(), connection.cursor() as cursor:
        for line in Path(__file__).with_name("released-batches.jsonl").read_text().splitlines():
            row = json.loads(line)
            model = apps.get_model(row["model"])
            fields = {model._meta.get_field(name): cell for name, cell in row["fields"].items()}
            values = {field.attname: field.to_python(cell) for field, cell in fields.items()}
            model(pk=row["pk"], **values).save_base(raw=True)
        for statement in connection.ops.sequence_reset_sql(no_style(), apps.get_models()):
            cursor.execute(statement)
    call_command("migrate", verbosity=0)


def test_running_batches_keep_their_answers_and_codes_and_can_be_finished(upgraded, client):
    batch = Batch.objects.get(name="paid")
    assert (counted(batch), batch.packet_count) == (6, 4)
    rows = list(payment_rows(batch))
    assert [row["action"] for row in rows] == [
        *("approve", "approve"),  # Both finished, and the second was then excluded.
        "unfinished",  # Excluded after one answer, which used to count as finishing.
        *("nothing to pay", "nothing to pay", "unfinished"),
    ]
    assert [row["ground"] for row in exclusion_rows(batch)] == ["researcher"] * 2
    finished, _, _, timed_out, returned, at_work = batch.annotators.all()
    codes = batch.recruitment.codes
    assert len(set(codes.values())) == 3
    assert codes["finished"] in client.get(finished.link).text
    assert "you have withdrawn" in client.get(returned.link).text

    assert "Item 2" in client.get(at_work.link).text
    changed = {**GOOD, "grammaticality": "2"}
    assert lifecycle.correct(at_work.token, step=1, answers=changed) == "corrected"
    assert finish(at_work).rated == 4
    assert "Continue" in client.get(timed_out.link).text
    assert finish(lifecycle.proceed(timed_out.token, step=timed_out.step)).stage == "finished"
    while finish(arrive(batch)).rated:
        pass
    assert counted(batch) == batch.slots
    assert batch_setup.copy_batch(batch, name="again", pilot=False).packet_count == 3

    paused = Batch.objects.get(name="paused")
    person = paused.annotators.get()
    lapse(person)
    lifecycle.set_state(paused, Batch.State.OPEN)
    assert f"{paused.recruitment.key}/?new=1" in client.get(person.link).text
    assert finish(fresh(person)).rated == counted(paused) == 2
