from datetime import datetime
from typing import Any

from django.db import models

from tweetrate.accounts.models import Account, Member
from tweetrate.base.clock import DAY, from_us, now_us

_SNOWFLAKE_EPOCH_MS = 1_288_834_974_657
_FIRST_SNOWFLAKE = 29_700_859_247
FIRST_SNOWFLAKE_US = _SNOWFLAKE_EPOCH_MS * 1000
# Fewer would say too much about who voted.
FEWEST_LIKES_SHOWN = 3
# Feeds and top lists show a tweet for this long after its latest like.
FRESH_US = 14 * DAY


def posted_us_of(tweet_id: int) -> int | None:
    """The time that X wrote into the id. Ids from before November 2010 hold none."""
    posted_us = ((tweet_id >> 22) + _SNOWFLAKE_EPOCH_MS) * 1000
    return posted_us if tweet_id > _FIRST_SNOWFLAKE and posted_us < now_us() + DAY else None


def tweet_url(tweet_id: int, handle: str = "") -> str:
    return f"https://x.com/{handle or 'i'}/status/{tweet_id}"


def likes_shown(likes: int) -> int | None:
    return likes if likes >= FEWEST_LIKES_SHOWN else None


class Visibility(models.TextChoices):
    PUBLIC = "public"
    PROTECTED = "protected"
    UNKNOWN = "unknown"


_EMPTY: dict[str, Any] = {"blank": True, "default": "", "db_default": ""}
_UNINDEXED: dict[str, Any] = {"blank": True, "related_name": "+", "db_index": False}


def _account_indexes(table: str) -> list[models.Index]:
    """Without these, deleting one account would read the whole table. Bare rows cost nothing."""
    return [
        models.Index(
            fields=[field], condition=models.Q((f"{field}__isnull", False)), name=f"{table}_{field}"
        )
        for field in ("author", "retweeter")
    ]


class Version(models.Model):
    """One account of what a tweet says. Hashtags, links and pictures are separated by spaces."""

    visibility = models.CharField(
        max_length=9, choices=Visibility, default="unknown", db_default="unknown"
    )
    text = models.TextField(**_EMPTY)
    author_handle = models.TextField(**_EMPTY)
    author_name = models.TextField(**_EMPTY)
    hashtags = models.TextField(**_EMPTY)
    links = models.TextField(**_EMPTY)
    pictures = models.TextField(**_EMPTY)
    quoted_id = models.BigIntegerField(null=True, blank=True)
    author = models.ForeignKey(Account, models.SET_NULL, null=True, **_UNINDEXED)
    retweeter = models.ForeignKey(Account, models.SET_NULL, null=True, **_UNINDEXED)
    retweet_count = models.BigIntegerField(null=True, blank=True)
    # A digest of all that a reader sees; 0 for a bare link.
    version = models.BigIntegerField(default=0, db_default=0, editable=False)

    class Meta:
        abstract = True


class Tweet(Version):
    """The version that others may see. Unless it is public, that is only the link.

    `author` is kept either way, so that mutes and removals reach bare links too.
    """

    class Verdict(models.TextChoices):
        NONE = "", "not checked"
        PUBLIC = "public", "public"
        HIDDEN = "hidden", "deleted or protected"

    id = models.BigIntegerField("X id", primary_key=True)
    posted_us = models.BigIntegerField("posted", null=True, blank=True)
    # These two count the shared likes of members who are not suspended.
    likes = models.IntegerField(default=0, db_default=0)
    last_liked_us = models.BigIntegerField("last liked", default=0, db_default=0)
    imported = models.BooleanField(default=False, db_default=False, help_text="X is never asked.")
    verdict = models.CharField(max_length=6, choices=Verdict, help_text="By X or staff.", **_EMPTY)
    verdict_us = models.BigIntegerField(default=0, db_default=0)
    verdict_by_staff = models.BooleanField(default=False, db_default=False)
    removed_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        indexes = [
            *_account_indexes("tweet"),
            models.Index(
                fields=["id"], condition=models.Q(removed_at__isnull=False), name="tweet_removed"
            ),
            models.Index(
                fields=["id"], condition=models.Q(visibility="protected"), name="tweet_protected"
            ),
        ]

    def __str__(self) -> str:
        return str(self.id)

    @property
    def posted_at(self) -> datetime | None:
        return None if self.posted_us is None else from_us(self.posted_us)


class Claim(Version):
    """What one member's browser or archive said about a tweet."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="claims", db_index=False)
    tweet = models.ForeignKey(Tweet, models.CASCADE, related_name="claims")
    sent_us = models.BigIntegerField("sent", default=now_us)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "tweet"], name="claim_once")]
        indexes = _account_indexes("claim")

    def __str__(self) -> str:
        return f"claim about {self.tweet_id}"


class Embed(Version):
    """What X's oEmbed last said clearly about a tweet, and when to ask it again.

    Its visibility is unknown until then, and protected for a deleted tweet too.
    """

    tweet = models.OneToOneField(Tweet, models.CASCADE, primary_key=True)
    due_us = models.BigIntegerField(null=True, db_index=True)
    asked_us = models.BigIntegerField(default=0, db_default=0, db_index=True)
    unclear = models.IntegerField(default=0, db_default=0, help_text="Such answers in a row.")

    class Meta:
        indexes = _account_indexes("embed")

    def __str__(self) -> str:
        return f"X's answer about {self.tweet_id}"


class Checker(models.Model):
    """The one row that says how far the oEmbed check has read, and whether it is backing off."""

    tick = models.BigIntegerField(default=0)
    failures = models.IntegerField(default=0)
    paused_until_us = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return f"checked up to tick {self.tick}"


class Rating(models.Model):
    class Value(models.IntegerChoices):
        LIKE = 1
        DISLIKE = -1
        WITHDRAWN = 0

    class Reach(models.IntegerChoices):
        SHARED = 0, "counts for everybody"
        ARCHIVE = 1, "from an archive: shapes taste alone"
        PROTECTED = 2, "on a protected tweet: recommends nothing"

    member = models.ForeignKey(Member, models.CASCADE, related_name="ratings", db_index=False)
    tweet = models.ForeignKey(Tweet, models.CASCADE, related_name="ratings", db_index=False)
    value = models.SmallIntegerField(choices=Value)
    reach = models.SmallIntegerField(choices=Reach, default=0, db_default=0)
    voted_us = models.BigIntegerField("voted")
    # When the row was last written. It rises strictly within a member, so devices sync by it.
    stored_us = models.BigIntegerField("stored", default=now_us)
    tick = models.BigIntegerField(null=True, blank=True, db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "tweet"], name="vote_once")]
        indexes = [
            models.Index(fields=["member", "stored_us"], name="rating_sync"),
            models.Index(fields=["member", "voted_us"], name="rating_library"),
            models.Index(fields=["tweet"], name="rating_tweet"),
        ]

    def __str__(self) -> str:
        return f"rating {self.pk}"

    @property
    def voted_at(self) -> datetime:
        return from_us(self.voted_us)
