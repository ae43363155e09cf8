from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Day",
            fields=[
                ("number", models.IntegerField(primary_key=True, serialize=False)),
                ("votes", models.BigIntegerField(default=0)),
                ("active", models.BinaryField(default=b"")),
                ("lists", models.IntegerField(default=0)),
                ("personal_lists", models.IntegerField(default=0)),
                ("sources", models.JSONField(default=list)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="HalfHour",
            fields=[
                ("number", models.IntegerField(primary_key=True, serialize=False)),
                ("lag_seconds", models.FloatField(default=0)),
                ("compare_seconds", models.FloatField(default=0)),
                ("recommend_seconds", models.FloatField(default=0)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Tally",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("turn", models.BigIntegerField(default=0)),
                ("tallied_us", models.BigIntegerField(default=0)),
                ("pulse", models.TextField(default="")),
                ("tick", models.BigIntegerField(default=0)),
                ("seen_us", models.BigIntegerField(default=0)),
                ("members", models.IntegerField(default=0)),
                ("versions", models.JSONField(default=list)),
                ("unsettled", models.JSONField(default=list)),
            ],
            options={
                "default_permissions": (),
            },
        ),
    ]
