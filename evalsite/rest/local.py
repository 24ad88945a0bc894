"""What can be done to this installation, within the current project.

The HTTP API calls these methods, and so do the commands and `evalsite.api` when no server is set.
They call the functions that the admin calls. Each does its work once, however often it is repeated.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from evalsite.core.tables import read_as
from evalsite.core.wording import amount, listed
from evalsite.corpora import storage
from evalsite.corpora.files import File, OutputOptions
from evalsite.protocol.study_file import Finder
from evalsite.recruiting import admission, study_files
from evalsite.rest import schemas
from evalsite.results.batches import named_study
from evalsite.results.study import Study
from evalsite.server import reachability
from evalsite.studies import records
from evalsite.studies.assignment import experts, lifecycle
from evalsite.studies.models import Batch, find_batch


class Local:
    def import_outputs(
        self, corpus: str, files: Sequence[File], options: OutputOptions, encoding: str = ""
    ) -> schemas.Import:
        with read_as(encoding):
            done = storage.import_files(name=corpus, paths=files, options=options)
        return schemas.Import(
            corpus=done.corpus.name, added=done.added, had=done.had, messages=[str(done)]
        )

    def launch_text(self, name: str, text: str, find: Finder) -> schemas.Launch:
        return _launch(study_files.launch_text(name, text, find))

    def launch_dict(self, study: Mapping[str, Any], find: Finder) -> schemas.Launch:
        return _launch(study_files.launch_dict(study, find))

    def progress(self, name: str) -> schemas.Progress:
        return progress(find_batch(name))

    def set_state(self, name: str, state: schemas.State) -> schemas.StateChange:
        lifecycle.set_state(batch := find_batch(name), Batch.State(state))
        now = progress(batch)
        planned = amount(now.planned, "judgment")
        said = f"“{batch}” is {state}, with {now.judgments:,} of its {planned}."
        return schemas.StateChange(batch=now, messages=[said])

    def invite(self, name: str, labels: Sequence[str], *, only_by: str = "") -> schemas.Invitations:
        """With `only_by`, which stands for the caller, others' invitations are not given away."""
        batch, warnings = find_batch(name), []
        if only_by:
            invited = admission.invite(batch, admission.clean_labels(labels), request_key=only_by)
            links = {each.label: each.link for each in invited.new}
            if invited.earlier:
                warnings.append(
                    f"Invited before, and so given no second link: {listed(invited.earlier)}. An "
                    "owner of the project can see those links."
                )
        else:
            links = admission.links_for(batch, labels)
        warnings += _obstacles(batch)
        said = [*warnings]
        if batch.state != Batch.State.CLOSED:
            said.append(reachability.check().message)
        return schemas.Invitations(links=links, warnings=warnings, messages=said)

    def ratings(self, names: Sequence[str]) -> Study:
        return named_study(names)


def progress(batch: Batch) -> schemas.Progress:
    return schemas.Progress(
        id=batch.pk,
        name=batch.name,
        state=str(batch.state),  # type: ignore[arg-type]
        items=batch.item_count,
        judgments=records.counted(batch),
        planned=batch.slots,
        annotators=batch.annotators.count(),
    )


def _obstacles(batch: Batch) -> Iterator[str]:
    """Why somebody who opens an invitation now could be turned away."""
    if batch.state != Batch.State.OPEN:
        yield f"“{batch}” is {batch.state}, so nobody new is let in. `evalsite resume` opens it."
    if batch.experts:
        room = experts.people_wanted(batch)
        if (unused := batch.invitations.filter(annotator=None).count()) > room:
            yield (
                f"“{batch}” has room for {amount(room, 'more expert')}, and has "
                f"{amount(unused, 'unused invitation')}. Whoever comes when it is full is turned "
                "away, until you exclude somebody or grow the batch."
            )


def _launch(launched: study_files.Launched) -> schemas.Launch:
    return schemas.Launch(
        batch=progress(launched.batch),
        new=launched.new,
        link=launched.link,
        warnings=list(launched.warnings),
        messages=launched.messages(),
    )
