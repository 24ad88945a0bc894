"""Growing a batch together with its places and its study file."""

import tomllib
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from evalsite.core.wording import amount, listed
from evalsite.corpora.records import OutputRecord
from evalsite.protocol.study_file import StudyFile, to_toml
from evalsite.recruiting.budget import places
from evalsite.recruiting.models import Recruitment
from evalsite.studies.launch import batch_growth
from evalsite.studies.launch.drafts import people_needed
from evalsite.studies.models import Batch

Settings = Mapping[str, Any]


def grow(
    batch: Batch,
    *,
    raters: int,
    more: batch_growth.Addition = batch_growth.NOTHING,
    by: str = "",
    on_publish: Callable[[], object] | None = None,
) -> list[str]:
    """Returns what the researcher should know now, which is nothing if nothing changed."""
    paid, launched_with = batch.recruitment.on_platform, people_needed(batch)

    def record() -> None:
        # Or the page would take the platform to have the new places already.
        Recruitment.objects.filter(batch=batch, places=None).update(places=launched_with)
        _raise_settings(batch)
        if on_publish:
            on_publish()

    grown = batch_growth.grow(
        batch, raters=raters, more=more, same_share=paid, by=by, on_publish=record
    )
    return _news(batch, more) if grown else []


def _raise_settings(batch: Batch) -> None:
    before, after = batch.growth[-1]["before"], batch.growth[-1]["after"]
    keys = {"raters": "raters", "sample": "sources"}
    raised = {key: after[size] for key, size in keys.items() if after[size] != before[size]}
    batch.settings = batch.study_file = to_toml(tomllib.loads(batch.settings) | raised)
    batch.save(update_fields=["settings", "study_file"])


def set_aside(batch: Batch, before: Settings, now: Settings) -> dict[str, Any]:
    """The earlier values of those keys in which a study file may differ from its batch."""
    if batch.budget:
        return {"statements": before.get("statements")}
    # For a follow-up, no sample means the earlier batch's sources and not all.
    sample = now.get("sample", 0 if batch.follows else batch.source_count)
    allowed = {
        "raters": now.get("raters", batch.questionnaire.raters) >= batch.raters,
        "sample": sample >= batch.source_count,
        "statements": True,
    }
    return {key: before.get(key) for key, may in allowed.items() if may}


def catch_up(
    batch: Batch, study: StudyFile, records: Sequence[OutputRecord], text: str, digest: str
) -> list[str]:
    """Bring a batch up to its study file, which differs only in what `set_aside` allows."""
    before = tomllib.loads(batch.settings)
    resampled = study.sample != before.get("sample")
    more = (
        batch_growth.addition(batch, records, study.sample) if resampled else batch_growth.NOTHING
    )
    said, now = before.get("statements", {}), study.statements.model_dump(mode="json")
    # One that the file has not changed may have been changed on the batch's page.
    stated = {key: value for key, value in now.items() if value != said.get(key, _BLANK[key])}
    changed = [key for key in stated if stated[key] != batch.statements.get(key, _BLANK[key])]

    def take_file() -> None:
        batch.statements |= stated
        batch.settings, batch.study_file, batch.outputs_digest = study.to_toml(), text, digest
        batch.save(update_fields=["settings", "study_file", "outputs_digest", "statements"])

    raters = batch.raters if batch.budget else study.raters or batch.questionnaire.raters
    news = grow(batch, raters=raters, more=more, on_publish=take_file)
    if stated:
        take_file()
    if changed:
        news.append(f"The statements of “{batch}” now have the file's {listed(changed)}.")
    return news


def unapplied(batch: Batch, study: StudyFile) -> Iterator[str]:
    """A warning for each of the file's statements that the batch's page has replaced since."""
    for key, value in study.statements.model_dump(mode="json").items():
        if value not in (_BLANK[key], batch.statements.get(key)):
            yield (
                f"The file's statements.{key} was not applied, because it has been changed on the "
                "batch's page since. Change it there, or give the file a new value."
            )


_BLANK = StudyFile(name="").statements.model_dump(mode="json")


def _news(batch: Batch, more: batch_growth.Addition) -> list[str]:
    before, after = batch.growth[-1]["before"], batch.growth[-1]["after"]
    news = [
        f"“{batch}” has grown from {before['slots']:,} to {after['slots']:,} judgments: "
        f"{after['raters']} per item, on {amount(after['sources'], 'source')}."
    ]
    wanted = places(batch, Recruitment.objects.get(batch=batch))
    if batch.state != Batch.State.OPEN:
        news.append(f"It is {batch.state}, so nobody can rate until you open it again.")
    elif batch.recruitment.on_platform:
        news.append(f"Raise the study to {amount(wanted.total, 'place')} on the platform.")
        if batch.packets.filter(padding__gt=0).exists() and more.items:
            news.append("Small packets are filled up with earlier items, for the same reward.")
    elif wanted.wanted:
        who = amount(wanted.wanted, "more person", "more people")
        news.append(f"There is work for {who}.")
    if more.items and batch.experts:
        news.append("Tell the experts that their links have new items.")
    return news
