"""A project with one of everything, and the addresses that show it."""

import re

from django.contrib.admindocs.views import extract_views_from_urlpatterns, simplify_regex
from django.contrib.auth.models import User
from django.urls import get_resolver
from django.utils.text import slugify

from evalsite.corpora.models import Output
from evalsite.corpora.records import OutputRecord, SourceRecord
from evalsite.jobs.models import Job
from evalsite.projects.models import Member
from evalsite.recruiting import admission, submission_statuses
from evalsite.recruiting.batch_setup import copy_batch
from evalsite.recruiting.models import Recruitment
from evalsite.results.batches import batch_study
from evalsite.results.imports.storage import import_ratings
from evalsite.results.statistics.judges import Judge
from evalsite.results.stored_judges import import_judges
from evalsite.results.study import RECORDS
from evalsite.results.views.context import DOWNLOADS
from evalsite.studies.assignment import lifecycle, quality_rules
from evalsite.studies.models import Batch, CustomQuestionnaire
from generation.explain import jobs
from generation.models import SavedPrompt
from generation.systems import Generated
from reduction import models as reduction
from reduction.rules.ruleset import RuleSet
from tests.support.batches import GOOD, arrive, finish, import_records, make_batch, rate
from tests.support.questionnaires import INTERSECTION

PUBLIC = {"/", "/health/", "/admin/login/"}
# Django's own plumbing, which shows nothing by itself.
PLUMBING = re.compile(r"/admin/(logout|autocomplete|r/|<)|/<path:object_id>/$")
APPS = ("auth", "corpora", "generation", "jobs", "reduction", "results", "studies")
FILES = [f"{table}.csv" for table in dict.fromkeys([*RECORDS, *DOWNLOADS])]
FILES += ["systems.svg", "systems.md", "bundle.zip"]


def make_world(text):
    """One object for each word that a route can name. The first word found in a route wins."""
    prompt = {"model": text, "prompt": text + "{sentence1}"}
    sources = [
        SourceRecord(f"{text}{n}", (f"{text} a{n}", f"{text} b{n}"), {text: text, "union": "u"})
        for n in range(2)
    ]
    outputs = [
        OutputRecord(
            source, f"{text}{n}", Generated(f"{text} {n}", None, {"note": text}), settings=prompt
        )
        for source in sources
        for n in range(2)
    ]
    corpus = import_records(name=text, records=outputs)
    wording = INTERSECTION.changed(
        title=text,
        instructions=text,
        show=[text],
        headings={"sentence": text},
        questions=[*INTERSECTION.questions, {"name": "why", "kind": "text", "text": text}],
    )
    recruitment = Recruitment(way="prolific", **submission_statuses.PRESET)
    batch = make_batch(
        outputs, recruitment, name=text, questionnaire=wording, consent=text, pilot=True
    )
    Batch.objects.update(study_file="version = 1")
    admission.invite(batch, [f"{text} label"])
    admission.admit_participant(recruitment, participant="platform-id", submission="submission-id")
    annotator = rate(
        lifecycle.proceed(admission.admit_invited(batch.invitations.get()).token, step=0),
        2,
        lambda item: GOOD | {"why": text},
    )
    reporter = arrive(batch)
    lifecycle.answer(reporter.token, step=reporter.step, answers={}, report=text)
    quality_rules.override(annotator=finish(reporter), excluded=True, reason=text, by=text)
    finish(arrive(batch)), finish(arrive(batch))
    answered = [row | GOOD for row in batch_study(batch).items()]
    import_judges(batch, [Judge(text, answered, {"model": text})])
    scored = {"rows": [{"system": text}]}
    job = Job.objects.create(
        kind=jobs.SCORE.name, title=text, error=text, total=1, state="done", result=scored
    )
    job.failures.create(subject=text, reason=text)
    collection = reduction.Collection.objects.create(name=text)
    return {
        "annotator": annotator,
        "/judge/": batch.judges.get(),
        "prompt": SavedPrompt.objects.create(name=text, settings=prompt),
        "judgment": annotator.judgments.first(),
        "customquestionnaire": CustomQuestionnaire.objects.create(
            name=f"q-{slugify(text)}", definition=text
        ),
        "imported": import_ratings(name=text, study=batch_study(batch)),
        "collection": collection,
        "rule": reduction.RuleSet.objects.create(
            name=text, collection=collection, data=RuleSet().to_json()
        ),
        "job": job,
        "source": corpus.sources.first(),
        "/output/": Output.objects.first(),
        "launch|corpus|coverage": corpus,
        "explain": jobs.start_explaining(sentences=sources[0].sentences),
        "batch": batch,
        "sibling": copy_batch(batch, name=f"{text} again", pilot=False),
        "user": (user := User.objects.create(username=f"colleague{batch.pk}", first_name=text)),
        "members": Member.objects.create(project=batch.project, user=user, role=1),
        "projects": batch.project,
    }


def routes():
    patterns = extract_views_from_urlpatterns(get_resolver().url_patterns)
    return sorted({simplify_regex(pattern[1]) for pattern in patterns})


def admin_addresses(world, files=FILES[:1]):
    """Each of the admin's routes, as an address of this world."""
    yield from (f"/admin/{app}/" for app in APPS)
    for route in routes():
        if route.startswith("/admin/") and route not in PUBLIC and not PLUMBING.search(route):
            if "<" in route:
                rows = [row for word, row in world.items() if re.search(word, route)]
                assert rows, f"Give make_world an object for {route}."
                route = re.sub(r"<(int:pk|path:object_id|id)>", str(rows[0].pk), route)
            route = route.replace("<str:others>", str(world["sibling"].pk))
            yield from dict.fromkeys(route.replace("<str:file>", file) for file in files)
