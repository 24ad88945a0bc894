from importlib import import_module

from django.apps import apps

from evalsite.jobs.models import Job


def test_an_upload_that_ran_in_the_web_process_fails_and_a_finished_one_still_opens(admin_client):
    def job(kind, state):
        return Job.objects.create(kind=kind, state=state, title="Store news", total=1)

    jobs = [job("errand", "running"), job("errand", "done"), job("generate", "running")]
    import_module("evalsite.jobs.migrations.0003_form_jobs").convert_earlier_uploads(apps, None)

    assert list(Job.objects.order_by("pk").values_list("kind", "state")) == [
        ("form", "failed"),
        ("form", "done"),
        ("generate", "running"),
    ]
    assert "stopped in the middle" in admin_client.get(jobs[0].get_absolute_url()).text
    assert "Store news" in admin_client.get(jobs[1].get_absolute_url()).text
