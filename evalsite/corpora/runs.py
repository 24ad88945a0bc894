"""Which outputs a name stands for. It is always those of one run, and never of an older one.

Call those that write in a transaction. They take turns by a lock on the corpus's row.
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
    """Under a free name its outputs show as they come. Otherwise they wait for `publish`."""
    lock(corpus.pk)
    named = corpus.runs.filter(name=name)
    if free := not named.filter(current=True, outputs__isnull=False).exists():
        bulk.discard(named)
    return corpus.runs.create(name=name, settings=dict(settings), job=job, current=free)


def publish(run: Run) -> None:
    """A run that wrote nothing replaces nothing."""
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
