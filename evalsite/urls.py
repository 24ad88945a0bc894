from django.contrib import admin
from django.urls import include, path
from django.views.generic import RedirectView

from evalsite.server import health, rate_limits

admin.autodiscover()

urlpatterns = [
    path("", include("evalsite.studies.urls")),
    path("", include("evalsite.recruiting.urls")),
    path("", RedirectView.as_view(pattern_name="admin:index")),
    path("health/", health.health),
    path("", include("evalsite.rest.urls")),
    path("admin/login/", rate_limits.login),
    path("admin/corpora/", include("evalsite.corpora.urls")),
    path("admin/jobs/", include("evalsite.jobs.urls")),
    path("admin/corpora/", include("generation.urls")),
    path("admin/explain/", include("generation.explain.urls")),
    path("admin/batches/", include("evalsite.dashboard.urls")),
    path("admin/judges/", include("evalsite.judges.urls")),
    path("admin/results/", include("evalsite.results.urls")),
    path("admin/reduction-tools/", include("reduction.urls")),
    path("admin/", include("evalsite.projects.urls")),
    path("admin/", admin.site.urls),
]
