"""Models move from the app `generation` into the platform's apps. No table changes."""

import django.db.models.deletion
import django.db.models.functions.datetime
from django.db import migrations, models


def follow_moved_pages(apps, schema_editor) -> None:  # type: ignore[no-untyped-def]
    """A finished upload links to its corpus, whose address has the app's label in it."""
    old, new = "/admin/generation/corpus/", "/admin/corpora/corpus/"
    for job in apps.get_model("jobs", "Job").objects.filter(kind="errand"):
        if job.params.get("page", "").startswith(old):
            job.params["page"] = job.params["page"].replace(old, new)
            job.save(update_fields=["params"])


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("core", "0001_platform_models"),
    ]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="Worker",
                    fields=[
                        (
                            "queue",
                            models.CharField(max_length=20, primary_key=True, serialize=False),
                        ),
                        ("seen_at", models.DateTimeField()),
                    ],
                    options={
                        "db_table": "generation_worker",
                    },
                ),
                migrations.CreateModel(
                    name="Job",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True,
                                primary_key=True,
                                serialize=False,
                                verbose_name="ID",
                            ),
                        ),
                        ("kind", models.CharField(max_length=50)),
                        ("queue", models.CharField(max_length=20)),
                        ("title", models.TextField()),
                        ("params", models.JSONField(default=dict)),
                        (
                            "state",
                            models.CharField(
                                choices=[
                                    ("running", "Running"),
                                    ("done", "Done"),
                                    ("failed", "Failed"),
                                    ("cancelled", "Cancelled"),
                                ],
                                db_index=True,
                                default="running",
                                max_length=10,
                            ),
                        ),
                        ("done", models.PositiveIntegerField(default=0)),
                        ("total", models.PositiveIntegerField()),
                        ("result", models.JSONField(blank=True, null=True)),
                        ("error", models.TextField(blank=True)),
                        ("created_at", models.DateTimeField(auto_now_add=True)),
                        (
                            "project",
                            models.ForeignKey(
                                editable=False,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="core.project",
                            ),
                        ),
                    ],
                    options={
                        "db_table": "generation_job",
                        "ordering": ["-pk"],
                    },
                ),
                migrations.CreateModel(
                    name="Failure",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True,
                                primary_key=True,
                                serialize=False,
                                verbose_name="ID",
                            ),
                        ),
                        ("subject", models.TextField()),
                        ("reason", models.TextField()),
                        (
                            "job",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="failures",
                                to="jobs.job",
                            ),
                        ),
                    ],
                    options={
                        "db_table": "generation_failure",
                        "ordering": ["pk"],
                    },
                ),
                migrations.CreateModel(
                    name="Chunk",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True,
                                primary_key=True,
                                serialize=False,
                                verbose_name="ID",
                            ),
                        ),
                        ("payload", models.JSONField(null=True)),
                        ("size", models.PositiveIntegerField(default=1)),
                        (
                            "state",
                            models.CharField(
                                choices=[("open", "Open"), ("done", "Done"), ("failed", "Failed")],
                                db_index=True,
                                default="open",
                                max_length=10,
                            ),
                        ),
                        ("attempts", models.PositiveIntegerField(default=0)),
                        ("attempts_allowed", models.PositiveIntegerField()),
                        (
                            "leased_until",
                            models.DateTimeField(
                                db_default=django.db.models.functions.datetime.Now()
                            ),
                        ),
                        (
                            "job",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="chunks",
                                to="jobs.job",
                            ),
                        ),
                    ],
                    options={
                        "db_table": "generation_chunk",
                    },
                ),
            ]
        ),
        migrations.RunPython(follow_moved_pages, migrations.RunPython.noop),
    ]
