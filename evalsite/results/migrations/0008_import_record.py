from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("results", "0007_complete_plans")]

    operations = [
        migrations.AddField(
            model_name="importedratings", name="record", field=models.JSONField(default=dict)
        )
    ]
