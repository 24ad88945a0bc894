"""Cut the batches that handed out seats into packets. Every answer, link and open page stays.

Somebody in the middle of their work keeps the items that they hold, and gets further ones up to a
packet's size. On a platform that size is the share for which the reward was set.
"""

import math
from collections import Counter, defaultdict
from typing import Any

from django.db import migrations
from django.db.models import Count, OuterRef, Subquery

PACKET_SECONDS = 15 * 60
PLATFORMS = ("prolific", "platform")

# The ids of the items of each view of a source, by (source, view), in the batch's order.
Groups = dict[tuple[int, int], list[int]]


def upgrade(apps: Any, schema_editor: Any) -> None:
    Judgment, Seat = apps.get_model("studies", "Judgment"), apps.get_model("studies", "Seat")
    number = Seat.objects.filter(pk=OuterRef("seat")).values("number")
    Judgment.objects.filter(status="counted").update(slot=Subquery(number))
    # These times were on the annotators' own clocks, and are now on the server's.
    Judgment.objects.update(sent=None)
    platforms = apps.get_model("recruiting", "Recruitment").objects.filter(way__in=PLATFORMS)
    paid = set(platforms.values_list("batch", flat=True))
    for batch in apps.get_model("studies", "Batch").objects.all():
        people = list(batch.annotators.annotate(pages=Count("judgments")).order_by("pk"))
        had_seats = not batch.packet_count and not batch.experts
        if had_seats:
            cut_into_packets(batch, paid=batch.pk in paid)
            refill_queues(batch, people)
        packet_of = dict(batch.items.values_list("pk", "packet"))
        gold = list(batch.items.filter(kind="gold").order_by("number").values_list("pk", flat=True))
        for person in people:
            person.packets.set({person.packet_id, *map(packet_of.get, person.queue)} - {None})
            queue_gold(batch, person, gold)
            person.last_ending = last_ending(batch, person)
            person.save()
        count_wants(batch, people)


def real_items(batch: Any) -> Any:
    return batch.items.filter(kind="real").order_by("source__position", "shows_other", "number")


def cut_into_packets(batch: Any, *, paid: bool) -> None:
    """A lane has one view of each source, alternating as the seats did. Each is cut evenly."""
    every = batch.quality_rules["gold_every"] if batch.checks["gold"] else 0
    pages = max(1, PACKET_SECONDS // batch.seconds_an_item)
    usual = max(1, pages - pages // every) if every else pages
    limit = batch.share if paid else batch.items_a_person or usual
    lanes: dict[int, Groups] = defaultdict(dict)
    for pk, position, view in real_items(batch).values_list("pk", "source__position", "view"):
        lanes[(position + view - 1) % batch.views].setdefault((position, view), []).append(pk)
    cut = []
    for groups in lanes.values():
        total = sum(map(len, groups.values()))
        size = math.ceil(total / math.ceil(total / limit))
        packet: list[int] = []
        for group in groups.values():
            for part in (group[first : first + limit] for first in range(0, len(group), limit)):
                if len(packet) >= size or len(packet) + len(part) > limit:
                    cut.append(packet)
                    packet = []
                packet += part
        cut.append(packet)
    for number, items in enumerate(sorted(cut, key=min), 1):
        packet_row = batch.packets.create(number=number, wants=0)
        for first in range(0, len(items), 500):
            batch.items.filter(pk__in=items[first : first + 500]).update(packet=packet_row)
    batch.packet_count = len(cut)
    if not paid:
        batch.share = max(map(len, cut), default=batch.share)
    batch.save()


def refill_queues(batch: Any, people: list[Any]) -> None:
    groups: Groups = {}
    for pk, source, view in real_items(batch).filter(withdrawn=False).values_list("pk", "source", "view"):
        groups.setdefault((source, view), []).append(pk)
    real = set(real_items(batch).values_list("pk", flat=True))
    taken = usable_answers(batch)
    for person in people:
        seats = [items for _, *items in person.queue] if not person.excluded else []
        on_screen = [person.item_id] if person.item_id in real else []
        held = [item for item in in_turns(seats) if taken[item] < batch.raters]
        person.queue = list(dict.fromkeys([*on_screen, *held]))
        if person.stage != "rating" or not person.queue:
            person.reserved_until = None
    for person in people:
        if person.reserved_until:
            taken.update(person.queue)
    for person in people:
        if person.stage != "rating" or person.excluded:
            continue
        if not person.exits and person.rated >= batch.share:
            continue  # They can take another packet when they have finished what they hold.
        room = batch.share - person.rated - len(person.queue)
        seen, further = set(person.claims.values_list("source", flat=True)), []
        for (source, _), items in groups.items():
            if room <= 0:
                break
            if source not in seen and (lacking := [i for i in items if taken[i] < batch.raters]):
                seen.add(source)
                further.append(lacking[:room])
                room -= len(lacking)
        added = [i for first in range(0, len(further), 4) for i in in_turns(further[first : first + 4])]
        person.queue += added
        if person.reserved_until:
            taken.update(added)


def in_turns(groups: list[list[int]]) -> list[int]:
    longest = max(map(len, groups), default=0)
    return [group[place] for place in range(longest) for group in groups if place < len(group)]


def usable_answers(batch: Any) -> Counter[int]:
    usable = batch.judgments.filter(status__in=["counted", "surplus", "late"], annotator__excluded=False)
    return Counter(usable.values_list("item", flat=True))


def queue_gold(batch: Any, person: Any, gold: list[int]) -> None:
    """Gold items used to be chosen page by page. Now they stand in the queue."""
    run, real = batch.quality_rules["gold_every"] - 1, person.queue
    if run < 1 or not gold:
        return
    person.queue = [person.item_id] if person.item_id in gold else []
    shown = person.gold_shown + len(person.queue)
    for rated, item in enumerate(real, person.rated + 1):
        person.queue.append(item)
        if shown < len(gold) and rated >= (shown + 1) * run:
            person.queue.append(gold[(person.number + shown) % len(gold)])
            shown += 1


def last_ending(batch: Any, person: Any) -> str:
    if person.stage in ("finished", "screened_out"):
        return person.stage
    moment = person.shown_at.timestamp() if person.shown_at else 0
    if person.stage == "no_work" or any(at <= moment <= (end or moment) for at, end in batch.pauses):
        return "cut_short" if person.pages else "no_work"
    return ""


def count_wants(batch: Any, people: list[Any]) -> None:
    usable = usable_answers(batch)
    excluded = batch.judgments.filter(annotator__excluded=True).exclude(annotator__ground="withdrawal")
    wasted = Counter(excluded.values_list("item", flat=True))
    for person in people:
        if person.excluded and person.ground != "withdrawal":
            wasted.update(person.queue)
        elif person.reserved_until and not person.excluded:
            usable.update(person.queue)
    most = batch.raters * (1 + batch.quality_rules["reoffers"])
    wants: dict[int, int] = defaultdict(int)
    for item, packet in batch.items.filter(withdrawn=False).values_list("pk", "packet"):
        wants[packet] = max(wants[packet], min(batch.raters, most - wasted[item]) - usable[item])
    for packet in batch.packets.all():
        packet.wants = wants[packet.pk]
        packet.save()


class Migration(migrations.Migration):
    dependencies = [("studies", "0014_packet_fields")]
    operations = [migrations.RunPython(upgrade, migrations.RunPython.noop)]
