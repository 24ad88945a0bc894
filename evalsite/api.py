"""Running a study from Python or a notebook. These do what the commands of the same names do.

Each works on the installation that the environment names, in the `project` of that name or else in
the first, and raises InputError for bad input. Django's modules can only be imported once it is set
up, so they are imported inside.
"""

import os
import warnings
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import django
from django.db import connections

from evalsite.core.errors import InputError
from evalsite.results.study import Study

__all__ = ["InputError", "close", "invite", "launch", "pause", "results", "resume"]

T = TypeVar("T")


def launch(study_file: Path | str, *, project: str | None = None) -> str | None:
    """Open the batch, unless this file already did. Returns its open link, if it has one."""

    def work() -> tuple[str | None, Iterable[str]]:
        from evalsite.recruiting import study_files
        from evalsite.recruiting.prolific import sync

        launched = study_files.launch_file(Path(study_file))
        recruitment = launched.batch.recruitment
        invited = recruitment.way == recruitment.Way.INVITATIONS
        return None if invited else sync.study_url(recruitment), launched.warnings

    link, doubts = _run(work, project)
    for doubt in doubts:
        warnings.warn(doubt, stacklevel=2)
    return link


def pause(name: str, *, project: str | None = None) -> None:
    _set_state(name, "paused", project)


def resume(name: str, *, project: str | None = None) -> None:
    _set_state(name, "open", project)


def close(name: str, *, project: str | None = None) -> None:
    _set_state(name, "closed", project)


def invite(name: str, labels: Iterable[str] | str, *, project: str | None = None) -> dict[str, str]:
    """A personal link for each label. A label keeps the link that it has."""

    def work() -> dict[str, str]:
        from evalsite.recruiting.admission import links_for
        from evalsite.studies.models import find_batch

        return links_for(find_batch(name), [labels] if isinstance(labels, str) else labels)

    return _run(work, project)


def results(name: str, *, project: str | None = None) -> Study:
    """The batch's judgments as they are now, in the form that `read_study` gives."""

    def work() -> Study:
        from evalsite.results.batches import batch_study
        from evalsite.studies.models import find_batch

        study = batch_study(find_batch(name))
        rows, log = list(study.judgments()), list(study.exclusions())
        judges = study.judges()
        return replace(
            study,
            judges=lambda: judges,
            judgments=lambda: rows,
            exclusions=lambda: log,
            items=None,
            answers=None,
        )

    return _run(work, project)


def _set_state(name: str, state: str, project: str | None) -> None:
    def work() -> None:
        from evalsite.studies.assignment import lifecycle
        from evalsite.studies.models import Batch, find_batch

        lifecycle.set_state(find_batch(name), Batch.State(state))

    _run(work, project)


def _run(work: Callable[[], T], project: str | None) -> T:
    """In a thread of its own: a notebook's runs an event loop, in which Django allows no query."""

    def prepared() -> T:
        os.environ.setdefault("DJANGO_SETTINGS_MODULE", "evalsite.settings")
        django.setup()
        from evalsite.core.commands import in_project

        try:
            with in_project(project):
                return work()
        finally:
            connections.close_all()

    with ThreadPoolExecutor(1) as thread:
        return thread.submit(prepared).result()
