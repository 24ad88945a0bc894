"""Give early batches what later ones store: wording in today's format, a whole plan, settings."""

import tomllib
from typing import Any

import tomli_w
from django.db import migrations

from evalsite.protocol.first_format import upgraded

BUILT_IN = ("intersection", "reduction")
RECRUITMENT = ("way", "participant_parameter", "submission_parameter", "return_url", "currency")


def upgrade(apps: Any, schema_editor: Any) -> None:
    recruitments = apps.get_model("recruiting", "Recruitment").objects
    for batch in apps.get_model("studies", "Batch").objects.all():
        # Until now, no batch has had its empty outputs rated.
        batch.wording = upgraded(batch.wording) | {"skips_empty": True}
        batch.plan = {"intervals": "percentile", **batch.plan}
        if not batch.settings:
            given = settings(batch, recruitments.filter(batch=batch).first())
            batch.settings = batch.study_file = tomli_w.dumps(given, multiline_strings=True)
        elif tomllib.loads(batch.study_file).get("recruitment", {}).get("reservation") == 60:
            # Settings leave out defaults, and this is no longer one.
            stored = tomllib.loads(batch.settings)
            stored.setdefault("recruitment", {})["reservation"] = 60
            batch.settings = tomli_w.dumps(stored, multiline_strings=True)
        batch.save()


def settings(batch: Any, recruitment: Any) -> dict[str, Any]:
    """The study file of a batch from before study files. Where its outputs came from is unknown."""
    name = batch.wording.get("name")
    own = {key: value for key, value in batch.wording.items() if key != "skips_empty"}
    recruiting = {"seconds_an_item": batch.seconds_an_item}
    if recruitment:
        recruiting |= {key: getattr(recruitment, key) for key in RECRUITMENT}
        recruiting["hourly_pay"] = float(recruitment.hourly_pay)
    return without_none(
        {
            "version": 1,
            "name": batch.name,
            "systems": batch.systems,
            "sample": batch.source_count,
            "raters": batch.raters,
            "items_a_person": batch.items_a_person,
            "seed": batch.seed,
            "pilot": batch.pilot,
            "consent": batch.consent,
            "questionnaire": name if name in BUILT_IN else own,
            "rules": batch.quality_rules,
            "recruitment": recruiting,
            "plan": {key: value for key, value in batch.plan.items() if key != "seed"},
        }
    )


def without_none(data: Any) -> Any:
    """TOML has no null."""
    if isinstance(data, dict):
        return {key: without_none(value) for key, value in data.items() if value is not None}
    return [without_none(each) for each in data] if isinstance(data, list) else data


class Migration(migrations.Migration):
    dependencies = [("studies", "0012_platform_models"), ("recruiting", "0005_platform_models")]
    operations = [migrations.RunPython(upgrade, migrations.RunPython.noop)]
