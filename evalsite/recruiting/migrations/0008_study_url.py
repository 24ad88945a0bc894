from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("recruiting", "0007_early_batches")]

    operations = [migrations.AddField("recruitment", "study_url", models.TextField(blank=True))]
