from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from tweetrate.celery import every
from tweetrate.ownership.deletion import departure_finish
from tweetrate.ownership.imports.storing import imports_advance
from tweetrate.ownership.models import Departure, Import

_READING_TIME = timedelta(hours=1)
_IMPORTS_KEPT = timedelta(days=30)


@every(seconds=4)
def run_imports() -> None:
    imports_advance(seconds=4)


@every(seconds=60)
def finish_interrupted() -> None:
    """Clear up after web processes that were killed, and forget old imports."""
    now = timezone.now()
    left = Departure.objects.filter(began_at__lt=now - timedelta(minutes=1))
    for member_id in list(left.values_list("pk", flat=True)):
        departure_finish(member_id)
    unread = Q(state=Import.State.READING, created_at__lt=now - _READING_TIME)
    for job in Import.objects.filter(unread | Q(created_at__lt=now - _IMPORTS_KEPT)):
        job.delete()
