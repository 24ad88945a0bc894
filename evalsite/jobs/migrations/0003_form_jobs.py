from django.db import migrations


def convert_earlier_uploads(apps, schema_editor) -> None:  # type: ignore[no-untyped-def]
    """The web process held their files in its memory, so an unfinished one cannot go on."""
    jobs = apps.get_model("jobs", "Job").objects.filter(kind="errand")
    jobs.filter(state="running").update(
        state="failed", error="The web server stopped in the middle of this."
    )
    jobs.update(kind="form")


class Migration(migrations.Migration):
    dependencies = [("jobs", "0002_stored_uploads")]

    operations = [migrations.RunPython(convert_earlier_uploads, migrations.RunPython.noop)]
