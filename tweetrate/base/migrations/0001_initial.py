import uuid

from django.db import migrations, models

import tweetrate.base.clock


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Change",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("member", "a member was suspended, restored or deleted"),
                            ("profile", "a member's follows, X account or removed taste terms"),
                            ("tweet", "a tweet's text or author"),
                            ("model", "the ranking model"),
                            ("expiry", "votes faded away"),
                        ],
                        max_length=8,
                    ),
                ),
                ("subject", models.BigIntegerField(default=0)),
                ("tick", models.BigIntegerField(db_index=True, null=True)),
                ("stored_us", models.BigIntegerField(default=tweetrate.base.clock.now_us)),
            ],
        ),
        migrations.CreateModel(
            name="Clock",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("tick", models.BigIntegerField(default=0)),
                ("epoch", models.UUIDField(default=uuid.uuid4)),
            ],
        ),
    ]
