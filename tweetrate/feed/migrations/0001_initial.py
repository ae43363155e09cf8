import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import tweetrate.base.clock


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        ("ratings", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="AtomKey",
            fields=[
                (
                    "member",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("digest", models.CharField(editable=False, max_length=64, unique=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="CommunityList",
            fields=[
                (
                    "name",
                    models.CharField(
                        choices=[
                            ("now", "for a member with no list of their own"),
                            ("day", "top of the day"),
                            ("week", "top of the week"),
                        ],
                        max_length=4,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("tick", models.BigIntegerField()),
                ("entries", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="LibraryIndex",
            fields=[
                (
                    "member",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("tick", models.BigIntegerField()),
                ("stored_us", models.BigIntegerField()),
                ("built_us", models.BigIntegerField()),
                ("votes", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="Neighborhood",
            fields=[
                (
                    "member",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("tick", models.BigIntegerField()),
                ("entries", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="Progress",
            fields=[
                ("share", models.IntegerField(primary_key=True, serialize=False)),
                ("tick", models.BigIntegerField()),
                ("finished_us", models.BigIntegerField()),
                ("compare_seconds", models.FloatField()),
                ("recommend_seconds", models.FloatField()),
                ("lists_written", models.IntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="RankingModel",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("learned_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("votes", models.BigIntegerField()),
                ("adopted", models.BooleanField()),
                ("score", models.FloatField(null=True)),
                (
                    "current_score",
                    models.FloatField(null=True, verbose_name="score of the model before"),
                ),
                (
                    "formula_score",
                    models.FloatField(null=True, verbose_name="score of the fixed formula"),
                ),
                ("seconds", models.FloatField()),
                ("tick", models.BigIntegerField()),
                ("data", models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="Score",
            fields=[
                (
                    "member",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("tick", models.BigIntegerField()),
                ("revision", models.BigIntegerField()),
                ("computed_us", models.BigIntegerField(verbose_name="computed")),
                (
                    "personal",
                    models.BooleanField(
                        help_text="Whether more than the community's likes is in it."
                    ),
                ),
                ("entries", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="Taste",
            fields=[
                (
                    "member",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("tick", models.BigIntegerField()),
                ("terms", models.JSONField()),
                ("accounts", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="IgnoredTerm",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("term", models.CharField(max_length=260)),
                (
                    "member",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="ignored_terms",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("member", "term"), name="ignore_once")
                ],
            },
        ),
        migrations.CreateModel(
            name="LibraryShelf",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.SmallIntegerField()),
                ("entries", models.BinaryField()),
                (
                    "member",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("member", "number"), name="shelf_once")
                ],
            },
        ),
        migrations.CreateModel(
            name="Mute",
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
                            ("author", "Author"),
                            ("hashtag", "Hashtag"),
                            ("domain", "Domain"),
                            ("word", "Word"),
                        ],
                        max_length=7,
                    ),
                ),
                ("text", models.CharField(max_length=255)),
                (
                    "member",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="mutes",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("member", "kind", "text"), name="mute_once")
                ],
            },
        ),
        migrations.CreateModel(
            name="Seen",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "seen_us",
                    models.BigIntegerField(db_index=True, default=tweetrate.base.clock.now_us),
                ),
                (
                    "reason",
                    models.SmallIntegerField(
                        choices=[(0, "community"), (1, "neighbors"), (2, "followed"), (3, "taste")],
                        null=True,
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="seen",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "tweet",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="ratings.tweet",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["member", "seen_us"], name="seen_latest")],
                "constraints": [
                    models.UniqueConstraint(fields=("member", "tweet"), name="seen_once")
                ],
            },
        ),
    ]
