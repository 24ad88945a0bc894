from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('corpora', '0001_platform_models'),
    ]

    operations = [
        migrations.AlterField(
            model_name='output',
            name='premise',
            field=models.PositiveSmallIntegerField(choices=[(0, 'all'), (1, '1'), (2, '2'), (3, '3'), (4, '4'), (5, '5'), (6, '6')], default=0),
        ),
    ]
