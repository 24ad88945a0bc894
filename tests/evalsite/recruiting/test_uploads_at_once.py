"""On PostgreSQL, rows that are locked in opposite orders would deadlock."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from django.db import connection
from django.test import Client

from tests.support.batches import join, on_prolific, rate
from tests.support.uploads import upload

PEOPLE = 30


def test_two_uploads_with_their_rows_in_opposite_order_both_succeed(transactional_db, admin_user):
    batch, together = on_prolific(items_a_person=2), Barrier(2)
    for n in range(PEOPLE):
        rate(join(batch, n))
    rows = [f"s{n},p{n},RETURNED" for n in range(PEOPLE)]

    def send(rows):
        (client := Client()).force_login(admin_user)
        file = upload("\n".join(["Submission id,Participant id,Status", *rows]))
        together.wait()
        try:
            return client.post(f"/admin/batches/{batch.pk}/prolific/", {"file": file})
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        pages = list(pool.map(send, [rows, rows[::-1]]))
    assert all(f"<b>{PEOPLE}</b> matched" in page.text for page in pages)
    assert batch.annotators.filter(exclusions__ground="withdrawal").count() == PEOPLE
    assert {packet.wants for packet in batch.packets.all()} == {batch.raters}
