"""Small batches, and annotators who work through them by the services."""

from datetime import timedelta

from django.utils import timezone

from evalsite.core.tables import read_text
from evalsite.corpora.joining import OutputFile
from evalsite.corpora.records import Generated, OutputRecord, SourceRecord
from evalsite.corpora.storage import OutputImport
from evalsite.protocol.rules import NO_CHECKS
from evalsite.recruiting import admission, submission_statuses
from evalsite.recruiting.batch_setup import open_batch
from evalsite.recruiting.models import Recruitment
from evalsite.recruiting.study_files import launch_text
from evalsite.studies.assignment import lifecycle, next_page, quality_rules
from evalsite.studies.launch.drafts import Design, draft
from evalsite.studies.models import Annotator

GOOD = {"new_information": "no", "grammaticality": "4"}


def records(sources=2, systems=("alpha", "beta"), other=False):
    made = []
    for n in range(sources):
        source = SourceRecord(f"s{n}", (f"First of pair {n}.", f"Second of pair {n}."), {})
        for place, system in enumerate(systems):
            made.append(OutputRecord(source, system, Generated(f"Text {n} {place}.")))
        if other:
            for premise in (1, 2):
                generated = Generated(source.sentences[2 - premise], premise)
                made.append(OutputRecord(source, "other-sentence", generated))
    return made


def make_batch(outputs=None, recruitment=None, **design):
    design = Design(**{"name": "study", "rules": NO_CHECKS, **design})
    return open_batch(draft(design, outputs or records()), recruitment)


def arrive(batch):
    return lifecycle.proceed(lifecycle.admit(batch).token, step=0)


def on_prolific(outputs=None, **design):
    recruitment = Recruitment(way="prolific", **submission_statuses.PRESET)
    return make_batch(outputs or records(9), recruitment, **design)


def join(batch, n):
    person = admission.admit_participant(batch.recruitment, participant=f"p{n}", submission=f"s{n}")
    return lifecycle.proceed(person.annotator.token, step=0)


def prolific_says(batch, n, status):
    return submission_statuses.reconcile(
        batch, [submission_statuses.Submission(f"s{n}", f"p{n}", status)]
    )


def exclude(annotator, excluded=True):
    quality_rules.override(annotator=annotator, excluded=excluded, reason="A reason", by="pi")


def report(annotator):
    lifecycle.answer(annotator.token, step=fresh(annotator).step, answers={}, report="Broken")
    return fresh(annotator)


def fresh(annotator):
    return Annotator.objects.get(pk=annotator.pk)


def right(item):
    return {**GOOD, **{name: values[0] for name, values in item.expected.items()}}


def wrong(item):
    missed = {"new_information": "maybe", "grammaticality": "3"}
    return missed if item.expected else GOOD


def rate(annotator, pages=1, answers=right):
    """Answer so many pages, or all that there are, and return the annotator as they then stand."""
    annotator = fresh(annotator)
    for _ in range(pages):
        if annotator.item is None or annotator.withdrew:
            break
        lifecycle.answer(annotator.token, step=annotator.step, answers=answers(annotator.item))
        if (annotator := fresh(annotator)).stage == "feedback":
            annotator = lifecycle.proceed(annotator.token, step=annotator.step)
    return annotator


def finish(annotator, answers=right):
    return rate(annotator, 10_000, answers)


def finish_all(annotator, answers=right):
    """Packet after packet, for as long as they are offered one."""
    while next_page.may_ask_for_more(annotator := finish(annotator, answers)) and annotator.rated:
        annotator = lifecycle.proceed(annotator.token, step=annotator.step)
    return annotator


def lapse(annotator):
    holding = Annotator.objects.filter(pk=annotator.pk).exclude(reserved_until=None)
    holding.update(reserved_until=timezone.now() - timedelta(seconds=1))


def import_records(*, name, records):
    return OutputImport(name, [OutputFile("The outputs", lambda: records)]).store().corpus


def launch_file(path):
    return launch_text(*read_text(path), path.parent.joinpath)
