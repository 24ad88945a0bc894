from django.apps import AppConfig


class JobsConfig(AppConfig):
    name = "evalsite.jobs"

    def ready(self) -> None:
        import evalsite.jobs.form_jobs  # noqa: F401 - It registers its kind of job.
