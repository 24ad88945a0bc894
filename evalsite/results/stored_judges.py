"""Keeping judges' answers beside a batch or imported ratings, and apart from people's."""

from collections.abc import Sequence

from evalsite.core import bulk
from evalsite.core.errors import InputError
from evalsite.core.names import clean_name
from evalsite.core.wording import listed
from evalsite.corpora.files import Settings
from evalsite.jobs.runner import in_chunks
from evalsite.results.models import ImportedRatings, ImportedRows, JudgePart, StoredJudge
from evalsite.results.statistics.judges import Judge
from evalsite.results.statistics.table import Row
from evalsite.studies.models import Batch

Rated = Batch | ImportedRatings
# Of an import's ratings, and of its judges' answers. They are read whole for each page.
MAX_ROWS = 200_000


def judges_of(rated: Rated) -> list[Judge]:
    """Those that have answered something."""
    judges = (stored.judge() for stored in rated.judges.all())
    return [judge for judge in judges if judge.rows]


def begin(rated: Rated, name: str, settings: Settings, *, asked: bool) -> StoredJudge:
    """Call this in a transaction. The name is taken over only from the same judge, asked again, or
    from one whose job stopped before any answer."""
    _lock(rated)
    if earlier := rated.judges.filter(name=clean_name(name)).first():
        if _in_use(earlier) and (earlier.asked, earlier.settings) != (asked, settings):
            raise InputError(
                f"“{rated}” already has a judge named “{earlier}”, which was "
                f"{'asked here' if earlier.asked else 'imported'}"
                f"{' with other settings' if earlier.asked == asked else ''}. "
                "Choose another name, or delete that judge."
            )
        bulk.discard(rated.judges.filter(pk=earlier.pk))
    own = {"name": clean_name(name), "settings": settings, "asked": asked}
    return rated.judges.create(project_id=rated.project_id, **own)


def _lock(rated: Rated) -> None:
    type(rated).objects.select_for_update(no_key=True).only("pk").get(pk=rated.pk)


def _in_use(judge: StoredJudge) -> bool:
    return judge.has_answers or bool(judge.job and judge.job.running)


def add(stored: StoredJudge, rows: Sequence[Row]) -> None:
    stored.parts.create(rows=rows)


class NameTaken(InputError):
    """An import would replace a judge, and nobody has said that it may."""


def import_judges(rated: Rated, judges: Sequence[Judge], *, replace: bool = False) -> None:
    """With `replace`, each takes the place of an imported judge of its name."""

    def replace_earlier() -> None:
        _lock(rated)
        earlier = rated.judges.filter(name__in=[clean_name(judge.name) for judge in judges])
        if asked := next((each for each in earlier if each.asked and _in_use(each)), None):
            raise InputError(
                f"“{rated}” already has a judge named “{asked}”, which was asked here. Choose "
                "another name, or delete that judge."
            )
        if (names := [f"“{each}”" for each in earlier if _in_use(each)]) and not replace:
            raise NameTaken(f"“{rated}” already has the scores of {listed(names)}.")
        bulk.discard(earlier)

    stored, parts = new_judges(rated, judges)
    with bulk.staged(stored, parts=len(parts), on_publish=replace_earlier):
        bulk.write(JudgePart, parts)


def new_judges(rated: Rated, judges: Sequence[Judge]) -> tuple[list[StoredJudge], list[JudgePart]]:
    """Imported judges with their answers, yet to be stored."""
    if sum(len(judge.rows) for judge in judges) > MAX_ROWS:
        raise InputError(
            f"The judges have more than the admin's limit of {MAX_ROWS:,} rows. Use the command "
            "`evalsite score`."
        )
    of = {"batch" if isinstance(rated, Batch) else "ratings": rated, "project_id": rated.project_id}
    stored = [
        StoredJudge(**of, name=clean_name(judge.name), settings=judge.settings, asked=False)
        for judge in judges
    ]
    parts = [
        JudgePart(judge=row, rows=rows)
        for row, judge in zip(stored, judges, strict=True)
        for rows in in_chunks(list(judge.rows), ImportedRows.SIZE)
    ]
    return stored, parts
