from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import IntegrityError, OperationalError, connection, transaction

from evalsite.core.bulk import write_lock
from evalsite.core.models import Project
from evalsite.corpora.models import Source
from evalsite.studies.assignment import group_commit
from tests.support.servers import wait_until

pytestmark = pytest.mark.django_db(transaction=True)
SHARED = connection.vendor == "sqlite"


def adding(name, then=bool):
    @transaction.atomic
    def work():
        Project.objects.create(name=name)
        then()
        return name

    return work


def at_once(*works):
    """The outcome of each. They arrive in this order, while somebody else has the turn."""

    def submit(work):
        try:
            return group_commit.committed(work)
        except Exception as error:
            return type(error)
        finally:
            connection.close()

    futures = []
    with ThreadPoolExecutor(len(works)) as pool, write_lock():
        for work in works:
            futures.append(pool.submit(submit, work))
            wait_until(lambda: len(group_commit._waiting) == len(futures) or futures[-1].done(), 30)
    return [future.result() for future in futures]


def stored():
    return set(Project.objects.exclude(name="Main").values_list("name", flat=True))


def test_a_submit_that_fails_leaves_nothing_and_the_others_are_stored():
    outcomes = at_once(adding("a"), adding("b", lambda: 1 / 0), adding("c"))
    assert outcomes == ["a", ZeroDivisionError, "c"]
    assert stored() == {"a", "c"}


def test_nobody_is_told_of_success_if_their_commit_fails():
    def dangle():  # A foreign key is checked at the commit.
        Source.objects.create(corpus_id=10**6, key="1", sentences=[], extra={})

    outcomes = at_once(adding("a"), adding("b", dangle))
    assert outcomes == [IntegrityError if SHARED else "a", IntegrityError]
    assert stored() == (set() if SHARED else {"a"})


def test_nobody_is_told_of_success_if_the_database_drops_their_transaction():
    def fill_disk():
        connection.connection.rollback()
        raise OperationalError("database or disk is full")

    outcomes = at_once(adding("a"), adding("b", fill_disk), adding("c"))
    assert outcomes[1] is OperationalError
    assert stored() == set(outcomes) - {OperationalError}
