"""From a study file to an open batch. The launch form, the command's flags and a dictionary from
Python all say what a study file says."""

import hashlib
import json
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import timedelta
from pathlib import Path
from typing import Any

from evalsite.core.errors import InputError
from evalsite.core.names import clean_name
from evalsite.core.tables import NoHeader, column_key, read_as
from evalsite.core.validation import Fault, at, parse_toml, within
from evalsite.core.wording import amount
from evalsite.corpora import files, storage
from evalsite.corpora.joining import UnknownSource
from evalsite.corpora.outputs import output_records
from evalsite.corpora.records import OutputRecord
from evalsite.protocol.library import builtin, read_questionnaire, usual_name
from evalsite.protocol.people import About
from evalsite.protocol.plan import Plan
from evalsite.protocol.questionnaire import Questionnaire
from evalsite.protocol.study_file import (
    MAX_JUDGMENTS,
    READING_KEYS,
    Finder,
    StudyFile,
    differences,
    from_python,
    gold_table,
    read_study,
    spelled_out,
)
from evalsite.recruiting import batch_setup, growth, identity, submission_statuses
from evalsite.recruiting.budget import budget
from evalsite.recruiting.models import Recruitment
from evalsite.recruiting.prolific.sync import study_url
from evalsite.server import reachability
from evalsite.studies import questionnaires
from evalsite.studies.annotation.translations import check_words
from evalsite.studies.launch import drafts, gold
from evalsite.studies.models import Batch, find_batch

DIFFERENCES_SHOWN = 20
# The keys that a `Design` has under the same name.
DESIGN_KEYS = (
    *("name", "systems", "baseline", "sample", "judgments", "document", "seed", "raters"),
    *("items_a_person", "rules", "consent", "language", "pilot", "experts"),
)


@dataclass(frozen=True)
class Launched:
    """A batch is not `new` if the same study had opened it before. Then `changes` says in
    sentences what the study has added to it."""

    batch: Batch
    new: bool
    warnings: Sequence[str] = ()
    changes: Sequence[str] = ()

    @property
    def link(self) -> str | None:
        """None if people come only by invitation."""
        recruitment = self.batch.recruitment
        return None if recruitment.way == Recruitment.Way.INVITATIONS else study_url(recruitment)

    def messages(self) -> list[str]:
        """All that the researcher should read, beside the link."""
        batch, said = self.batch, list(self.warnings)
        if self.new:
            said.append(" ".join(_size(batch)))
        elif self.changes:
            said.append(" ".join(self.changes))
        else:
            said.append(
                f"“{batch}” was launched before, and is {batch.state}. Nothing has changed."
            )
        if not self.link:
            said.append("It has no open link. `evalsite invite` makes one for each person.")
        if batch.state != Batch.State.CLOSED:
            said.append(reachability.check().message)
        return said


def _size(batch: Batch) -> Iterator[str]:
    costs = budget(batch, batch.recruitment)
    people = amount(costs.people, "person", "people")
    yield f"“{batch}” has {amount(batch.item_count, 'item')}, and needs"
    yield f"{amount(batch.slots, 'judgment')} from {people}."
    if batch.recruitment.on_platform or "total_pay" in tomllib.loads(batch.settings):
        yield f"Their pay comes to {costs.currency}{costs.total:,}, before a platform's fee."


def launch_text(name: str, text: str, find: Finder) -> Launched:
    """Open the batch that a study file describes, or find the one that it opened before.

    `find` gives the files that the study file names.
    """
    with within(name):
        return _launch(parse_toml(text), find, text)


def launch_dict(data: Mapping[str, Any], find: Finder = Path) -> Launched:
    """The same for a study file's keys, in which `outputs` may be rows or a data frame."""
    return _launch(*from_python(data, find))


def _launch(written: Mapping[str, Any], find: Finder, text: str = "") -> Launched:
    study = read_study(written, find)
    records = outputs_of(study, find)
    if batch := _opened_by(study, records):
        text = text or study.to_toml()
        changes = growth.catch_up(batch, study, records, text, _digest(study, records))
        return Launched(batch, False, tuple(growth.unapplied(batch, study)), tuple(changes))
    if isinstance(written.get("gold"), str):  # So that a message names the file and its row.
        asked = questionnaire_of(study, files.sentence_count(r.source for r in records))
        with at("gold"), read_as(study.encoding):
            gold.read_checks(gold_table(find(written["gold"])), asked)
    recruitment, drafted = recruitment_of(study), draft_of(study, records, text)
    try:
        return Launched(batch_setup.open_batch(drafted, recruitment), True, drafted.warnings)
    except InputError:
        if batch := _opened_by(study, records):  # By the same command, run at the same time.
            return Launched(batch, new=False)
        raise


def questionnaire_of(study: StudyFile, sentences: int) -> Questionnaire:
    with at("questionnaire"):
        if isinstance(study.questionnaire, dict):
            asked = read_questionnaire(study.questionnaire).ready()
        elif study.questionnaire:
            asked = questionnaires.find_questionnaire(study.questionnaire)
        else:
            asked = builtin(usual_name(sentences))
    if not (study.show or study.formats):
        return asked
    return asked.changed(show=study.show or asked.show, formats=asked.formats | study.formats)


def recruitment_of(study: StudyFile) -> Recruitment:
    given = study.recruitment.model_dump(include=set(batch_setup.COPIED))
    if given["way"] == Recruitment.Way.PROLIFIC:
        if given["currency"] not in submission_statuses.HOURLY_MINIMUM:
            raise Fault(["recruitment", "currency"], "Prolific pays in £ or $")
        if given["hourly_pay"] < submission_statuses.HOURLY_MINIMUM[given["currency"]]:
            raise Fault(
                ["recruitment", "hourly_pay"], "Prolific asks for at least £6 or $8 an hour"
            )
        given |= submission_statuses.PRESET
    return Recruitment(**given | {"way": Recruitment.Way.INVITATIONS} if study.experts else given)


def draft_of(study: StudyFile, records: Sequence[OutputRecord], text: str = "") -> drafts.Draft:
    """`text` is the study file as it was written, if anybody wrote it."""
    if not records:
        raise InputError("There are no outputs to rate.")
    questionnaire = questionnaire_of(study, files.sentence_count(r.source for r in records))
    with at("plan", "oracle"):
        plan = Plan(seed=study.seed, **dict(study.plan))
    with at("words"):
        words = check_words(study.words)
    rows = ((f"gold, item {place}", row) for place, row in enumerate(study.gold, 1))
    design = drafts.Design(
        **{key: getattr(study, key) for key in DESIGN_KEYS},
        follows=_earlier("follows", study.follows) if study.follows else None,
        questionnaire=questionnaire,
        checks=gold.checks_from(rows, questionnaire),
        plan=asdict(plan),
        words=words,
        seconds_an_item=study.recruitment.seconds_an_item,
        reservation=timedelta(minutes=study.recruitment.reservation),
    )
    if study.total_pay:
        drafted = _within_total_pay(study, design, records)
    else:
        drafted = drafts.draft(design, records)
    batch = drafted.batch
    _check_formats(study, batch.questionnaire)
    batch.settings, batch.outputs_digest = study.to_toml(), _digest(study, records)
    batch.study_file = text or batch.settings
    batch.keeps_out = [_earlier("keep_out", name).pk for name in study.keep_out]
    batch.about = About.read(study.about).model_dump(mode="json") if study.about else {}
    batch.statements = study.settings().get("statements", {})
    warnings = [*drafted.warnings, *identity.find_warnings(batch, study)]
    return replace(drafted, warnings=warnings)


def most_judgments(study: StudyFile) -> int:
    """Its budget in judgments, or 0. For a sum of money, as if all paid time went to items."""
    if not study.total_pay:
        return study.judgments or 0
    hours = study.total_pay / study.recruitment.hourly_pay
    return max(1, min(int(hours * 3600 / study.recruitment.seconds_an_item), MAX_JUDGMENTS))


def _within_total_pay(
    study: StudyFile, design: drafts.Design, records: Sequence[OutputRecord]
) -> drafts.Draft:
    """Instructions, practice and gold items are paid too, and how much depends on the packets. So
    it tries budgets, each by the cost of the one before, until what is left would pay nobody."""
    total, recruitment = study.total_pay or 0, recruitment_of(study)
    best: drafts.Draft | None = None
    fits, too_many = 0, most_judgments(study) + 1
    judgments = too_many - 1
    while too_many - fits > max(1, fits // 50):
        try:
            drafted = drafts.draft(replace(design, judgments=judgments), records)
        except Fault as error:
            if error.path != ["judgments"]:
                raise
            raise Fault(["total_pay"], error.cause) from error
        costs = budget(drafted.batch, recruitment)
        if costs.total > total:
            too_many = judgments
        elif total - costs.total < costs.reward:
            return drafted
        else:
            fits, best = judgments, drafted
        guess = int(drafted.batch.slots * total / costs.total)
        judgments = guess if fits < guess < too_many else (fits + too_many) // 2
    if best is None:
        raise Fault(["total_pay"], "that is too little for one person's pay")
    return best


def _check_formats(study: StudyFile, asked: Questionnaire) -> None:
    shown = list(dict.fromkeys([*asked.shown, "output", *asked.output_columns]))
    for column in study.formats:
        if column_key(column) not in map(column_key, shown):
            cause = f"no screen shows this column. Choose from {', '.join(shown)}"
            raise Fault(["formats", column], cause)


def _earlier(key: str, name: str) -> Batch:
    with at(key):
        return find_batch(name)


def outputs_of(study: StudyFile, find: Finder) -> list[OutputRecord]:
    if study.corpus:
        with at("corpus"):
            return list(output_records(storage.find_corpus(study.corpus)))
    if not study.outputs:
        raise Fault(["outputs"], "it is missing. Name a file of outputs, or give a corpus")
    try:
        with read_as(study.encoding):
            return files.read_outputs(
                list(map(find, study.outputs)),
                study.model_dump(include={"columns"})["columns"],
                system=study.system,
                sources=find(study.sources) if study.sources else None,
                references=list(map(find, study.references)),
                documents=find(study.documents) if study.documents else None,
            )
    except InputError as error:
        advice = {
            NoHeader: ' Name yours as in columns = { output = "text" }',
            UnknownSource: ' A column of ids is named as in columns = { id = "number" }',
        }
        raise Fault(["outputs"], f"{error}{advice.get(type(error), '')}") from error


def _opened_by(study: StudyFile, records: Sequence[OutputRecord]) -> Batch | None:
    with at("name"):
        batch = Batch.objects.filter(name=clean_name(study.name)).first()
    if batch is None:
        return None
    if not batch.settings:
        raise InputError(f"there is already a batch named “{batch}”. Choose another name.")
    # What counts is what the outputs are, and not where they lie.
    before, now = (
        tomllib.loads(settings) | dict.fromkeys(READING_KEYS) | {"name": ""}
        for settings in (batch.settings, study.to_toml())
    )
    compared = spelled_out(now | growth.set_aside(batch, before, now))
    changes = list(differences(spelled_out(before), compared))[:DIFFERENCES_SHOWN]
    # A larger sample may come with more outputs. Growing checks that the earlier ones are the same.
    comparable = all(before.get(key) == now.get(key) for key in ("systems", "sample"))
    if comparable and batch.outputs_digest != _digest(study, records):
        changes.append("outputs: their texts, their columns or their order changed")
    if changes:
        lines = "".join(f"\n  {change}" for change in changes)
        raise InputError(
            f"the batch “{batch}” was launched with other settings, and those are frozen: only "
            "raters and sample can be raised. To launch these, give the study another name, and "
            f'add follows = "{batch}" to rate the same sources.{lines}'
        )
    return batch


def _digest(study: StudyFile, records: Sequence[OutputRecord]) -> str:
    digest = hashlib.sha256()
    for record in (r for r in records if not study.systems or r.system in study.systems):
        row = files.output_row(record.source, record.system, record.generated)
        digest.update(json.dumps(row, sort_keys=True).encode())
    return digest.hexdigest()
