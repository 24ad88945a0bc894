from typing import Any

from django.contrib import admin
from django.core.paginator import Paginator
from django.db.models import Count, Prefetch, QuerySet
from django.http import HttpRequest

from evalsite.core.admin_pages import ListAdmin, PageAdmin
from evalsite.corpora.models import Corpus, Output, Source
from evalsite.corpora.outputs import current_runs
from evalsite.jobs.models import Job

SOURCES_A_PAGE = 25


@admin.register(Corpus)
class CorpusAdmin(PageAdmin):
    list_display = ["name", "source_count", "holds", "created_at"]
    search_fields = ["name"]
    page_template = "corpora/corpus.html"
    list_before_template = "corpora/corpus_actions.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Corpus]:
        return super().get_queryset(request).annotate(source_count=Count("sources"))

    @admin.display(description="sources", ordering="source_count")
    def source_count(self, corpus: Any) -> int:
        return corpus.source_count

    @admin.display(ordering="sentences")
    def holds(self, corpus: Corpus) -> str:
        kinds = ("other texts", "single sentences", "pairs", "groups of sentences")
        return kinds[min(corpus.sentences, 3)]

    def page_context(self, request: HttpRequest, corpus: Corpus) -> dict[str, Any]:
        outputs = Prefetch("outputs", Output.objects.order_by("run__name", "premise"))
        sources = Paginator(corpus.sources.prefetch_related(outputs), SOURCES_A_PAGE)
        return {
            "corpus": corpus,
            "systems": current_runs(corpus),
            "page": sources.get_page(request.GET.get("page")),
            "jobs": Job.objects.filter(params__corpus=corpus.pk)[:5],
        }


@admin.register(Source)
class SourceAdmin(ListAdmin):
    list_display = ["key", "corpus", "text"]
    list_filter = ["corpus"]
    search_fields = ["key", "sentences"]

    def text(self, source: Source) -> str:
        return " ‖ ".join(source.sentences)


@admin.register(Output)
class OutputAdmin(ListAdmin):
    list_display = ["source", "run", "premise", "text"]
    list_filter = ["source__corpus"]
    list_select_related = ["source", "run"]
    search_fields = ["source__key", "run__name", "text"]
