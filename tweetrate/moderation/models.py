from django.db import models
from django.utils import timezone

from tweetrate.accounts.models import Member
from tweetrate.ratings.models import Tweet

MAX_NOTE = 500


class Report(models.Model):
    """A member's complaint about a tweet. Who sent it is as secret as a vote."""

    class Reason(models.TextChoices):
        SPAM = "spam", "Spam or a scam"
        ABUSE = "abuse", "Abusive or illegal"
        FORGED = "forged", "Not what the tweet really says"
        PRIVATE = "private", "Deleted, protected or private"
        OTHER = "other", "Something else"

    class Outcome(models.TextChoices):
        OPEN = "open", "Open"
        TWEET_REMOVED = "tweet", "Tweet removed"
        AUTHOR_REMOVED = "author", "Author removed"
        DISMISSED = "dismissed", "Dismissed"

    tweet = models.ForeignKey(Tweet, models.CASCADE, related_name="reports")
    sender = models.ForeignKey(Member, models.CASCADE, related_name="reports", db_index=False)
    reason = models.CharField(max_length=8, choices=Reason)
    note = models.CharField(max_length=MAX_NOTE, blank=True)
    created_at = models.DateTimeField("sent", default=timezone.now)
    outcome = models.CharField(max_length=9, choices=Outcome, default=Outcome.OPEN, db_index=True)
    closed_at = models.DateTimeField("closed", null=True, blank=True, db_index=True)
    closed_by = models.ForeignKey(Member, models.SET_NULL, null=True, blank=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["sender", "tweet"], name="report_once")]
        default_permissions = ["view"]
        permissions = [
            ("moderate_tweets", "Can close reports, and remove, restore and settle tweets"),
            ("moderate_members", "Can deactivate and suspend members, and undo both"),
            ("see_private", "Can see members' votes, follows and feeds, and who sent a report"),
        ]

    def __str__(self) -> str:
        return f"report {self.pk}"


class LogEntry(models.Model):
    """One thing that staff did or looked at. It names members by key alone, so deletion is full."""

    class Action(models.TextChoices):
        LOOK = "look", "Looked at private data"
        REMOVE = "remove", "Removed"
        RESTORE = "restore", "Restored"
        SETTLE = "settle", "Settled"
        DISMISS = "dismiss", "Dismissed"
        DEACTIVATE = "deactivate", "Deactivated"
        REACTIVATE = "reactivate", "Reactivated"
        SUSPEND = "suspend", "Suspended"
        UNSUSPEND = "unsuspend", "Lifted a suspension"
        LINK = "link", "Made a link"
        EDIT = "edit", "Edited"
        DELETE = "delete", "Deleted"

    at = models.DateTimeField("time", default=timezone.now, db_index=True)
    actor = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="+")
    action = models.CharField(max_length=10, choices=Action)
    subject = models.TextField()
    member = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="+")

    class Meta:
        default_permissions = ["view"]
        verbose_name_plural = "log"

    def __str__(self) -> str:
        return f"log entry {self.pk}"


class Recount(models.Model):
    """A member was suspended or restored, and their tweets from `next_tweet` on don't show it."""

    member = models.OneToOneField(Member, models.CASCADE, primary_key=True, related_name="+")
    next_tweet = models.BigIntegerField(default=0)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"recount for member {self.pk}"
