from django.apps import AppConfig


class GenerationConfig(AppConfig):
    name = "generation"

    def ready(self) -> None:
        import generation.explain.jobs
        import generation.generate_job
        import generation.prompt_trial  # noqa: F401 - They register kinds of job.
        from evalsite.core import extensions
        from evalsite.core.extensions import MenuEntry
        from generation.language.config import cache_folder

        extensions.MENU["Texts"] += [
            MenuEntry("Prompts", "chat", "admin:generation_savedprompt_changelist"),
            MenuEntry("Explain a pair", "join_inner", "explain:new"),
        ]
        for slot in ("front_steps", "corpus_actions", "source_links"):
            extensions.SLOTS[slot].append(f"generation/slots/{slot}.html")
        extensions.JUDGES["entailment"] = "generation.judge:EntailmentJudge"
        extensions.DEMOS.append("generation.demo:links")
        extensions.NOTICE_FOLDERS.append(cache_folder())
