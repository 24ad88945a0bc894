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
                    name="Corpus",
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
                        ("kept_until", models.DateTimeField(editable=False, null=True)),
                        ("name", models.CharField(max_length=100)),
                        (
                            "sentences",
                            models.PositiveSmallIntegerField(verbose_name="sentences a source"),
                        ),
                        ("columns", models.JSONField(default=list, verbose_name="other columns")),
                        ("created_at", models.DateTimeField(auto_now_add=True)),
                        (
                            "project",
                            models.ForeignKey(
                                editable=False,
                                null=True,
                                on_delete=django.db.models.deletion.PROTECT,
                                related_name="+",
                                to="core.project",
                            ),
                        ),
                    ],
                    options={
                        "verbose_name_plural": "corpora",
                        "db_table": "generation_corpus",
                        "ordering": ["-pk"],
                    },
                ),
                migrations.CreateModel(
                    name="Run",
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
                        ("kept_until", models.DateTimeField(editable=False, null=True)),
                        ("name", models.CharField(max_length=100, verbose_name="system")),
                        ("settings", models.JSONField(default=dict)),
                        ("current", models.BooleanField(default=True)),
                        (
                            "corpus",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="runs",
                                to="corpora.corpus",
                            ),
                        ),
                        (
                            "job",
                            models.ForeignKey(
                                null=True,
                                on_delete=django.db.models.deletion.SET_NULL,
                                related_name="runs",
                                to="jobs.job",
                            ),
                        ),
                    ],
                    options={
                        "db_table": "generation_run",
                        "ordering": ["pk"],
                    },
                ),
                migrations.CreateModel(
                    name="Source",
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
                        ("key", models.CharField(max_length=200, verbose_name="id")),
                        ("sentences", models.JSONField()),
                        (
                            "extra",
                            models.JSONField(
                                blank=True, default=dict, verbose_name="other columns"
                            ),
                        ),
                        (
                            "corpus",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="sources",
                                to="corpora.corpus",
                            ),
                        ),
                    ],
                    options={
                        "db_table": "generation_source",
                        "ordering": ["pk"],
                    },
                ),
                migrations.CreateModel(
                    name="Output",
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
                        (
                            "premise",
                            models.PositiveSmallIntegerField(
                                choices=[(0, "both"), (1, "1"), (2, "2")], default=0
                            ),
                        ),
                        ("text", models.TextField(blank=True)),
                        ("details", models.JSONField(blank=True, default=dict)),
                        (
                            "run",
                            models.ForeignKey(
                                db_index=False,
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="outputs",
                                to="corpora.run",
                                verbose_name="system",
                            ),
                        ),
                        (
                            "source",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="outputs",
                                to="corpora.source",
                            ),
                        ),
                    ],
                    options={
                        "db_table": "generation_output",
                        "ordering": ["pk"],
                    },
                ),
                migrations.AddConstraint(
                    model_name="corpus",
                    constraint=models.UniqueConstraint(
                        fields=("project", "name"),
                        name="one_corpus_a_name",
                        violation_error_message="This name is taken. Choose another.",
                    ),
                ),
                migrations.AddConstraint(
                    model_name="run",
                    constraint=models.UniqueConstraint(
                        condition=models.Q(("current", True)),
                        fields=("corpus", "name"),
                        name="one_run_a_name",
                    ),
                ),
                migrations.AddConstraint(
                    model_name="source",
                    constraint=models.UniqueConstraint(
                        fields=("corpus", "key"), name="one_source_an_id"
                    ),
                ),
                migrations.AddIndex(
                    model_name="output",
                    index=models.Index(fields=["run", "source"], name="sources_of_a_run"),
                ),
                migrations.AddConstraint(
                    model_name="output",
                    constraint=models.UniqueConstraint(
                        fields=("source", "run", "premise"), name="one_output"
                    ),
                ),
            ]
        ),
    ]
