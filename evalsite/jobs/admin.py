from typing import Any

from django.contrib import admin
from django.core.paginator import Paginator
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils.html import format_html

from evalsite.core.admin_pages import PageAdmin
from evalsite.jobs import runner
from evalsite.jobs.models import Failure, Job


class StateFilter(admin.SimpleListFilter):
    title = parameter_name = "state"
    CHOICES = {
        "waiting or running": Q(state=Job.State.RUNNING),
        "done": Q(state=Job.State.DONE, failures=None),
        "done with failures": Q(state=Job.State.DONE, pk__in=Failure.objects.values("job")),
        "failed": Q(state=Job.State.FAILED),
        "cancelled": Q(state=Job.State.CANCELLED),
    }

    def lookups(self, *_: Any) -> list[tuple[str, str]]:
        return [(name, name) for name in self.CHOICES]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Job]) -> QuerySet[Job]:
        return queryset.filter(self.CHOICES.get(self.value() or "", Q()))


@admin.register(Job)
class JobAdmin(PageAdmin):
    list_display = ["title", "progress", "created_at"]
    list_filter = [StateFilter]
    page_template = "jobs/job.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Job]:
        return super().get_queryset(request).exclude(queue=runner.INTERACTIVE).defer("result")

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        return lookup == StateFilter.parameter_name

    def progress(self, job: Job) -> str:
        shown = render_to_string("jobs/progress.html", {"job": job})
        return format_html('<div class="es" id="job{}" data-live>{}</div>', job.pk, shown)

    def page_context(self, request: HttpRequest, job: Job) -> dict[str, Any]:
        failures = Paginator(job.failures.all(), 100)
        stopped = job.state in (Job.State.CANCELLED, Job.State.FAILED)
        resume_blocker = runner.resume_blocker(job) if stopped else runner.missing_dependency(job)
        return {
            "job": job,
            "notes": [
                n for n in dict.fromkeys([resume_blocker, *runner.notes(job)]) if n not in job.error
            ],
            "can_resume": stopped and not resume_blocker,
            "choices": runner.actions(job),
            "link": runner.link(job),
            "page": failures.get_page(request.GET.get("page")),
        }
