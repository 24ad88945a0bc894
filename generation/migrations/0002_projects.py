from django.db import migrations, models

from evalsite.core.models import first_project


class Migration(migrations.Migration):
    dependencies = [("generation", "0001_initial")]

    operations = [
        migrations.CreateModel(
            "Project",
            [
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100, unique=True)),
            ],
            options={"ordering": ["pk"]},
        ),
        migrations.AddField(
            "corpus",
            "project",
            models.ForeignKey(
                "generation.project",
                models.PROTECT,
                related_name="+",
                editable=False,
                default=first_project,
            ),
            preserve_default=False,
        ),
        migrations.AlterField("corpus", "name", models.CharField(max_length=100)),
        migrations.AddConstraint(
            "corpus",
            models.UniqueConstraint(
                fields=("project", "name"),
                name="one_corpus_a_name",
                violation_error_message="This name is taken. Choose another.",
            ),
        ),
        migrations.AddField(
            "job",
            "project",
            models.ForeignKey(
                "generation.project",
                models.PROTECT,
                related_name="+",
                editable=False,
                default=first_project,
            ),
            preserve_default=False,
        ),
    ]
