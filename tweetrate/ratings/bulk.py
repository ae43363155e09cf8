"""Loading many votes at once, in transactions short enough for others to keep voting."""

import numpy as np
from numpy.typing import NDArray

from tweetrate.accounts.models import Activity
from tweetrate.base import sql
from tweetrate.base.clock import SECOND, now_us
from tweetrate.base.ticks import next_tick
from tweetrate.ratings.models import Rating

Ints = NDArray[np.int64]

# A later row replaces a vote only if it says something else, so a second import changes nothing.
_LATER_AND_DIFFERENT = (
    f"{sql.overwrite('value, voted_us, stored_us, tick')} "
    "WHERE excluded.voted_us >= old.voted_us AND excluded.value != old.value"
)


def ratings_load(
    members: Ints,
    tweets: Ints,
    values: Ints,
    seconds: Ints,
    *,
    reach: Rating.Reach = Rating.Reach.SHARED,
    rows_a_turn: int = 100_000,
) -> int:
    """Store votes on tweets that exist, and return how many rows that wrote.

    Archive likes replace nothing. The caller recounts the tweets' likes.
    """
    order = np.lexsort((seconds, tweets, members))
    members, tweets = members[order], tweets[order]
    latest = np.ones(len(order), bool)
    latest[:-1] = (members[1:] != members[:-1]) | (tweets[1:] != tweets[:-1])
    voted_us = np.clip(seconds[order], 0, now_us() // SECOND) * SECOND
    table = np.stack([members, tweets, values[order], voted_us], axis=1)[latest]
    action = "DO NOTHING" if reach == Rating.Reach.ARCHIVE else _LATER_AND_DIFFERENT
    written = 0
    for start in range(0, len(table), rows_a_turn):
        batch = table[start : start + rows_a_turn]
        with next_tick() as tick:
            stored_us = turns_take(batch[:, 0], batch[:, 3])
            fixed = np.broadcast_to([reach.value, tick], (len(batch), 2))
            written += sql.insert(
                Rating,
                "member_id, tweet_id, value, voted_us, stored_us, reach, tick",
                np.column_stack([batch, stored_us, fixed]).tolist(),
                f"(member_id, tweet_id) {action}",
            )
    return written


def turns_take(members: Ints, voted_us: Ints) -> Ints:
    """Lock the members (sorted), and reserve a `stored_us` for each of their rows."""
    ids, starts = np.unique(members, return_index=True)
    active_us = np.maximum.reduceat(voted_us, starts).tolist()
    sql.insert(
        Activity,
        "member_id, active_us",
        list(zip(ids.tolist(), active_us, strict=True)),
        """(member_id) DO UPDATE SET revision = old.revision + 1, active_us = CASE
               WHEN old.active_us > excluded.active_us THEN old.active_us
               ELSE excluded.active_us END""",
    )
    first_us = now_us()
    for batch in sql.batches(ids.tolist()):
        held = Activity.objects.filter(pk__in=batch).values_list("last_stored_us", flat=True)
        first_us = max(first_us, max(held) + 1)
    for batch in sql.batches(ids.tolist()):
        Activity.objects.filter(pk__in=batch).update(last_stored_us=first_us + len(members))
    return first_us + np.arange(len(members))
