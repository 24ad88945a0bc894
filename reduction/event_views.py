"""The pages that show which outlet says what about an event."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from evalsite.core.admin_pages import admin_page, admin_view, errors_as_messages
from evalsite.core.models import Role
from evalsite.corpora.models import Corpus, Output, Source
from evalsite.corpora.outputs import output_records, systems_of
from evalsite.jobs.models import Job
from generation.catalogue import DEFAULT
from reduction import event_batches, grouping
from reduction.mining.differences import own_words
from reduction.mining.news import outlet_key
from reduction.models import Collection

EVENTS_A_PAGE = 50


@dataclass
class Listed:
    """An event, with the primary keys of its sources and its outlets' names by their keys."""

    cluster: str
    title: str = ""
    sources: list[int] = field(default_factory=list)
    outlets: dict[str, str] = field(default_factory=dict)

    def __str__(self) -> str:
        return self.title or self.cluster or "Unnamed event"


@admin_view(Role.RESEARCHER)
@require_POST
def group(request: HttpRequest, pk: int) -> HttpResponse:
    collection = get_object_or_404(Collection, pk=pk)
    with errors_as_messages(request):
        return redirect(grouping.start(collection))
    return redirect(collection)


@admin_view(Role.RESEARCHER)
def event_list(request: HttpRequest, pk: int) -> HttpResponse:
    corpus = get_object_or_404(Corpus, pk=pk)
    page = Paginator(list(_events(corpus).values()), EVENTS_A_PAGE)
    context = _progress(corpus) | {"page": page.get_page(request.GET.get("page"))}
    return admin_page(request, "reduction/events.html", f"Events in {corpus}", **context)


@admin_view(Role.RESEARCHER)
def event(request: HttpRequest, pk: int) -> HttpResponse:
    corpus = get_object_or_404(Corpus, pk=pk)
    if "cluster" not in request.GET:
        return redirect("reduction:events", pk)
    shown, context = _chosen(corpus, request.GET["cluster"]), _progress(corpus)
    preferred = (request.GET.get("system"), DEFAULT[2], *context["systems"])
    system = next((name for name in preferred if name in context["systems"]), "")
    outputs = defaultdict(list)
    for output in Output.objects.filter(source__in=shown.sources, run__name=system):
        outputs[output.source_id].append(output)
    rows = [
        {"source": source, "outputs": outputs[source.pk], "cells": _cells(source, [*shown.outlets])}
        for source in corpus.sources.filter(pk__in=shown.sources)
    ]
    stored = corpus.events.filter(cluster=shown.cluster).first()
    context |= {
        "event": shown,
        "system": system,
        "rows": rows,
        "can_check": any(output.text for own in outputs.values() for output in own),
        "articles": stored and stored.articles,
    }
    return admin_page(request, "reduction/event.html", str(shown), **context)


@admin_view(Role.RESEARCHER)
@require_POST
def check(request: HttpRequest, pk: int) -> HttpResponse:
    corpus, cluster = get_object_or_404(Corpus, pk=pk), request.POST.get("cluster", "")
    with errors_as_messages(request):
        shown, system = _events(corpus).get(cluster, Listed(cluster)), request.POST.get("system")
        records = [r for r in output_records(corpus, shown.sources) if r.system == system]
        batch, warnings = event_batches.open_check(f"Check {shown}", records)
        for warning in warnings:
            messages.warning(request, warning)
        return redirect(batch)
    return redirect(f"{reverse('reduction:event', args=[pk])}?{urlencode({'cluster': cluster})}")


def _events(corpus: Corpus) -> dict[str, Listed]:
    """A corpus that was uploaded as a file of groups has only what its columns say."""
    events = {c: Listed(c, title) for c, title in corpus.events.values_list("cluster", "title")}
    for pk, sentences, extra in corpus.sources.values_list("pk", "sentences", "extra").iterator():
        listed = events.setdefault(cluster := extra.get("cluster", ""), Listed(cluster))
        listed.sources.append(pk)
        for outlet in _outlets(len(sentences), extra):
            listed.outlets.setdefault(outlet_key(outlet), outlet)
    return events


def _chosen(corpus: Corpus, cluster: str) -> Listed:
    if (found := _events(corpus).get(cluster)) is None:
        raise Http404
    return found


def _progress(corpus: Corpus) -> dict[str, Any]:
    jobs = Job.objects.filter(params__corpus=corpus.pk, state=Job.State.RUNNING)
    return {"corpus": corpus, "systems": list(systems_of(corpus)), "jobs": jobs, "best": DEFAULT[2]}


def _outlets(count: int, extra: dict[str, str]) -> list[str]:
    return [extra.get(f"outlet{n}") or f"sentence {n}" for n in range(1, count + 1)]


def _cells(source: Source, columns: Sequence[str]) -> list[list[dict[str, Any]]]:
    """For each outlet's column, its sentences in this source."""
    cells: dict[str, list[dict[str, Any]]] = {column: [] for column in columns}
    for at, outlet in enumerate(_outlets(len(source.sentences), source.extra)):
        others = source.sentences[:at] + source.sentences[at + 1 :]
        runs, article = (
            own_words(source.sentences[at], others),
            source.extra.get(f"article{at + 1}"),
        )
        cells[outlet_key(outlet)].append({"runs": runs, "article": article})
    return list(cells.values())
