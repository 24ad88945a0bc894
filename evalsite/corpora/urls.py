from django.urls import path

from evalsite.corpora import views

app_name = "corpora"
urlpatterns = [
    path("upload/", views.upload, name="upload"),
    path("import/", views.import_outputs, name="import"),
    path("corpus/<int:pk>/outputs.csv", views.download_outputs, name="outputs"),
]
