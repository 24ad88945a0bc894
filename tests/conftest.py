import os
import shutil

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# How a test shows that it needs a browser, another process or a model. Others say so by a mark.
SLOW_FIXTURES = {"browser", "live_server", "site", "start"}
SLOW_NAMES = {"Site", "subprocess"}
SLOW_FOLDERS = (
    *(f"tests/generation/{name}/" for name in ("explain", "intersection", "language", "rewriter")),
    "tests/reduction/",
)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _no_skip_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _no_skip_in_ci((yield))


def _no_skip_in_ci(report):
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"Nothing may skip in CI: {report.longrepr}"
    return report


@pytest.fixture
def work(db):
    """Call it to do every waiting chunk here, as a worker would."""
    from evalsite.jobs import runner
    from evalsite.jobs.models import Chunk

    def drain():
        while chunk := runner.waiting(Chunk.objects.order_by("pk")).first():
            runner.run_chunk(chunk.pk)

    return drain


@pytest.fixture
def chat(monkeypatch):
    """A stand-in for a chat endpoint, with the settings that lead to it."""
    from tests.support.chat import Chat

    with Chat() as stand_in:
        for name, value in stand_in.settings.items():
            monkeypatch.setenv(name, value)
        yield stand_in


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    names = ("chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        pytest.skip("Chromium is not on the PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        fixtures = set(item.fixturenames)
        if item.get_closest_marker("django_db") or {"db", "transactional_db"} & fixtures:
            item.add_marker("database")
        names = set(item.function.__code__.co_names)
        if SLOW_FIXTURES & fixtures or SLOW_NAMES & names or item.nodeid.startswith(SLOW_FOLDERS):
            item.add_marker("slow")
