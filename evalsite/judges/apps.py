from django.apps import AppConfig


class JudgesConfig(AppConfig):
    name = "evalsite.judges"
    job_modules = ("evalsite.judges.judge_job",)
