import uuid

from django.db import models

from tweetrate.base.clock import now_us


class Clock(models.Model):
    """The one row that hands out ticks. Whoever stamps rows holds its lock until they commit."""

    tick = models.BigIntegerField(default=0)
    # Changes when the tables are replaced under the workers, which then load everything anew.
    epoch = models.UUIDField(default=uuid.uuid4)

    def __str__(self) -> str:
        return f"tick {self.tick}"


class Change(models.Model):
    """Tells the workers to read something again. Votes need none: a rating has its own tick."""

    class Kind(models.TextChoices):
        MEMBER = "member", "a member was suspended, restored or deleted"
        PROFILE = "profile", "a member's follows, X account or removed taste terms"
        TWEET = "tweet", "a tweet's text or author"
        MODEL = "model", "the ranking model"
        EXPIRY = "expiry", "votes faded away"

    kind = models.CharField(max_length=8, choices=Kind)
    subject = models.BigIntegerField(default=0)
    tick = models.BigIntegerField(null=True, db_index=True)
    stored_us = models.BigIntegerField(default=now_us)

    def __str__(self) -> str:
        return f"{self.kind} {self.subject}"
