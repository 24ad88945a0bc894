from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("studies", "0016_no_seats")]

    operations = [
        migrations.AddIndex(
            "judgment",
            models.Index(fields=["batch"], condition=~models.Q(earlier=[]), name="judgments_revised"),
        ),
    ]
