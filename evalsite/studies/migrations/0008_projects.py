from django.db import migrations, models

from evalsite.core.models import first_project


class Migration(migrations.Migration):
    dependencies = [("studies", "0007_output_counts"), ("generation", "0002_projects")]

    operations = [
        migrations.AddField(
            "batch",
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
        migrations.AlterField("batch", "name", models.CharField(max_length=100)),
        migrations.AddConstraint(
            "batch",
            models.UniqueConstraint(
                fields=("project", "name"),
                name="one_batch_a_name",
                violation_error_message="This name is taken. Choose another.",
            ),
        ),
        migrations.AddField(
            "customquestionnaire",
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
        migrations.AlterField("customquestionnaire", "name", models.SlugField(help_text="For the launch form and --questionnaire.")),
        migrations.AddConstraint(
            "customquestionnaire",
            models.UniqueConstraint(
                fields=("project", "name"),
                name="one_questionnaire_a_name",
                violation_error_message="This name is taken. Choose another.",
            ),
        ),
    ]
