from django.urls import path

from evalsite.results.views import pages, upload

app_name = "results"
urlpatterns = [
    path("batch/<int:pk>/", pages.batch, name="batch"),
    path("batch/<int:pk>/<str:file>", pages.batch, name="batch_file"),
    path("batch/<int:pk>/with/", pages.choose_others, name="choose_others"),
    path("batch/<int:pk>/with/<str:others>/", pages.together, name="together"),
    path("batch/<int:pk>/with/<str:others>/<str:file>", pages.together),
    path("imported/<int:pk>/", pages.imported, name="imported"),
    path("imported/<int:pk>/<str:file>", pages.imported, name="imported_file"),
    path("import/", upload.upload, name="import"),
]
