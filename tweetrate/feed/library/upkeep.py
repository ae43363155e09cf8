"""Which libraries need their index built."""

from tweetrate.base import sql
from tweetrate.base.clock import DAY, MINUTE, SECOND, now_us
from tweetrate.base.models import Change
from tweetrate.base.ticks import clock_read
from tweetrate.feed.library.index import index_build

# A search reads up to about this many votes without an index, so most members never have one.
MOST_UNINDEXED = 250
_BUILDS_A_SWEEP = 50
_AROUND_US = 10 * MINUTE
# An import is indexed once, when its votes stop arriving.
QUIET_US = 3 * SECOND


class Librarian:
    """Each index knows its own tick, so a new librarian only repeats some reading."""

    def __init__(self) -> None:
        self._tick = 0

    def sweep(self) -> None:
        tick = clock_read().tick
        for member in _outgrown() | (_reworded(self._tick) if tick != self._tick else set()):
            index_build(member)
        self._tick = tick


def _outgrown() -> set[int]:
    """Members who are around, with many new votes or an index over a day old."""
    now = now_us()
    found = sql.rows(
        f"""SELECT a.member_id FROM accounts_activity a
            LEFT JOIN feed_libraryindex i ON i.member_id = a.member_id
            WHERE a.active_us > %s AND a.last_stored_us < %s AND (i.built_us < %s OR (
                SELECT 1 FROM ratings_rating r
                WHERE r.member_id = a.member_id AND r.stored_us > COALESCE(i.stored_us, 0)
                ORDER BY r.stored_us LIMIT 1 OFFSET {MOST_UNINDEXED}) = 1)
            ORDER BY a.active_us DESC LIMIT {_BUILDS_A_SWEEP}""",
        [now - _AROUND_US, now - QUIET_US, now - DAY],
    )
    return {member for (member,) in found}


def _reworded(after_tick: int) -> set[int]:
    """Members whose index holds a tweet that has changed, and who have no copy of their own."""
    found = sql.rows(
        """SELECT DISTINCT i.member_id FROM base_change c
           JOIN ratings_rating r ON r.tweet_id = c.subject
           JOIN feed_libraryindex i ON i.member_id = r.member_id
           LEFT JOIN ratings_claim own ON own.member_id = r.member_id AND own.tweet_id = r.tweet_id
           WHERE c.kind = %s AND c.tick > %s AND c.tick > i.tick
             AND r.stored_us <= i.stored_us AND COALESCE(own.text, '') = ''""",
        [Change.Kind.TWEET.value, after_tick],
    )
    return {member for (member,) in found}
