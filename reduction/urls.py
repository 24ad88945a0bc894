from django.urls import path

from reduction import event_views, views

app_name = "reduction"
urlpatterns = [
    path("collection/new/", views.create, name="create"),
    path("collection/<int:pk>/add/", views.add, name="add"),
    path("collection/<int:pk>/run/", views.run, name="run"),
    path("collection/<int:pk>/remove-feed/", views.remove_feed, name="remove_feed"),
    path("collection/<int:pk>/group/", event_views.group, name="group"),
    path("corpus/<int:pk>/events/", event_views.event_list, name="events"),
    path("corpus/<int:pk>/event/", event_views.event, name="event"),
    path("corpus/<int:pk>/event/check/", event_views.check, name="check_event"),
    path("rules/upload/", views.upload_rules, name="upload_rules"),
    path("rules/<int:pk>/reduce/", views.choose_corpus, name="reduce"),
    path("rules/<int:pk>/try/", views.try_sentence, name="try"),
    path("rules/<int:pk>/rules.json", views.download_rules, name="json"),
    path("rules/<int:pk>/prolog.zip", views.download_prolog, name="prolog"),
]
