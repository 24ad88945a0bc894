from django.urls import include, path

from evalsite.rest import endpoints, token_views

tokens = [path("", token_views.token_list, name="tokens")]
urlpatterns = [
    path("admin/tokens/", include((tokens, "rest"))),
    path("api/v1/", endpoints.api.urls),
]
