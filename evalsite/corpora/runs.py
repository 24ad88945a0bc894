"""A system's name stands for the outputs of one run, its current one.

The functions that write must be called in a transaction. They lock the corpus's row.
"""

from collections.abc import Mapping
from typing import Any

from evalsite.core import bulk
from evalsite.core.errors import InputError
from evalsite.corpora.models import Corpus, Run
from evalsite.jobs.models import Job


def lock(corpus: int) -> None:
    Corpus.objects.select_for_update().filter(pk=corpus).first()


def begin(corpus: Corpus, name: str, settings: Mapping[str, Any], job: Job | None = None) -> Run:
    """Start a run. If the name has outputs already, the new ones are hidden until `publish`."""
    lock(corpus.pk)
    named = corpus.runs.filter(name=name)
    if free := not named.filter(current=True, outputs__isnull=False).exists():
        bulk.discard(named)
    return corpus.runs.create(name=name, settings=dict(settings), job=job, current=free)


def imported_names(corpus: Corpus) -> set[str]:
    """The systems whose outputs no job can write again: they were imported, or its job is gone."""
    own = corpus.runs.filter(current=True, job=None, outputs__isnull=False)
    return set(own.order_by().values_list("name", flat=True).distinct())


def publish(run: Run) -> None:
    """Make a run the current one, and delete earlier ones. An empty run replaces nothing."""
    lock(run.corpus_id)
    if Run.objects.filter(pk=run.pk, outputs__isnull=False).exists():
        bulk.discard(Run.objects.filter(corpus=run.corpus_id, name=run.name, pk__lt=run.pk))
        Run.objects.filter(pk=run.pk).update(current=True)


def for_import(corpus: Corpus, name: str, settings: Mapping[str, Any]) -> Run | None:
    """The run to whose outputs a file's of this name are added, if there is one."""
    run = corpus.runs.filter(name=name, current=True, outputs__isnull=False).first()
    if run and (run.job_id or run.settings != settings):
        how = "were generated here" if run.job_id else "have other settings"
        raise InputError(
            f"The outputs of “{name}” in the corpus “{corpus}” {how}, and a name holds no "
            "mixture. Give the system another name."
        )
    return run


def replace_earlier(run: Run, earlier: Run | None) -> None:
    """For an imported run, which holds a copy of the `earlier` one's outputs."""
    lock(run.corpus_id)
    if for_import(run.corpus, run.name, run.settings) != earlier:
        raise InputError(f"The outputs of “{run}” have changed meanwhile. Import the file again.")
    bulk.discard(run.corpus.runs.filter(name=run.name))
