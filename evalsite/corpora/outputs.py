"""Listing a corpus's outputs."""

from collections.abc import Iterable, Iterator
from typing import Any

from django.db.models import Count, Exists, OuterRef, QuerySet, Subquery

from evalsite.corpora import files
from evalsite.corpora.models import Corpus, Output, Run
from evalsite.corpora.records import Generated, OutputRecord, SourceRecord


def current_runs(corpus: Corpus) -> QuerySet[Any]:
    """Those that have outputs, by name, each with its `source_count`."""
    own = Output._base_manager.filter(run=OuterRef("pk")).order_by()
    count = own.values("run").annotate(count=Count("source", distinct=True)).values("count")
    runs = corpus.runs.filter(Exists(own), current=True)
    return runs.annotate(source_count=Subquery(count)).order_by("name")


def systems_of(corpus: Corpus) -> dict[str, int]:
    """The systems that have outputs in a corpus, each with its number of sources."""
    return dict(current_runs(corpus).values_list("name", "source_count"))


def output_records(corpus: Corpus, only: Iterable[int] | None = None) -> Iterator[OutputRecord]:
    """Of all sources, or `only` of those with these keys."""
    made_by: dict[int, Run] = corpus.runs.in_bulk()
    outputs = Output.objects.filter(run__in=made_by).order_by("source", "run__name", "premise")
    outputs = outputs if only is None else outputs.filter(source__in=only)
    for key, sentences, extra, pk, text, premise, details in outputs.values_list(
        "source__key", "source__sentences", "source__extra", "run", "text", "premise", "details"
    ).iterator():
        source, run = SourceRecord(key, tuple(sentences), extra), made_by[pk]
        made = Generated(text, premise or None, details)
        yield OutputRecord(source, run.name, made, settings=run.settings)


def output_table(corpus: Corpus) -> tuple[list[str], Iterable[dict[str, Any]]]:
    settings = any(corpus.runs.filter(current=True).values_list("settings", flat=True))
    columns = files.output_columns(corpus.sentences, corpus.columns, settings=settings)
    return columns, output_rows(corpus)


def output_rows(corpus: Corpus) -> Iterator[dict[str, Any]]:
    return files.output_rows(output_records(corpus))
