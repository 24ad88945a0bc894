from functools import partial

from django.apps import AppConfig


class ReductionConfig(AppConfig):
    name = "reduction"

    def ready(self) -> None:
        from evalsite.core import extensions
        from evalsite.core.extensions import MenuEntry
        from generation.forms import OPTION_FIELDS
        from generation.generate_job import OPTION_MODELS
        from generation.systems import System, register
        from reduction import forms, generators, grouping, stages  # noqa: F401 - For their jobs.
        from reduction.models import RuleSet
        from reduction.rules.catalogue import SYSTEMS, TRIM

        for name, description in {"trim": TRIM, **SYSTEMS}.items():
            function = f"reduction.generators:{name}"
            batch, settings = f"{function}_all", partial(generators.settings, name)
            register(System(name, description, function, 1, batch=batch, settings=settings))
        OPTION_FIELDS[1].update(rule_set=forms.rule_set_field, ratio=forms.ratio_field)
        OPTION_MODELS["rule_set"] = RuleSet
        extensions.MENU["News"] += [
            MenuEntry("Collections", "newspaper", "admin:reduction_collection_changelist"),
            MenuEntry("Rule sets", "rule", "admin:reduction_ruleset_changelist"),
        ]
        extensions.SLOTS["generate_hints"].append("reduction/slots/generate_hints.html")
        extensions.SLOTS["corpus_actions"].append("reduction/slots/corpus_actions.html")
        extensions.DEMOS.append("reduction.demo:links")
