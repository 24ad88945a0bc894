"""Settings for the part `ablation`: Evalsite without one of its shortcuts, named by WITHOUT.

The module is also an app, which replaces the shortcut with what plain Django would do.
"""

import os

from django.apps import AppConfig
from django.db.models import Count, F, Q

from evalsite.settings import *  # noqa: F403
from evalsite.settings import INSTALLED_APPS

INSTALLED_APPS = [*INSTALLED_APPS, "benchmarks.rating.without.Ablation"]


def without_frames():
    from evalsite.studies.models import Batch

    Batch.frames = property(lambda batch: {})


def without_shared_commits():
    from evalsite.core.bulk import write_lock
    from evalsite.studies.assignment import group_commit

    def committed(work):
        with write_lock():
            return work()

    group_commit.committed = committed


def without_sql():
    """A batch's questionnaire and frames are still kept, so that only the statements differ."""
    from evalsite.studies.assignment import queries
    from evalsite.studies.models import Annotator, Item, Judgment, Packet

    kept = {}

    def find(token):
        annotator = Annotator.objects.select_related("batch", "item").get(token=token)
        first = kept.setdefault(annotator.batch_id, annotator.batch)
        annotator.batch.questionnaire, annotator.batch.frames = first.questionnaire, first.frames
        return annotator

    def item_state(item):
        counted = Count("judgments", filter=Q(judgments__status="counted"))
        items = Item.objects.annotate(counted=counted)
        return items.values_list("withdrawn", "repeated", "counted").get(pk=item)

    def filled_slots(item):
        return set(Judgment.objects.filter(item=item).values_list("slot", flat=True))

    def entries(column, keys):
        items = Item.objects.filter(kind="real", withdrawn=False, **{f"{column}__in": keys})
        rows = items.order_by("number").values_list(*queries.Entry._fields)
        return list(map(queries.Entry._make, rows))

    def wanted_packets(batch):
        order = (F("number") - 1) / batch.views, "-wants", "number"
        wanted = Packet.objects.filter(batch=batch, wants__gt=0).order_by(*order)
        return list(wanted.values_list("pk", flat=True))

    def answered_by(annotator):
        fields = "item", "item__source", "item__view", "item__shows_other"
        return annotator.judgments.values_list(*fields)

    def answers_in(packet):
        own = Judgment.objects.filter(item__packet=packet).exclude(annotator__ground="withdrawal")
        return own.values_list("item", "status", "annotator__excluded")

    def queues_in(packet):
        people = Annotator.objects.filter(packets=packet).exclude(ground="withdrawal")
        at_work = people.filter(Q(reserved_until__isnull=False) | Q(excluded=True))
        return at_work.values_list("pk", "queue", "excluded")

    Annotator.find = staticmethod(find)
    queries.save_progress, queries.insert = Annotator.save, Judgment.save
    reads = item_state, filled_slots, entries, wanted_packets, answered_by, answers_in, queues_in
    for read in reads:
        setattr(queries, read.__name__, read)


class Ablation(AppConfig):
    name = "benchmarks.rating"

    def ready(self):
        globals()[f"without_{os.environ['WITHOUT']}"]()
