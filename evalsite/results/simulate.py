"""Filling a batch with simulated annotators, so that a newcomer has results to look at."""

import re
from datetime import timedelta
from random import Random

import numpy as np
from django.db import transaction
from django.utils import timezone

from evalsite.core.errors import InputError
from evalsite.protocol.question import Question
from evalsite.protocol.questionnaire import Questionnaire
from evalsite.results.statistics.simulation import Crowd, answers
from evalsite.studies import records
from evalsite.studies.assignment import lifecycle
from evalsite.studies.launch import drafts
from evalsite.studies.models import Annotator, Batch, Item

PEOPLE = 12
CARELESS_NOISE = 5.0


@transaction.atomic
def fill(batch: Batch) -> None:
    """They take the same way as people do. The first is careless, for the rules to catch."""
    if not batch.simulated:
        raise InputError(f"The batch “{batch}” is for people: it was not launched as simulated.")
    if batch.state != Batch.State.OPEN:
        raise InputError(f"The batch “{batch}” is {batch.state}.")
    if not all(question.buttons for question in batch.questionnaire.questions):
        raise InputError("Simulated annotators can only choose among options.")
    random, crowd = np.random.default_rng(batch.seed), Crowd(bias=0.2, noise=0.3)
    before = -1
    while before < (before := records.counted(batch)) < batch.slots:
        count = max(PEOPLE, drafts.people_needed(batch))
        bias, noise = crowd.people(random, count)
        if not before:
            noise[0] = CARELESS_NOISE
        working = {person: lifecycle.admit(batch) for person in range(count)}
        while working:
            for person, annotator in working.items():
                working[person] = _turn_page(annotator, random, bias[person], noise[person])
            working = {person: found for person, found in working.items() if not found.ended}


def _turn_page(
    annotator: Annotator, random: np.random.Generator, bias: np.ndarray, noise: np.ndarray
) -> Annotator:
    item = annotator.item
    if item is None or annotator.stage == Annotator.Stage.FEEDBACK:
        return lifecycle.proceed(annotator.token, step=annotator.step)
    given, questionnaire = {}, annotator.batch.questionnaire
    for question in questionnaire.questions:
        ranked = sorted(question.options, key=lambda option: option.score)
        quality = np.array(_quality(item, question, questionnaire))
        place = answers(random, quality, bias, noise, len(ranked))
        given[question.name] = ranked[int(place)].value
    thought = timedelta(seconds=annotator.batch.seconds_an_item * random.lognormal(-0.3, 0.4))
    Annotator.objects.filter(pk=annotator.pk).update(shown_at=timezone.now() - thought)
    lifecycle.answer(annotator.token, step=annotator.step, answers=given)
    return Annotator.find(annotator.token)


def _quality(item: Item, question: Question, questionnaire: Questionnaire) -> float:
    """On the simulation's hidden scale. Only new words bear on it: the rest is made up."""
    if expected := item.expected.get(question.name):
        ranked = [o.value for o in sorted(question.options, key=lambda option: option.score)]
        return 2.4 * float(np.mean([ranked.index(v) for v in expected])) / (len(ranked) - 1) - 1.2
    own = Random(f"{question.name} {item.outputs[0]}").gauss(0, 0.35)
    if any(c.make == "added-fact" and question.name in c.expected for c in questionnaire.checks):
        texts = " ".join(item.above(questionnaire).values()), item.outputs[0]
        premise, words = (set(re.findall(r"\w+", text.lower())) for text in texts)
        return own + 0.9 - 5 * len(words - premise) / max(len(words), 1)
    return own + Random(f"{question.name} {min(item.systems, default='')}").uniform(-0.2, 0.8)
