from django.db import migrations, models

from evalsite.core.models import first_project


class Migration(migrations.Migration):
    dependencies = [("reduction", "0001_initial"), ("generation", "0002_projects")]

    operations = [
        migrations.AddField(
            "collection",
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
        migrations.AlterField("collection", "name", models.CharField(max_length=100)),
        migrations.AddConstraint(
            "collection",
            models.UniqueConstraint(
                fields=("project", "name"),
                name="one_collection_a_name",
                violation_error_message="This name is taken. Choose another.",
            ),
        ),
        migrations.AddField(
            "ruleset",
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
