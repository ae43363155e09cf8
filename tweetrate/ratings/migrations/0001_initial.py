import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import tweetrate.base.clock


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Checker",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("tick", models.BigIntegerField(default=0)),
                ("failures", models.IntegerField(default=0)),
                ("paused_until_us", models.BigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Tweet",
            fields=[
                (
                    "visibility",
                    models.CharField(
                        choices=[
                            ("public", "Public"),
                            ("protected", "Protected"),
                            ("unknown", "Unknown"),
                        ],
                        db_default="unknown",
                        default="unknown",
                        max_length=9,
                    ),
                ),
                ("text", models.TextField(blank=True, db_default="", default="")),
                ("author_handle", models.TextField(blank=True, db_default="", default="")),
                ("author_name", models.TextField(blank=True, db_default="", default="")),
                ("hashtags", models.TextField(blank=True, db_default="", default="")),
                ("links", models.TextField(blank=True, db_default="", default="")),
                ("pictures", models.TextField(blank=True, db_default="", default="")),
                ("quoted_id", models.BigIntegerField(blank=True, null=True)),
                ("retweet_count", models.BigIntegerField(blank=True, null=True)),
                ("version", models.BigIntegerField(db_default=0, default=0, editable=False)),
                (
                    "id",
                    models.BigIntegerField(primary_key=True, serialize=False, verbose_name="X id"),
                ),
                ("posted_us", models.BigIntegerField(blank=True, null=True, verbose_name="posted")),
                ("likes", models.IntegerField(db_default=0, default=0)),
                (
                    "last_liked_us",
                    models.BigIntegerField(db_default=0, default=0, verbose_name="last liked"),
                ),
                (
                    "imported",
                    models.BooleanField(
                        db_default=False, default=False, help_text="X is never asked."
                    ),
                ),
                (
                    "verdict",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("", "not checked"),
                            ("public", "public"),
                            ("hidden", "deleted or protected"),
                        ],
                        db_default="",
                        default="",
                        help_text="By X or staff.",
                        max_length=6,
                    ),
                ),
                ("verdict_us", models.BigIntegerField(db_default=0, default=0)),
                ("verdict_by_staff", models.BooleanField(db_default=False, default=False)),
                ("removed_at", models.DateTimeField(blank=True, null=True)),
                (
                    "author",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="accounts.account",
                    ),
                ),
                (
                    "retweeter",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="accounts.account",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Claim",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "visibility",
                    models.CharField(
                        choices=[
                            ("public", "Public"),
                            ("protected", "Protected"),
                            ("unknown", "Unknown"),
                        ],
                        db_default="unknown",
                        default="unknown",
                        max_length=9,
                    ),
                ),
                ("text", models.TextField(blank=True, db_default="", default="")),
                ("author_handle", models.TextField(blank=True, db_default="", default="")),
                ("author_name", models.TextField(blank=True, db_default="", default="")),
                ("hashtags", models.TextField(blank=True, db_default="", default="")),
                ("links", models.TextField(blank=True, db_default="", default="")),
                ("pictures", models.TextField(blank=True, db_default="", default="")),
                ("quoted_id", models.BigIntegerField(blank=True, null=True)),
                ("retweet_count", models.BigIntegerField(blank=True, null=True)),
                ("version", models.BigIntegerField(db_default=0, default=0, editable=False)),
                (
                    "sent_us",
                    models.BigIntegerField(
                        default=tweetrate.base.clock.now_us, verbose_name="sent"
                    ),
                ),
                (
                    "author",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="accounts.account",
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="claims",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "retweeter",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="accounts.account",
                    ),
                ),
                (
                    "tweet",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="claims",
                        to="ratings.tweet",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Rating",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "value",
                    models.SmallIntegerField(
                        choices=[(1, "Like"), (-1, "Dislike"), (0, "Withdrawn")]
                    ),
                ),
                (
                    "reach",
                    models.SmallIntegerField(
                        choices=[
                            (0, "counts for everybody"),
                            (1, "from an archive: shapes taste alone"),
                            (2, "on a protected tweet: recommends nothing"),
                        ],
                        db_default=0,
                        default=0,
                    ),
                ),
                ("voted_us", models.BigIntegerField(verbose_name="voted")),
                (
                    "stored_us",
                    models.BigIntegerField(
                        default=tweetrate.base.clock.now_us, verbose_name="stored"
                    ),
                ),
                ("tick", models.BigIntegerField(blank=True, db_index=True, null=True)),
                (
                    "member",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="ratings",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "tweet",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="ratings",
                        to="ratings.tweet",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Embed",
            fields=[
                (
                    "visibility",
                    models.CharField(
                        choices=[
                            ("public", "Public"),
                            ("protected", "Protected"),
                            ("unknown", "Unknown"),
                        ],
                        db_default="unknown",
                        default="unknown",
                        max_length=9,
                    ),
                ),
                ("text", models.TextField(blank=True, db_default="", default="")),
                ("author_handle", models.TextField(blank=True, db_default="", default="")),
                ("author_name", models.TextField(blank=True, db_default="", default="")),
                ("hashtags", models.TextField(blank=True, db_default="", default="")),
                ("links", models.TextField(blank=True, db_default="", default="")),
                ("pictures", models.TextField(blank=True, db_default="", default="")),
                ("quoted_id", models.BigIntegerField(blank=True, null=True)),
                ("retweet_count", models.BigIntegerField(blank=True, null=True)),
                ("version", models.BigIntegerField(db_default=0, default=0, editable=False)),
                (
                    "tweet",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="ratings.tweet",
                    ),
                ),
                ("due_us", models.BigIntegerField(db_index=True, null=True)),
                ("asked_us", models.BigIntegerField(db_default=0, db_index=True, default=0)),
                (
                    "unclear",
                    models.IntegerField(
                        db_default=0, default=0, help_text="Such answers in a row."
                    ),
                ),
                (
                    "author",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="accounts.account",
                    ),
                ),
                (
                    "retweeter",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="accounts.account",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="tweet",
            index=models.Index(
                condition=models.Q(("author__isnull", False)),
                fields=["author"],
                name="tweet_author",
            ),
        ),
        migrations.AddIndex(
            model_name="tweet",
            index=models.Index(
                condition=models.Q(("retweeter__isnull", False)),
                fields=["retweeter"],
                name="tweet_retweeter",
            ),
        ),
        migrations.AddIndex(
            model_name="tweet",
            index=models.Index(
                condition=models.Q(("removed_at__isnull", False)),
                fields=["id"],
                name="tweet_removed",
            ),
        ),
        migrations.AddIndex(
            model_name="tweet",
            index=models.Index(
                condition=models.Q(("visibility", "protected")),
                fields=["id"],
                name="tweet_protected",
            ),
        ),
        migrations.AddIndex(
            model_name="claim",
            index=models.Index(
                condition=models.Q(("author__isnull", False)),
                fields=["author"],
                name="claim_author",
            ),
        ),
        migrations.AddIndex(
            model_name="claim",
            index=models.Index(
                condition=models.Q(("retweeter__isnull", False)),
                fields=["retweeter"],
                name="claim_retweeter",
            ),
        ),
        migrations.AddConstraint(
            model_name="claim",
            constraint=models.UniqueConstraint(fields=("member", "tweet"), name="claim_once"),
        ),
        migrations.AddIndex(
            model_name="rating",
            index=models.Index(fields=["member", "stored_us"], name="rating_sync"),
        ),
        migrations.AddIndex(
            model_name="rating",
            index=models.Index(fields=["member", "voted_us"], name="rating_library"),
        ),
        migrations.AddIndex(
            model_name="rating",
            index=models.Index(fields=["tweet"], name="rating_tweet"),
        ),
        migrations.AddConstraint(
            model_name="rating",
            constraint=models.UniqueConstraint(fields=("member", "tweet"), name="vote_once"),
        ),
        migrations.AddIndex(
            model_name="embed",
            index=models.Index(
                condition=models.Q(("author__isnull", False)),
                fields=["author"],
                name="embed_author",
            ),
        ),
        migrations.AddIndex(
            model_name="embed",
            index=models.Index(
                condition=models.Q(("retweeter__isnull", False)),
                fields=["retweeter"],
                name="embed_retweeter",
            ),
        ),
    ]
