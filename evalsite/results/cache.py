"""Keeping a study's reports in the web process for as long as its data stays the same."""

import hashlib
import os
import weakref
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable, Iterator
from tempfile import TemporaryFile
from threading import Lock
from typing import Any, Generic, TypeVar

from django.db.models import Aggregate, Count, Max, QuerySet, Sum, TextField

from evalsite.recruiting.models import Erased, Recruitment
from evalsite.results.models import ImportedRatings, JudgePart
from evalsite.studies.models import Batch, Exclusion
from evalsite.studies.records import as_text

T = TypeVar("T")
PIECE_BYTES = 2**20


class Recent(Generic[T]):
    """The few values that were last used. A value is made once, however many threads ask."""

    def __init__(self, most: int) -> None:
        self._most, self._lock = most, Lock()
        self._kept: OrderedDict[Hashable, tuple[Hashable, T]] = OrderedDict()

    def get(self, key: Hashable, make: Callable[[], T], version: Hashable = None) -> T:
        """What was kept for another `version` is replaced."""
        with self._lock:
            if key not in self._kept or self._kept[key][0] != version:
                self._kept.pop(key, None)
                self._kept[key] = version, make()
            self._kept.move_to_end(key)
            if len(self._kept) > self._most:
                self._kept.popitem(last=False)
            return self._kept[key][1]


class Spooled:
    """A download that may be too large to keep in memory. Its file has no name, so nothing is left
    when the process ends. Several threads can read it at once."""

    def __init__(self, pieces: Iterable[bytes]) -> None:
        self._file = TemporaryFile()  # noqa: SIM115 - It stays open for as long as this is kept.
        weakref.finalize(self, self._file.close)
        self._file.writelines(pieces)
        self._file.flush()

    def __iter__(self) -> Iterator[bytes]:
        for start in range(0, self._file.tell(), PIECE_BYTES):
            yield os.pread(self._file.fileno(), PIECE_BYTES, start)


class _Joined(Aggregate):
    """The columns of all rows as one text, which is far quicker to fetch than the rows."""

    function, arg_joiner = "STRING_AGG", " || ' ' || "
    template = "%(function)s(%(expressions)s, ' ')"
    output_field = TextField()

    def as_sqlite(self, compiler: Any, connection: Any, **extra: Any) -> Any:
        return self.as_sql(compiler, connection, function="GROUP_CONCAT", **extra)


def fingerprint(rated: Batch | ImportedRatings) -> bytes:
    """A hash of all that the results are made from. It is read from the data itself, so it
    changes whichever process or command changed them."""
    judges = rated.judges.all()
    parts = JudgePart.objects.filter(judge__in=judges).aggregate(Count("pk"), Max("pk"))
    found: list[Any] = [list(judges.values_list()), parts]
    if isinstance(rated, ImportedRatings):  # Its rows never change.
        found.append([rated.name, rated.created_at, rated.count, rated.scoring])
    else:
        found += [
            [getattr(rated, field.attname) for field in rated._meta.concrete_fields],
            list(Recruitment.objects.filter(batch=rated).values_list()),
            list(Batch.objects.filter(pk__in=rated.keeps_out).values_list("name")),
            Erased.objects.filter(project=rated.project_id).count(),  # Their ids are masked.
            # An index answers each of these. A changed answer keeps its earlier versions.
            list(rated.judgments.values_list("status").annotate(Count("pk"), Sum("pk"))),
            _joined(rated.judgments.exclude(earlier=[]), "pk", "answers", "earlier"),
            _joined(rated.annotators.all(), "pk", "number", "stage", "excluded", "ground"),
            _joined(rated.annotators.filter(about__isnull=False), "pk", "about"),
            _joined(rated.participants.all(), "participant_id", "submission_id", "platform_status"),
            _joined(rated.invitations.all(), "pk", "label"),
            _joined(Exclusion.objects.filter(annotator__batch=rated), "pk", "reason"),
        ]
    digest = hashlib.sha256()
    for part in found:
        digest.update((part if isinstance(part, str) else repr(part)).encode() + b"\0")
    return digest.digest()


def _joined(rows: QuerySet[Any], *fields: str) -> str:
    return rows.aggregate(text=_Joined(*map(as_text, fields)))["text"] or ""
