from django.apps import AppConfig


class GenerationConfig(AppConfig):
    name = "generation"
    job_modules = ("generation.explain.jobs", "generation.generate_job", "generation.prompt_trial")

    def ready(self) -> None:
        from evalsite.core import extensions
        from evalsite.core.extensions import MenuEntry
        from generation.language.config import cache_folder

        extensions.MENU["Texts"] += [
            MenuEntry("Prompts", "chat", "admin:generation_savedprompt_changelist"),
            MenuEntry("Explain an intersection", "join_inner", "explain:new"),
        ]
        for slot in ("front_steps", "corpus_actions", "source_links"):
            extensions.SLOTS[slot].append(f"generation/slots/{slot}.html")
        extensions.JUDGES["entailment"] = "generation.judge:EntailmentJudge"
        extensions.DEMOS.append("generation.demo:links")
        extensions.NOTICE_FOLDERS.append(cache_folder())
