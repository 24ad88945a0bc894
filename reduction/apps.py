from functools import partial
from typing import Any

from django.apps import AppConfig


class ReductionConfig(AppConfig):
    name = "reduction"
    job_modules = ("reduction.generators", "reduction.grouping", "reduction.stages")

    def ready(self) -> None:
        from evalsite.core import extensions
        from evalsite.core.extensions import MenuEntry
        from generation.options import OPTION_FIELDS, OPTION_MODELS
        from generation.systems import System, register
        from reduction.models import RuleSet
        from reduction.rules.catalogue import SYSTEMS, TRIM

        for name, description in {"trim": TRIM, **SYSTEMS}.items():
            function = f"reduction.generators:{name}"
            batch, settings = f"{function}_all", partial(_settings, name)
            register(System(name, description, function, 1, batch=batch, settings=settings))
        OPTION_FIELDS[1] |= {
            "rule_set": "reduction.forms:rule_set_field",
            "ratio": "reduction.forms:ratio_field",
        }
        OPTION_MODELS["rule_set"] = RuleSet
        extensions.MENU["News"] += [
            MenuEntry("Collections", "newspaper", "admin:reduction_collection_changelist"),
            MenuEntry("Rule sets", "rule", "admin:reduction_ruleset_changelist"),
        ]
        extensions.SLOTS["generate_hints"].append("reduction/slots/generate_hints.html")
        extensions.SLOTS["corpus_actions"].append("reduction/slots/corpus_actions.html")
        extensions.DEMOS.append("reduction.demo:links")


def _settings(system: str, **options: Any) -> dict[str, Any]:
    from reduction import generators  # Slow to import, and few commands need it.

    return generators.settings(system, **options)
