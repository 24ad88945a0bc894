from django.db import migrations, models

from evalsite.core.models import first_project


class Migration(migrations.Migration):
    dependencies = [("results", "0001_initial"), ("generation", "0002_projects")]

    operations = [
        migrations.AddField(
            "importedratings",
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
        migrations.AlterField("importedratings", "name", models.CharField(max_length=100)),
        migrations.AddConstraint(
            "importedratings",
            models.UniqueConstraint(
                fields=("project", "name"),
                name="one_import_a_name",
                violation_error_message="This name is taken. Choose another.",
            ),
        ),
    ]
