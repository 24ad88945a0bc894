from django.apps import AppConfig


class JudgesConfig(AppConfig):
    name = "evalsite.judges"

    def ready(self) -> None:
        import evalsite.judges.judge_job  # noqa: F401 - It registers a kind of job.
