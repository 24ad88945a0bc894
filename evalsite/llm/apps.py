from django.apps import AppConfig


class LlmConfig(AppConfig):
    name = "evalsite.llm"
    job_modules = ("evalsite.llm.replies",)
