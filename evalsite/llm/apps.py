from django.apps import AppConfig


class LlmConfig(AppConfig):
    name = "evalsite.llm"

    def ready(self) -> None:
        from evalsite.jobs import runner
        from evalsite.llm.replies import usage_notes

        runner.COMMON_NOTES.append(usage_notes)
