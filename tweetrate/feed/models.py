"""Derived tables, which `tweetrate rebuild` remakes, and what members tell their feed."""

from django.db import models
from django.utils import timezone

from recommender import Reason
from tweetrate.accounts.models import Member
from tweetrate.base.clock import now_us
from tweetrate.ratings.models import Tweet


class Neighborhood(models.Model):
    """A member's neighbours, best first, packed as `packing.NEIGHBOR`."""

    member = models.OneToOneField(Member, models.CASCADE, primary_key=True)
    tick = models.BigIntegerField()
    entries = models.BinaryField()

    def __str__(self) -> str:
        return f"neighbours of {self.member}"


class Score(models.Model):
    """A member's list, best first, packed by `packing.ranking_pack`."""

    member = models.OneToOneField(Member, models.CASCADE, primary_key=True)
    tick = models.BigIntegerField()
    # The member's `Activity.revision` that this list answers.
    revision = models.BigIntegerField()
    computed_us = models.BigIntegerField("computed")
    personal = models.BooleanField(help_text="Whether more than the community's likes is in it.")
    entries = models.BinaryField()

    def __str__(self) -> str:
        return f"list of {self.member}"


class Taste(models.Model):
    """What the engine has learned about one member, for their pages and their extension."""

    member = models.OneToOneField(Member, models.CASCADE, primary_key=True)
    tick = models.BigIntegerField()
    # [term, weight], strongest first. An author is `@handle`.
    terms = models.JSONField()
    # [Account key, score, follows, liked], best first.
    accounts = models.JSONField()

    def __str__(self) -> str:
        return f"taste of {self.member}"


class CommunityList(models.Model):
    """A list for everybody, packed like a Score. In a top list, the score is the like count."""

    class Name(models.TextChoices):
        NOW = "now", "for a member with no list of their own"
        DAY = "day", "top of the day"
        WEEK = "week", "top of the week"

    name = models.CharField(max_length=4, choices=Name, primary_key=True)
    tick = models.BigIntegerField()
    entries = models.BinaryField()

    def __str__(self) -> str:
        return self.get_name_display()


class RankingModel(models.Model):
    """One run of `learn`. Only the model in use keeps its data, which is JSON."""

    learned_at = models.DateTimeField(default=timezone.now)
    votes = models.BigIntegerField()
    adopted = models.BooleanField()
    score = models.FloatField(null=True)
    current_score = models.FloatField("score of the model before", null=True)
    formula_score = models.FloatField("score of the fixed formula", null=True)
    seconds = models.FloatField()
    tick = models.BigIntegerField()
    data = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"model of {self.learned_at:%Y-%m-%d %H:%M}"


class Progress(models.Model):
    """How far one engine worker has come. It is written only when there was work."""

    share = models.IntegerField(primary_key=True)
    tick = models.BigIntegerField()
    finished_us = models.BigIntegerField()
    compare_seconds = models.FloatField()
    recommend_seconds = models.FloatField()
    lists_written = models.IntegerField()

    def __str__(self) -> str:
        return f"engine worker {self.share}"


class Seen(models.Model):
    """A tweet that was on the member's screen. Their feed does not show it again."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="seen", db_index=False)
    tweet = models.ForeignKey(Tweet, models.CASCADE, related_name="+")
    seen_us = models.BigIntegerField(default=now_us, db_index=True)
    reason = models.SmallIntegerField(
        null=True, choices=[(reason.value, reason.name.lower()) for reason in Reason]
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "tweet"], name="seen_once")]
        indexes = [models.Index(fields=["member", "seen_us"], name="seen_latest")]

    def __str__(self) -> str:
        return f"sighting of {self.tweet_id}"


class TermKind(models.TextChoices):
    AUTHOR = "author"
    HASHTAG = "hashtag"
    DOMAIN = "domain"
    WORD = "word"


class Mute(models.Model):
    """`text` is bare and in lower case: a handle with no @, a tag with no #."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="mutes", db_index=False)
    kind = models.CharField(max_length=7, choices=TermKind)
    text = models.CharField(max_length=255)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "kind", "text"], name="mute_once")]

    def __str__(self) -> str:
        return f"{self.kind} {self.text}"


class IgnoredTerm(models.Model):
    """A term, written as in `Taste.terms`, that the member removed from their taste."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="ignored_terms", db_index=False)
    term = models.CharField(max_length=260)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "term"], name="ignore_once")]

    def __str__(self) -> str:
        return self.term


class AtomKey(models.Model):
    """The secret in a member's Atom address. Only its digest is kept."""

    member = models.OneToOneField(Member, models.CASCADE, primary_key=True)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Atom feed of {self.member}"


class LibraryIndex(models.Model):
    """A large library's votes up to `stored_us`, packed as `library.index.VOTE`."""

    member = models.OneToOneField(Member, models.CASCADE, primary_key=True)
    tick = models.BigIntegerField()
    stored_us = models.BigIntegerField()
    built_us = models.BigIntegerField()
    votes = models.BinaryField()

    def __str__(self) -> str:
        return f"library index of {self.member}"


class LibraryShelf(models.Model):
    """The indexed words of a few first letters, each with its places in `LibraryIndex.votes`."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="+", db_index=False)
    number = models.SmallIntegerField()
    entries = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "number"], name="shelf_once")]

    def __str__(self) -> str:
        return f"shelf {self.number}"
