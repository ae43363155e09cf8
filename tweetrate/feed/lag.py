"""How far the engine is behind the votes."""

from django.conf import settings
from django.db.models import Q

from tweetrate.base.clock import SECOND, now_us
from tweetrate.feed.models import Progress
from tweetrate.ratings.models import Rating

# Enough for an estimate, and quick even after an import of millions.
_ROWS_SAMPLED = 10_000


def engine_lag_seconds() -> float:
    """The age of the oldest vote that some engine worker has not yet worked into its lists."""
    ticks = dict(Progress.objects.values_list("share", "tick"))
    done = min(ticks.get(share, 0) for share in range(settings.ENGINE_WORKERS))
    now = oldest = now_us()
    for waiting in (Q(tick=None), Q(tick__gt=done)):
        stored = Rating.objects.filter(waiting).order_by("tick").values_list("stored_us", flat=True)
        oldest = min([oldest, *stored[:_ROWS_SAMPLED]])
    return (now - oldest) / SECOND
