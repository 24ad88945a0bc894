"""From a study file to an open batch. The launch form and the command's flags make one too."""

import hashlib
import json
import tomllib
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from datetime import timedelta
from pathlib import Path

from evalsite.core.errors import InputError
from evalsite.core.names import clean_name
from evalsite.core.tables import NoHeader, read_text
from evalsite.core.validation import Fault, at, within
from evalsite.corpora import files, storage
from evalsite.corpora.outputs import output_records
from evalsite.corpora.records import OutputRecord
from evalsite.protocol.library import builtin, read_questionnaire, usual_name
from evalsite.protocol.people import About
from evalsite.protocol.plan import Plan
from evalsite.protocol.questionnaire import Questionnaire
from evalsite.protocol.study_file import StudyFile, differences, parse_study, spelled_out
from evalsite.recruiting import batch_setup, growth, identity, submission_statuses
from evalsite.recruiting.models import Recruitment
from evalsite.studies import questionnaires
from evalsite.studies.annotation.translations import check_words
from evalsite.studies.launch import drafts, gold
from evalsite.studies.models import Batch, find_batch

DIFFERENCES_SHOWN = 20


@dataclass(frozen=True)
class Launched:
    """A batch is not `new` if the same study file had opened it before. Then `changes` says in
    sentences what the file has added to it."""

    batch: Batch
    new: bool
    warnings: Sequence[str] = ()
    changes: Sequence[str] = ()


def questionnaire_of(study: StudyFile, sentences: int) -> Questionnaire:
    with at("questionnaire"):
        if isinstance(study.questionnaire, dict):
            return read_questionnaire(study.questionnaire).ready()
        if study.questionnaire:
            return questionnaires.find_questionnaire(study.questionnaire)
        return builtin(usual_name(sentences))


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
    same = ("name", "systems", "baseline", "sample", "seed", "raters", "items_a_person", "rules")
    design = drafts.Design(
        **{key: getattr(study, key) for key in (*same, "consent", "language", "pilot", "experts")},
        follows=_earlier("follows", study.follows) if study.follows else None,
        questionnaire=questionnaire,
        checks=gold.checks_from(rows, questionnaire),
        plan=asdict(plan),
        words=words,
        seconds_an_item=study.recruitment.seconds_an_item,
        reservation=timedelta(minutes=study.recruitment.reservation),
    )
    drafted = drafts.draft(design, records)
    batch = drafted.batch
    batch.settings, batch.outputs_digest = study.to_toml(), _digest(study, records)
    batch.study_file = text or batch.settings
    batch.keeps_out = [_earlier("keep_out", name).pk for name in study.keep_out]
    batch.about = About.read(study.about).model_dump(mode="json") if study.about else {}
    batch.statements = study.settings().get("statements", {})
    warnings = [*drafted.warnings, *identity.find_warnings(batch, study)]
    return replace(drafted, warnings=warnings)


def launch_file(path: Path) -> Launched:
    """Open the batch that a study file describes, or find the one that it opened before."""
    name, text = read_text(path)
    study = parse_study(name, text, path.parent.joinpath)
    with within(name):
        records = records_of(study, path.parent)
        if batch := _opened_by(study, records):
            changes = growth.catch_up(batch, study, records, text, _digest(study, records))
            return Launched(batch, new=False, changes=tuple(changes))
        recruitment, drafted = recruitment_of(study), draft_of(study, records, text)
        try:
            return Launched(batch_setup.open_batch(drafted, recruitment), True, drafted.warnings)
        except InputError:
            if batch := _opened_by(study, records):  # By the same command, run at the same time.
                return Launched(batch, new=False)
            raise


def _earlier(key: str, name: str) -> Batch:
    with at(key):
        return find_batch(name)


def records_of(study: StudyFile, folder: Path) -> list[OutputRecord]:
    if study.corpus:
        with at("corpus"):
            return list(output_records(storage.find_corpus(study.corpus)))
    if not study.outputs:
        raise Fault(["outputs"], "it is missing. Name a file of outputs, or give a corpus")
    with at("outputs"):
        try:
            return files.read_outputs(folder / study.outputs, study.columns)
        except NoHeader as error:
            raise InputError(f'{error} Name yours as in columns = {{ output = "text" }}') from error


def _opened_by(study: StudyFile, records: Sequence[OutputRecord]) -> Batch | None:
    with at("name"):
        batch = Batch.objects.filter(name=clean_name(study.name)).first()
    if batch is None:
        return None
    if not batch.settings:
        raise InputError(f"there is already a batch named “{batch}”. Choose another name.")
    # What counts is what the outputs are, and not where they lie.
    before, now = (
        tomllib.loads(settings) | {"outputs": "", "corpus": "", "name": ""}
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
