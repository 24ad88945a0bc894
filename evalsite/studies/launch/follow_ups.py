"""The sources of a follow-up batch: those of the batch that it follows come first."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence

from evalsite.core.validation import Fault
from evalsite.corpora.records import OutputRecord
from evalsite.studies.models import Batch

Outputs = list[OutputRecord]


def sample(
    earlier: Batch, by_source: Mapping[str, Outputs], others: Sequence[Outputs], size: int | None
) -> list[Outputs]:
    """With no `size`, just the earlier batch's sources. A larger one is filled up from `others`."""
    shared = _shared(earlier, (outputs[0] for outputs in by_source.values()))
    if not shared:
        raise Fault(["follows"], f"no source of “{earlier}” is here with its id and its sentences")
    rest = [outputs for outputs in others if outputs[0].source.key not in shared]
    return [*map(by_source.__getitem__, shared), *rest][: size or len(shared)]


def followed(batch: Batch, records: Iterable[OutputRecord]) -> Batch | None:
    """The batch that it follows, if that still exists and these outputs have any of its sources."""
    earlier = Batch.objects.filter(project=batch.project_id, name=batch.follows).first()
    own = (record for record in records if record.system in batch.systems)
    return earlier if earlier and _shared(earlier, own) else None


def find_warnings(earlier: Batch, records: Iterable[OutputRecord]) -> list[str]:
    lacking = earlier.source_count - len(_shared(earlier, records))
    warning = (
        f"These outputs lack {lacking:,} of the {earlier.source_count:,} sources of “{earlier}”, "
        "or have other sentences under their ids."
    )
    return [warning] if lacking else []


def _shared(earlier: Batch, records: Iterable[OutputRecord]) -> dict[str, None]:
    """Their ids, in the earlier batch's order."""
    here = {record.source.key: record for record in records}
    frozen = earlier.sources.order_by("position").values_list("key", "sentences")
    return dict.fromkeys(
        key for key, own in frozen if key in here and same_sentences(own, here[key])
    )


def same_sentences(frozen: Sequence[str], record: OutputRecord) -> bool:
    return list(map(comparable, frozen)) == list(map(comparable, record.source.sentences))


def comparable(text: str) -> str:
    """For telling whether a batch has this text. Earlier releases tidied the texts of a file."""
    return " ".join(unicodedata.normalize("NFC", text).split())
