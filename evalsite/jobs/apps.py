from django.apps import AppConfig


class JobsConfig(AppConfig):
    name = "evalsite.jobs"
    job_modules = ("evalsite.jobs.form_jobs",)
