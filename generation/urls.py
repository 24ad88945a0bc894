from django.urls import path

from generation import prompt_views, views

app_name = "generation"
urlpatterns = [
    path("corpus/<int:pk>/generate/", views.generate, name="generate"),
    path("prompt/add/", prompt_views.add, name="add_prompt"),
    path("prompt/<int:pk>/", prompt_views.change, name="prompt"),
    path("prompt/<int:pk>/prompt.toml", prompt_views.download, name="prompt_file"),
]
