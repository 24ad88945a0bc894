"""Models move from the app `generation` into the platform's apps. No table changes."""

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("corpora", "0001_platform_models"),
        ("llm", "0001_platform_models"),
        ("core", "0001_platform_models"),
        ("generation", "0006_staging"),
        ("projects", "0003_platform_models"),
        ("recruiting", "0005_platform_models"),
        ("reduction", "0003_platform_models"),
        ("results", "0006_platform_models"),
        ("studies", "0012_platform_models"),
    ]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RemoveField(
                    model_name="chunk",
                    name="job",
                ),
                migrations.RemoveField(
                    model_name="corpus",
                    name="project",
                ),
                migrations.RemoveField(
                    model_name="run",
                    name="corpus",
                ),
                migrations.RemoveField(
                    model_name="source",
                    name="corpus",
                ),
                migrations.RemoveField(
                    model_name="failure",
                    name="job",
                ),
                migrations.RemoveField(
                    model_name="job",
                    name="project",
                ),
                migrations.RemoveField(
                    model_name="storedreply",
                    name="job",
                ),
                migrations.RemoveField(
                    model_name="run",
                    name="job",
                ),
                migrations.RemoveField(
                    model_name="output",
                    name="run",
                ),
                migrations.RemoveField(
                    model_name="output",
                    name="source",
                ),
                migrations.AlterField(
                    model_name="savedprompt",
                    name="project",
                    field=models.ForeignKey(
                        editable=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="core.project",
                    ),
                ),
                migrations.RemoveField(
                    model_name="storedreply",
                    name="project",
                ),
                migrations.DeleteModel(
                    name="Worker",
                ),
                migrations.DeleteModel(
                    name="Chunk",
                ),
                migrations.DeleteModel(
                    name="Corpus",
                ),
                migrations.DeleteModel(
                    name="Failure",
                ),
                migrations.DeleteModel(
                    name="Job",
                ),
                migrations.DeleteModel(
                    name="Run",
                ),
                migrations.DeleteModel(
                    name="Output",
                ),
                migrations.DeleteModel(
                    name="Source",
                ),
                migrations.DeleteModel(
                    name="Project",
                ),
                migrations.DeleteModel(
                    name="StoredReply",
                ),
            ]
        ),
    ]
