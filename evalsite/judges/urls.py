from django.urls import path

from evalsite.judges import score_upload, views

app_name = "judges"
urlpatterns = [
    path("batch/<int:pk>/ask/", views.ask, name="ask"),
    path("batch/<int:pk>/scores/", score_upload.batch_scores, name="batch_scores"),
    path("imported/<int:pk>/scores/", score_upload.imported_scores, name="imported_scores"),
    path("judge/<int:pk>/", views.judge, name="judge"),
    path("judge/<int:pk>/delete/", views.delete, name="delete"),
    path("judge/<int:pk>/<str:file>", views.judge, name="file"),
]
