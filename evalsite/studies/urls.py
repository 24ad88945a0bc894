from django.urls import re_path

from evalsite.studies.views import rating, revision

app_name = "studies"
urlpatterns = [
    re_path(r"^rate/(?P<token>[\w-]+)/$", rating.current, name="page"),
    re_path(r"^rate/(?P<token>[\w-]+)/last/$", rating.last, name="last"),
    re_path(r"^rate/(?P<token>[\w-]+)/answers/$", revision.answers, name="answers"),
]
