"""Opening a batch in which people check an event's intersections."""

from collections.abc import Sequence

from evalsite.core.errors import InputError
from evalsite.corpora.records import OutputRecord
from evalsite.protocol.study_file import StudyFile
from evalsite.recruiting import study_files
from evalsite.recruiting.batch_setup import open_batch
from evalsite.studies.models import Batch
from reduction.grouping import numbered_names


def open_check(name: str, records: Sequence[OutputRecord]) -> tuple[Batch, Sequence[str]]:
    """A batch with the default design, and its warnings. While an earlier batch of these same
    outputs has not been closed, that one is returned instead."""
    if not any(record.generated.text for record in records):
        raise InputError("This event has no intersection to check yet.")
    taken = Batch.objects.only("name", "state", "outputs_digest")
    earlier, tried = {batch.name: batch for batch in taken}, []
    for free in numbered_names(name):
        if free not in earlier:
            break
        tried.append(earlier[free])
    study = StudyFile.read({"name": free, "questionnaire": "intersection"})
    drafted = study_files.draft_of(study, records)
    for batch in tried:
        if (
            batch.outputs_digest == drafted.batch.outputs_digest
            and batch.state != Batch.State.CLOSED
        ):
            return batch, ()
    return open_batch(drafted), drafted.warnings
