"""Models move from the app `generation` into the platform's apps. No table changes."""

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("core", "0001_platform_models"),
        ("jobs", "0001_platform_models"),
    ]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="StoredReply",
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
                        ("digest", models.CharField(max_length=64)),
                        ("text", models.TextField()),
                        ("finish_reason", models.TextField()),
                        ("refusal", models.TextField()),
                        ("input_tokens", models.BigIntegerField()),
                        ("output_tokens", models.BigIntegerField()),
                        (
                            "job",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.SET_NULL,
                                related_name="replies",
                                to="jobs.job",
                            ),
                        ),
                        (
                            "project",
                            models.ForeignKey(
                                db_index=False,
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="+",
                                to="core.project",
                            ),
                        ),
                    ],
                    options={
                        "db_table": "generation_storedreply",
                        "constraints": [
                            models.UniqueConstraint(fields=("project", "digest"), name="one_reply")
                        ],
                    },
                ),
            ]
        ),
    ]
