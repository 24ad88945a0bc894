"""Running a study from Python or a notebook. These do what the commands of the same names do.

Each works on the server that EVALSITE_SERVER names, in the project of EVALSITE_TOKEN. Without that,
it works on this machine's installation, in the `project` of that name or else in the first. Each
raises InputError for bad input.
"""

import os
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from evalsite.core.tables import read_text, rows_file
from evalsite.corpora.files import File, OutputOptions
from evalsite.rest import client, schemas, snapshot
from evalsite.results.study import Study

if TYPE_CHECKING:
    from evalsite.rest.local import Local

__all__ = [
    *("InputError", "close", "import_outputs", "invite", "launch", "pause", "progress"),
    *("results", "resume"),
]

T = TypeVar("T")


def import_outputs(
    outputs: Any,
    *,
    corpus: str,
    system: str = "",
    columns: Mapping[str, Any] | None = None,
    sources: Path | str | None = None,
    references: Sequence[Path | str] = (),
    documents: Path | str | None = None,
    encoding: str = "",
    project: str | None = None,
) -> schemas.Import:
    """Add outputs to a corpus, which may be new. They are a file, files, rows or a data frame."""
    files = _as_files(outputs)
    options = OutputOptions(
        columns=columns, system=system, sources=sources, references=references, documents=documents
    )
    return _run(lambda site: site.import_outputs(corpus, files, options, encoding), project)


def launch(study_file: Path | str | Mapping[str, Any], *, project: str | None = None) -> str | None:
    """Open the batch, unless this study already did. Returns its open link, if it has one.

    A dictionary has a study file's keys, and its `outputs` may be rows or a data frame.
    """
    if isinstance(study_file, Mapping):
        launched = _run(lambda site: site.launch_dict(study_file, Path), project)
    else:
        (name, text), find = read_text(study_file), Path(study_file).parent.joinpath
        launched = _run(lambda site: site.launch_text(name, text, find), project)
    _warn(launched.warnings)
    return launched.link


def progress(name: str, *, project: str | None = None) -> schemas.Progress:
    """The batch's `state`, and its `judgments` of those `planned`."""
    return _run(lambda site: site.progress(name), project)


def pause(name: str, *, project: str | None = None) -> None:
    _run(lambda site: site.set_state(name, "paused"), project)


def resume(name: str, *, project: str | None = None) -> None:
    _run(lambda site: site.set_state(name, "open"), project)


def close(name: str, *, project: str | None = None) -> None:
    _run(lambda site: site.set_state(name, "closed"), project)


def invite(name: str, labels: Iterable[str] | str, *, project: str | None = None) -> dict[str, str]:
    """A personal link for each label. A label keeps the link that it has."""
    invited = _run(lambda site: site.invite(name, _listed(labels)), project)
    _warn(invited.warnings)
    return invited.links


def results(name: str | Iterable[str], *, project: str | None = None) -> Study:
    """A batch's judgments as they are now, in the form that `read_study` gives. Several batches
    are scored together."""
    return _run(lambda site: snapshot.in_memory(site.ratings(_listed(name))), project)


def _listed(given: str | Iterable[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(given)


def _as_files(outputs: Any) -> list[File]:
    if isinstance(outputs, str | os.PathLike):
        return [Path(outputs)]
    if not hasattr(outputs, "columns"):  # Iterating over a data frame would give no rows.
        outputs = list(outputs)
        if outputs and all(isinstance(each, str | os.PathLike) for each in outputs):
            return list(map(Path, outputs))
    return [rows_file(outputs)]


def _warn(messages: Iterable[str]) -> None:
    for message in messages:
        warnings.warn(message, stacklevel=3)


def _run(work: Callable[["Local | client.Remote"], T], project: str | None) -> T:
    if client.is_set():
        return work(client.from_environment(project))

    def locally() -> T:
        """Django's modules can only be imported once it is set up."""
        import django

        os.environ.setdefault("DJANGO_SETTINGS_MODULE", "evalsite.settings")
        django.setup()
        from django.db import connections

        from evalsite.core.commands import in_project
        from evalsite.rest.local import Local

        try:
            with in_project(project):
                return work(Local())
        finally:
            connections.close_all()

    # A notebook's own thread runs an event loop, in which Django allows no query.
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(locally).result()
