from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("recruiting", "0005_platform_models")]

    operations = [
        migrations.RenameField("recruitment", "asked_at", "requested_at"),
        migrations.RenameField("recruitment", "heard_at", "synced_at"),
        migrations.RenameField("recruitment", "trouble", "sync_error"),
        migrations.AddField("recruitment", "unmatched_places", models.PositiveIntegerField(default=0)),
        migrations.AddField("recruitment", "pays_screen_outs", models.BooleanField(default=True)),
        migrations.AddField("recruitment", "study_status", models.CharField(blank=True, max_length=50)),
        migrations.AlterField("invitation", "label", models.CharField(max_length=200)),
    ]
