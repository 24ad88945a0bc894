from collections.abc import Callable
from typing import Any

from django.contrib import admin
from django.core.paginator import Paginator
from django.db.models import Count, QuerySet
from django.http import HttpRequest

from evalsite.core.admin_pages import PageAdmin
from evalsite.jobs import runner
from evalsite.jobs.models import Failure, Job
from reduction import collection_storage, funnel, generators, grouping, models, stages
from reduction.forms import TrialForm
from reduction.rules.rule import Rule
from reduction.rules.ruleset import RuleSet

ROWS_A_PAGE = 25
ORDERS: dict[str, Callable[[Rule], float]] = {
    "support": lambda rule: -rule.support,
    "precision": lambda rule: -rule.precision,
    "weight": lambda rule: -abs(rule.weight),
}


@admin.register(models.Collection)
class CollectionAdmin(PageAdmin):
    list_display = ["name", "document_count", "created_at"]
    search_fields = ["name"]
    page_template = "reduction/collection.html"
    list_before_template = "reduction/collection_actions.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[models.Collection]:
        collections = super().get_queryset(request).defer("clusters", "boilerplate")
        return collections.annotate(document_count=Count("documents"))

    @admin.display(description="documents", ordering="document_count")
    def document_count(self, collection: Any) -> int:
        return collection.document_count

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        names, counts, *rest = super().get_deleted_objects(objs, request)
        return [f"{name}, with its documents and pairs" for name in names], counts, *rest

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        keys = list(queryset.values_list("pk", flat=True))
        super().delete_queryset(request, queryset)  # This only hides them, for garbage collection.
        models.RuleSet.objects.filter(collection__in=keys).update(collection=None)

    def page_context(self, request: HttpRequest, collection: models.Collection) -> dict[str, Any]:
        jobs = Job.objects.filter(params__collection=collection.pk)
        crawl = jobs.filter(kind=stages.CRAWL.kind.name).first()
        counts, empty = collection_storage.funnel(collection), collection.empty
        if collection.stages_done == len(stages.STAGES):
            counts = stages.learned_funnel(collection) or counts
        steps = [
            {
                "name": name,
                "title": stage.title,
                "done": place < collection.stages_done,
                "ready": place <= collection.stages_done and not empty,
                "job": collection.job
                if collection.job and collection.job.kind == stage.kind.name
                else None,
            }
            for place, (name, stage) in enumerate(stages.STAGES.items())
        ]
        groupings = jobs.filter(kind=grouping.GROUP.name)[:5]
        of_feeds = Failure.objects.filter(job=crawl, subject__in=collection.feeds)
        failed = dict(of_feeds.values_list("subject", "reason"))
        pairs = Paginator(collection.pairs.defer("examples").order_by("-cases", "pk"), ROWS_A_PAGE)
        return {
            "collection": collection,
            "busy": collection.job and collection.job.running,
            "empty": empty,
            "funnel": counts,
            "shortage": funnel.shortage(counts),
            "steps": steps,
            "crawl": crawl,
            "has_articles": collection.documents.exists(),
            "groupings": [(job, runner.link(job)) for job in groupings],
            "feeds": [(feed, failed.get(feed)) for feed in collection.feeds],
            "page": pairs.get_page(request.GET.get("page")),
        }


@admin.register(models.RuleSet)
class RuleSetAdmin(PageAdmin):
    list_display = ["__str__", "collection", "created_at"]
    list_select_related = ["collection"]
    search_fields = ["name"]
    page_template = "reduction/rule_set.html"
    list_before_template = "reduction/rule_set_actions.html"

    def page_context(self, request: HttpRequest, row: models.RuleSet) -> dict[str, Any]:
        rule_set = RuleSet.from_json(row.data)
        system = "rules" if request.GET.get("system") == "rules" else "guarded"
        search = request.GET.get("search", "").strip()
        rules = [r for r in getattr(rule_set, system) if search.casefold() in str(r).casefold()]
        if order := ORDERS.get(request.GET.get("order", "")):
            rules.sort(key=order)
        trial = self._trial(request, row)
        return {
            "row": row,
            "rule_set": rule_set,
            "has_cases": row.collection and row.collection.pairs.filter(cases__gt=0).exists(),
            "shortage": funnel.shortage(rule_set.funnel),
            "system": system,
            "search": search,
            "page": Paginator(rules, ROWS_A_PAGE).get_page(request.GET.get("page")),
            "trial": trial,
            "form": TrialForm(initial=trial.params if trial else None),
        }

    def _trial(self, request: HttpRequest, row: models.RuleSet) -> Job | None:
        number = request.GET.get("trial", "")
        trials = Job.objects.filter(kind=generators.TRIAL.name, params__rule_set=row.pk)
        return trials.filter(pk=number).first() if number.isdecimal() and len(number) < 19 else None
