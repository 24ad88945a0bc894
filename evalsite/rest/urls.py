from django.urls import path

from evalsite.rest import token_views

app_name = "rest"
urlpatterns = [path("admin/tokens/", token_views.token_list, name="tokens")]
