"""Bringing tweets in line with a suspension, in steps short enough for others to keep voting."""

import time

from django.db import transaction

from tweetrate.moderation.models import Recount
from tweetrate.ratings.claims import tweets_settle
from tweetrate.ratings.likes import likes_recount, tweets_lock
from tweetrate.ratings.models import Claim, Rating

TWEETS_A_STEP = 200


def recount_advance(member_id: int, seconds: float) -> None:
    """Work for about this long. The Recount row goes once nothing is left."""
    deadline = time.monotonic() + seconds
    while _step(member_id) and time.monotonic() < deadline:
        pass


@transaction.atomic
def _step(member_id: int) -> bool:
    """Returns whether more is left."""
    recount = Recount.objects.select_for_update().filter(pk=member_id).first()
    if recount is None:
        return False
    ahead = {"member": member_id, "tweet__gte": recount.next_tweet}
    likes = Rating.objects.filter(value=1, reach=Rating.Reach.SHARED, **ahead)
    liked, claimed = (
        set(rows.order_by("tweet_id").values_list("tweet", flat=True)[: TWEETS_A_STEP + 1])
        for rows in (likes, Claim.objects.filter(**ahead))
    )
    waiting = sorted(liked | claimed)
    batch, later = waiting[:TWEETS_A_STEP], waiting[TWEETS_A_STEP:]
    tweets_lock(batch)  # All at once and in order, as a vote locks them.
    likes_recount(liked.intersection(batch))
    tweets_settle(claimed.intersection(batch))
    if later:
        Recount.objects.filter(pk=member_id).update(next_tweet=later[0])
    else:
        recount.delete()
    return bool(later)
