"""The plans of early imports name no method for the intervals, which were plain percentiles, and
their questionnaires are in the first format."""

import json
from typing import Any

from django.db import migrations

from evalsite.protocol.first_format import upgraded


def complete_plans(apps: Any, schema_editor: Any) -> None:
    imports = apps.get_model("results", "ImportedRatings")._base_manager
    for pk, text in list(imports.values_list("pk", "scoring")):
        scoring = json.loads(text)
        scoring["questionnaire"] = upgraded(scoring["questionnaire"])
        for key in ("plan", "frozen_plan", "default_plan"):
            if scoring.get(key) is not None:
                scoring[key].setdefault("intervals", "percentile")
        imports.filter(pk=pk).update(scoring=json.dumps(scoring, ensure_ascii=False))


class Migration(migrations.Migration):
    dependencies = [("results", "0006_platform_models")]

    operations = [migrations.RunPython(complete_plans, migrations.RunPython.noop)]
