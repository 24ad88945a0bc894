"""Launching a batch together with its way of recruiting."""

from evalsite.recruiting.models import Recruitment
from evalsite.studies.launch import drafts
from evalsite.studies.models import Batch, new_secret

COPIED = (
    *("way", "participant_parameter", "submission_parameter", "return_url"),
    *("currency", "hourly_pay", "screen_outs"),
)


def open_batch(drafted: drafts.Draft, recruitment: Recruitment | None = None) -> Batch:
    """With no `recruitment`, the batch gets an open link."""
    recruitment = recruitment or Recruitment()
    recruitment.batch = drafted.batch
    return drafts.launch(drafted, on_publish=recruitment.save)


def copy_batch(batch: Batch, *, name: str, pilot: bool, key: str = "") -> Batch:
    """The same batch for new people, with a new link and new completion codes."""
    old = batch.recruitment
    kept = {field: getattr(old, field) for field in COPIED}
    recruitment = Recruitment(**kept, key=key or new_secret())
    return open_batch(drafts.draft_copy(batch, name=name, pilot=pilot), recruitment)
