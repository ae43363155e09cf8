"""One engine worker's job: keep its share of the members' rows fresh, by need."""

import logging
import time
from collections.abc import Sequence
from typing import NamedTuple

from django.db import connection, transaction

from tweetrate.accounts.activity import READING_US
from tweetrate.base import sql
from tweetrate.base.clock import DAY, HOUR, MINUTE, SECOND, now_us
from tweetrate.base.models import Change
from tweetrate.base.ticks import changes_record, clock_read, stamp_pending
from tweetrate.feed.models import Neighborhood, Progress, Score, Taste
from tweetrate.feed.replica import Replica
from tweetrate.feed.writing import community_list_write, lists_write, top_lists_write
from tweetrate.ratings.models import Rating

logger = logging.getLogger(__name__)

# Change rows are pruned after twice this, so a replica that slept longer may have missed some.
LONGEST_SLEEP_US = 12 * HOUR
_RECENT_US = 3 * DAY
_SPARE_SECONDS = 0.5
_SPARE_LISTS = 500
# So many urgent lists leave no spare time.
_BUSY_LISTS = 250
_LISTS_A_WRITE = 100
_TOPS_REFRESH_US = 10 * MINUTE
_OWED = "(s.tick IS NULL OR s.revision != a.revision)"


class Need(NamedTuple):
    member: int
    revision: int
    # Of the member's stored list; None where there is none.
    written_revision: int | None
    written_tick: int | None

    def is_open(self, tick: int) -> bool:
        return self.revision != self.written_revision or (self.written_tick or 0) < tick


class Keeper:
    def __init__(self, share: int, shares: int) -> None:
        self.share, self.shares = share, shares
        self.now_us = 0
        self.compare_seconds = 0.0
        self._replica: Replica | None = None
        self._tops_us = 0

    def compare(self, at_us: int | None = None) -> Replica:
        """Stamp what is new, take it in, and bring the neighbourhoods up to now."""
        began = time.perf_counter()
        stamp_pending(Rating, Change)
        clock, now = clock_read(), at_us or now_us()
        # The engine cannot bring back votes that faded under a clock that has since been put back.
        in_step = -MINUTE < now - self.now_us < LONGEST_SLEEP_US
        if self._replica and not (in_step and self._replica.can_reach(clock)):
            self._replica = None
        idle = self._replica is not None and self._replica.tick == clock.tick
        if self._replica is None:
            self._replica, self.now_us = Replica((self.share, self.shares)), now
            logger.info("Engine %d loaded in %.1f s.", self.share, time.perf_counter() - began)
        replica, self.now_us = self._replica, max(now, self.now_us)
        replica.catch_up(clock.tick)
        faded = len(replica.engine.compare(self.now_us // SECOND)) and idle
        if faded:
            changes_record(Change.Kind.EXPIRY)
        self.compare_seconds += time.perf_counter() - began
        return replica

    def recommend(self) -> None:
        """Rewrite the rows of readers, of those who just voted, and with spare time of others."""
        # Read before catching up, so that a list holds all that its revision promises.
        urgent = self._urgent_needs()
        taken = {need.member for need in urgent}
        spare = self._spare_needs() if len(urgent) < _BUSY_LISTS else []
        others = [need for need in spare if need.member not in taken]
        replica = self.compare()
        began = time.perf_counter()
        done = Progress.objects.filter(share=self.share).values_list("tick", flat=True).first()
        if done != replica.tick:
            self._departed_purge(done or 0, replica.tick)
        written = self.rewrite(replica, [need for need in urgent if need.is_open(replica.tick)])
        if self.share == 0:
            self._community_refresh(replica, is_new=done != replica.tick)
        for batch in sql.batches(others, _LISTS_A_WRITE // 2):
            written += self.rewrite(replica, batch)
            if time.perf_counter() - began > _SPARE_SECONDS:
                break
        if written or done != replica.tick:
            self._progress_note(replica.tick, time.perf_counter() - began, written)
        self.compare_seconds = 0.0

    def rewrite_all(self, at_us: int | None = None) -> int:
        """Rewrite the rows of every member of this share, as of one moment."""
        needs = [need._replace(written_revision=None) for need in self._needs("TRUE", [])]
        replica = self.compare(at_us)
        if self.share == 0:
            self._community_refresh(replica, is_new=True)
        return self.rewrite(replica, needs)

    def rewrite(self, replica: Replica, needs: Sequence[Need]) -> int:
        for batch in sql.batches(needs, _LISTS_A_WRITE):
            revisions = {need.member: need.revision for need in batch}
            asked = {need.member for need in batch if need.revision != need.written_revision}
            lists_write(replica, self.now_us, revisions, with_taste=asked)
        return len(needs)

    def _urgent_needs(self) -> list[Need]:
        """A voter gets one list for their vote: keeping all theirs fresh would starve readers."""
        return self._needs(
            f"a.active_us > %s AND (a.read_us > %s OR {_OWED}) ORDER BY a.read_us DESC",
            [now_us() - READING_US] * 2,
        )

    def _spare_needs(self) -> list[Need]:
        """The recently active, oldest list first."""
        return self._needs(
            f"""a.active_us > %s AND a.read_us <= %s AND ({_OWED} OR s.tick < %s)
                ORDER BY COALESCE(s.tick, -1), a.active_us DESC LIMIT {_SPARE_LISTS}""",
            [now_us() - _RECENT_US, now_us() - READING_US, clock_read().tick],
        )

    def _needs(self, where: str, params: Sequence[int]) -> list[Need]:
        found = sql.rows(
            f"""SELECT a.member_id, a.revision, s.revision, s.tick
                FROM accounts_activity a LEFT JOIN feed_score s ON s.member_id = a.member_id
                WHERE a.member_id %% {self.shares} = {self.share} AND {where}""",
            params,
        )
        return [Need(*row) for row in found]

    def _departed_purge(self, after: int, tick: int) -> None:
        """Drop the rows that name a suspended or deleted member. They are remade by need."""
        changes = Change.objects.filter(kind=Change.Kind.MEMBER, tick__gt=after, tick__lte=tick)
        holds = "instr(entries, %s)" if connection.vendor == "sqlite" else "position(%s in entries)"
        for member, at_tick in changes.values_list("subject", "tick"):
            (naming,) = sql.columns(
                f"""SELECT member_id FROM feed_neighborhood
                    WHERE member_id %% {self.shares} = {self.share}
                      AND tick < %s AND {holds} > 0""",
                [at_tick, member.to_bytes(8, "little")],
            )
            for batch in sql.batches(naming.tolist()):
                with transaction.atomic():
                    for model in (Neighborhood, Score, Taste):
                        model.objects.filter(pk__in=batch, tick__lt=at_tick).delete()

    def _community_refresh(self, replica: Replica, is_new: bool) -> None:
        """With no new vote, a top list still changes when its likes leave the day or the week."""
        if is_new:
            community_list_write(replica, self.now_us)
        if is_new or abs(self.now_us - self._tops_us) > _TOPS_REFRESH_US:
            top_lists_write(replica, self.now_us)
            self._tops_us = self.now_us

    def _progress_note(self, tick: int, seconds: float, written: int) -> None:
        names = "tick, finished_us, compare_seconds, recommend_seconds, lists_written"
        row = (self.share, tick, now_us(), self.compare_seconds, seconds, written)
        conflict = f"(share) {sql.overwrite(names)} WHERE excluded.tick >= old.tick"
        sql.insert(Progress, f"share, {names}", [row], conflict)
