"""All that the public port of `serve --public` has: no admin, login or API."""

from django.http import HttpRequest, HttpResponse
from django.urls import include, path

from evalsite.server import health
from evalsite.server.rate_limits import refusal

urlpatterns = [
    path("", include("evalsite.studies.urls")),
    path("", include("evalsite.recruiting.urls")),
    path("health/", health.health),
]


def handler404(request: HttpRequest, exception: Exception) -> HttpResponse:
    text = "To take part in a study, open the whole link that you were sent."
    return refusal(request, 404, "There is nothing at this address", text)
