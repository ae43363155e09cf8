from datetime import timedelta

from django.utils import timezone

from tweetrate.celery import every
from tweetrate.moderation.models import LogEntry, Recount, Report
from tweetrate.moderation.recounts import recount_advance

LOG_KEPT = timedelta(days=365)
CLOSED_REPORTS_KEPT = timedelta(days=90)


@every(seconds=10)
def finish_recounts() -> None:
    for member_id in list(Recount.objects.values_list("pk", flat=True)[:5]):
        recount_advance(member_id, seconds=1)


@every(seconds=3600)
def prune() -> None:
    now = timezone.now()
    for old in (
        LogEntry.objects.filter(at__lt=now - LOG_KEPT),
        Report.objects.filter(closed_at__lt=now - CLOSED_REPORTS_KEPT),
    ):
        if old.exists():  # Even a delete of nothing takes SQLite's write lock.
            old.delete()
