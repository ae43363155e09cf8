from django.db import models
from django.utils import timezone

from tweetrate.accounts.models import Member


class Import(models.Model):
    """One upload, and how far it has come. It counts votes; what else it did is in `notes`."""

    class State(models.TextChoices):
        READING = "reading"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    member = models.ForeignKey(Member, models.CASCADE, related_name="imports")
    state = models.CharField(max_length=7, choices=State, default=State.READING)
    created_at = models.DateTimeField(default=timezone.now)
    votes = models.IntegerField(default=0)
    votes_done = models.IntegerField(default=0)
    votes_added = models.IntegerField(default=0)
    follows = models.IntegerField(default=0)
    notes = models.TextField(blank=True, help_text="Sentences for the member, one a line.")

    def __str__(self) -> str:
        return f"import {self.pk}"


class ImportPart(models.Model):
    """Checked records that wait to be stored. The transaction that stores them deletes this row."""

    job = models.ForeignKey(Import, models.CASCADE, related_name="parts")
    kind = models.CharField(max_length=16)
    # Its place in the import. Going by it lets a small import overtake a large one.
    number = models.IntegerField()
    due_us = models.BigIntegerField(default=0)
    records = models.BinaryField()

    class Meta:
        indexes = [models.Index(fields=["number"], name="part_order")]

    def __str__(self) -> str:
        return f"part {self.number} of import {self.job_id}"


class Departure(models.Model):
    """A deletion that has begun. If its process is killed, a task finishes it."""

    member = models.OneToOneField(Member, models.CASCADE, primary_key=True, related_name="+")
    began_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"deletion of member {self.pk}"
