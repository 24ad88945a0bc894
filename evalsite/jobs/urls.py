from django.urls import path

from evalsite.jobs import views

app_name = "jobs"
urlpatterns = [
    path("workers/", views.workers, name="workers"),
    path("<int:pk>/", views.cancel_or_resume, name="cancel_or_resume"),
]
