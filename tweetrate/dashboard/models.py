"""Tallies, so that the dashboard reads none of the big tables. Each has a bounded size."""

from django.db import models


class Tally(models.Model):
    """The one row that says how far the tallies have come, with the figures that have no past."""

    # Rises at each write, so that of two overlapping runs only one counts.
    turn = models.BigIntegerField(default=0)
    tallied_us = models.BigIntegerField(default=0)
    # What `tallies.pulse` gave; empty while there is more to read.
    pulse = models.TextField(default="")
    # Ratings are counted up to this tick, and sightings up to this time.
    tick = models.BigIntegerField(default=0)
    seen_us = models.BigIntegerField(default=0)
    members = models.IntegerField(default=0)
    # [version, members], the commonest first.
    versions = models.JSONField(default=list)
    # [reason, shown, liked] of the sightings after `seen_us`, which may yet get a vote.
    unsettled = models.JSONField(default=list)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"tally at tick {self.tick}"


class Day(models.Model):
    """A day in UTC, numbered from 1970."""

    number = models.IntegerField(primary_key=True)
    votes = models.BigIntegerField(default=0)
    # Bit n says that member n voted or read.
    active = models.BinaryField(default=b"")
    # Of the members active in the week before: those with a stored list, and with a personal one.
    lists = models.IntegerField(default=0)
    personal_lists = models.IntegerField(default=0)
    # [reason, shown, liked]
    sources = models.JSONField(default=list)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"day {self.number}"

    @property
    def active_bits(self) -> int:
        return int.from_bytes(self.active, "little")


class HalfHour(models.Model):
    """The engine's worst figures among the samples of half an hour, numbered from 1970."""

    number = models.IntegerField(primary_key=True)
    lag_seconds = models.FloatField(default=0)
    compare_seconds = models.FloatField(default=0)
    recommend_seconds = models.FloatField(default=0)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"half hour {self.number}"
