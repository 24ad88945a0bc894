from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("studies", "0013_early_batches")]

    operations = [
        migrations.AddField("batch", "min_gold", models.PositiveSmallIntegerField(default=0)),
        migrations.AddField("batch", "budget", models.PositiveIntegerField(null=True)),
        migrations.AddField("batch", "repeats", models.PositiveIntegerField(default=0)),
        migrations.AddField("batch", "repeated_packets", models.PositiveIntegerField(default=0)),
        migrations.AddField("batch", "document", models.TextField(blank=True)),
        migrations.AddField("packet", "padding", models.PositiveIntegerField(default=0)),
        migrations.AddField("item", "repeated", models.BooleanField(default=False)),
        migrations.AddField("item", "sequence", models.PositiveIntegerField(null=True)),
        migrations.AddField("item", "context", models.JSONField(default=dict)),
        migrations.AddField("annotator", "pages_before", models.PositiveIntegerField(default=0)),
        migrations.AddField("annotator", "last_ending", models.CharField(blank=True, max_length=15)),
        migrations.AlterField(
            "annotator",
            "packet",
            models.ForeignKey("studies.packet", models.PROTECT, null=True, related_name="+"),
        ),
        migrations.AddField(
            "annotator", "packets", models.ManyToManyField("studies.packet", related_name="annotators")
        ),
        migrations.AddField("judgment", "slot", models.PositiveSmallIntegerField(null=True)),
    ]
