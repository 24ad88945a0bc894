"""Bring the recruiting records of existing batches up to date."""

from typing import Any

from django.db import migrations


def delete_erased_invitations(apps: Any, schema_editor: Any) -> None:
    """Erasing used to blank an invitation's label. Now it deletes the invitation."""
    apps.get_model("recruiting", "Invitation").objects.filter(label="").delete()


def record_whom_totals_describe(apps: Any, schema_editor: Any) -> None:
    """Demographic totals did not say whom they describe, so it may be anybody who has rated."""
    Annotator = apps.get_model("studies", "Annotator")
    for batch in apps.get_model("studies", "Batch").objects.exclude(demographics={}):
        raters = Annotator.objects.filter(
            batch=batch, participant__isnull=False, judgments__status__in=["counted", "excluded"]
        )
        batch.demographics["annotators"] = sorted(set(raters.values_list("number", flat=True)))
        batch.save(update_fields=["demographics"])


class Migration(migrations.Migration):
    dependencies = [("recruiting", "0006_study_status"), ("studies", "0012_platform_models")]

    operations = [
        migrations.RunPython(delete_erased_invitations, migrations.RunPython.noop),
        migrations.RunPython(record_whom_totals_describe, migrations.RunPython.noop),
    ]
