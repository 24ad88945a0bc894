from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("studies", "0015_packets_for_everybody")]

    operations = [
        migrations.RemoveConstraint("judgment", "one_judgment_a_slot"),
        migrations.RemoveConstraint("judgment", "counted_has_slot"),
        migrations.RemoveField("judgment", "seat"),
        migrations.RemoveField("annotator", "packet"),
        migrations.RemoveField("annotator", "cursor"),
        migrations.DeleteModel("Claim"),
        migrations.DeleteModel("Seat"),
        migrations.AddConstraint(
            "judgment",
            models.UniqueConstraint(
                fields=["item", "slot"],
                condition=models.Q(status="counted"),
                name="one_judgment_a_slot",
            ),
        ),
        migrations.AddConstraint(
            "judgment",
            models.CheckConstraint(
                condition=~models.Q(status="counted", slot=None), name="counted_has_slot"
            ),
        ),
    ]
