import uuid

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils import timezone


class Account(models.Model):
    """An account on X: an author, somebody followed, or a member's own.

    A page may give only the handle and an archive only the id, so either can be missing.
    """

    x_id = models.BigIntegerField("X id", null=True, blank=True, unique=True)
    handle = models.CharField(max_length=20, blank=True, db_index=True, help_text="Lower case.")
    removed_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        verbose_name = "X account"
        indexes = [
            models.Index(
                fields=["id"], condition=models.Q(removed_at__isnull=False), name="account_removed"
            )
        ]

    def __str__(self) -> str:
        return f"@{self.handle}" if self.handle else f"account {self.x_id}"

    @property
    def url(self) -> str:
        return f"https://x.com/{self.handle or f'i/user/{self.x_id}'}"


class Member(AbstractUser):
    """Somebody who votes here. Several may claim one X account, but only one can prove it."""

    first_name = last_name = None  # type: ignore[assignment]
    uuid = models.UUIDField(default=uuid.uuid4, unique=True, editable=False)
    x_account = models.ForeignKey(
        Account, models.SET_NULL, null=True, blank=True, verbose_name="X account"
    )
    x_proved = models.BooleanField("X account proved", default=False)
    tweets_published = models.PositiveIntegerField(null=True, blank=True)
    extension_version = models.CharField(max_length=24, blank=True)
    imported = models.BooleanField(default=False, help_text="From a data set or the demo.")
    suspended_at = models.DateTimeField(null=True, blank=True)
    sessions_ended = models.IntegerField(default=0, db_default=0, editable=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["x_account"], condition=models.Q(x_proved=True), name="one_proved_owner"
            )
        ]

    def get_session_auth_hash(self) -> str:
        return f"{super().get_session_auth_hash()}-{self.sessions_ended}"

    def get_full_name(self) -> str:
        return self.username

    def get_short_name(self) -> str:
        return self.username

    @property
    def uses_extension(self) -> bool:
        return bool(self.extension_version)

    @property
    def tweets_rated(self) -> int:
        return self.ratings.exclude(value=0).count()


class Activity(models.Model):
    """A member's fast-changing counters, apart from Member so that no form saves stale ones.

    Its row lock puts one member's votes in order.
    """

    member = models.OneToOneField(Member, models.CASCADE, primary_key=True)
    # The last vote or read, and the last read alone.
    active_us = models.BigIntegerField(db_default=0, db_index=True)
    read_us = models.BigIntegerField(db_default=0)
    # Rises whenever the member's stored list is due to be made anew.
    revision = models.BigIntegerField(db_default=0)
    last_stored_us = models.BigIntegerField(db_default=0)
    minute_began_us = models.BigIntegerField(db_default=0)
    minute_votes = models.IntegerField(db_default=0)

    def __str__(self) -> str:
        return f"activity of member {self.member_id}"


class Following(models.Model):
    member = models.ForeignKey(Member, models.CASCADE, related_name="follows", db_index=False)
    followed = models.ForeignKey(Account, models.CASCADE, related_name="followers")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "followed"], name="follow_once")]

    def __str__(self) -> str:
        return f"{self.member} follows {self.followed}"


class Token(models.Model):
    """One device's key to the API. Only its SHA-256 digest is kept."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="tokens")
    digest = models.CharField(max_length=64, unique=True, editable=False)
    name = models.CharField(max_length=80)
    version = models.CharField("extension version", max_length=24, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    used_us = models.BigIntegerField(default=0, editable=False, help_text="To within an hour.")

    def __str__(self) -> str:
        return self.name


class Link(models.Model):
    """A secret address that works once. Only the secret's digest is kept."""

    class Purpose(models.TextChoices):
        SETUP = "setup", "create the first staff account"
        INVITE = "invite", "join"
        RESET = "reset", "set a new password"
        SIGN_IN = "sign-in", "sign in"

    purpose = models.CharField(max_length=8, choices=Purpose)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    member = models.ForeignKey(Member, models.CASCADE, null=True, blank=True, related_name="links")
    created_by = models.ForeignKey(
        Member, models.CASCADE, null=True, blank=True, related_name="links_made"
    )
    note = models.CharField(max_length=80, blank=True, help_text="Whom an invitation is for.")
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"link to {self.get_purpose_display()}"


class FailedSignIn(models.Model):
    """One wrong password. The key is a keyed digest of the name and the client's address."""

    key = models.CharField(max_length=64, db_index=True)
    tried_us = models.BigIntegerField()

    def __str__(self) -> str:
        return f"failed sign-in {self.pk}"
