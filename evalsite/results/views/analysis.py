"""What a request's query asks of a study: a plan, the excluded judgments, or a split."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from django.http import HttpRequest, HttpResponseBase

from evalsite.core.admin_pages import errors_on
from evalsite.results.cache import Recent, Spooled
from evalsite.results.forms.plan import PlanForm
from evalsite.results.statistics.report import Report
from evalsite.results.study import Study


@dataclass(frozen=True)
class Analyses:
    """A study with what was last made from it. All of that ends when the study is read again.
    `add_record` gives it the facts of its launch, if it lacks them so far."""

    study: Study
    add_record: Callable[[Study], Study] = lambda study: study
    _reports: Recent[Report] = field(default_factory=lambda: Recent(2))
    _files: Recent[tuple[Spooled, str]] = field(default_factory=lambda: Recent(8))
    _made: Recent[Any] = field(default_factory=lambda: Recent(4))

    @cached_property
    def recorded(self) -> Study:
        """For the methods text and the bundle."""
        return self.add_record(self.study)

    def report(self, changes: dict[str, Any], *, include_excluded: bool) -> Report:
        study = self.study.with_plan(**changes)
        key = study.scoring.plan, include_excluded
        return self._reports.get(key, lambda: study.report(include_excluded=include_excluded))

    def once(self, report: Report, name: str, make: Callable[[], Any]) -> Any:
        """A part of the page, which is kept under this name."""
        return self._made.get((report.scoring.plan, report.include_excluded, name), make)

    def file(self, key: Hashable, make: Callable[[], HttpResponseBase]) -> tuple[Spooled, str]:
        """A download's content and media type, which are kept under this key."""

        def spooled() -> tuple[Spooled, str]:
            response: Any = make()
            return Spooled(response), response["Content-Type"]

        return self._files.get(key, spooled)

    def asked(self, request: HttpRequest) -> tuple[PlanForm, Report]:
        """If the form has errors, the report is the planned one."""
        form, report = PlanForm(request.GET, self.study.scoring), None
        excluded = request.GET.get("excluded") == "1"
        with errors_on(form):
            report = self.report(form.changes(), include_excluded=excluded)
        report = report or self.report({}, include_excluded=excluded)
        if oracle := form.fields.get("oracle"):
            oracle.choices = [(n, n) for n in report.ratings.systems]  # type: ignore[attr-defined]
        return form, report
