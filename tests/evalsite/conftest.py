from contextlib import ExitStack

import pytest

from tests.support.servers import Missing, Postgres, Redis, Site


@pytest.fixture
def start():
    """Starts a server for the length of the test, which is skipped if the server is missing."""

    def enter(server):
        try:
            return stack.enter_context(server())
        except Missing as error:
            pytest.skip(str(error))

    with ExitStack() as stack:
        yield enter


@pytest.fixture(params=["sqlite", "postgresql"])
def site(request, start, tmp_path):
    """An installation on SQLite and the embedded broker, and one on PostgreSQL and Redis."""
    settings = {}
    if request.param == "postgresql":
        settings["DATABASE_URL"] = start(Postgres).database("evalsite")
        settings["CELERY_BROKER_URL"] = start(Redis).url
    return start(lambda: Site(tmp_path / "home", **settings))
