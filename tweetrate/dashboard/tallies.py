"""Keeping the dashboard's tallies. A step reads a bounded part of what is new, then writes once."""

import time
from collections.abc import Iterable, Sequence

import numpy as np
from django.db import transaction
from django.db.models import Count, Max, QuerySet
from numpy.typing import NDArray

from tweetrate.accounts.models import Member
from tweetrate.base import sql
from tweetrate.base.clock import DAY, HOUR, MINUTE, SECOND, now_us
from tweetrate.base.ticks import clock_read
from tweetrate.dashboard.models import Day, HalfHour, Tally
from tweetrate.feed.lag import engine_lag_seconds
from tweetrate.feed.models import Progress, Seen
from tweetrate.ratings.models import Rating

DAYS_KEPT = 30
HALF_HOUR = HOUR // 2
HALF_HOURS_KEPT = 48
ROWS_A_STEP = 100_000
# A recommendation's fate is the vote that stands this long after it was shown.
VOTING_TIME_US = HOUR
# The census reads a row for each member, so a large community has it less often.
_REST_A_MEMBER_US = 2 * SECOND // 1000

Sources = list[list[int]]


def tallies_update(seconds: float = 5) -> None:
    """Work for about this long at most. With nothing new, it is one query and no write."""
    tallied, pulse, tallied_us, members = _pulse()
    resting = tallied and 0 <= now_us() - tallied_us < members * _REST_A_MEMBER_US
    if tallied == pulse or resting:
        return
    deadline = time.monotonic() + seconds
    while _step(pulse) and time.monotonic() < deadline:
        pass


def sources_sum(rows: Iterable[Sequence[int]]) -> Sources:
    """Add up rows of [reason, shown, liked] by reason."""
    sums: dict[int, list[int]] = {}
    for reason, shown, liked in rows:
        _, shown_before, liked_before = sums.get(reason, (reason, 0, 0))
        sums[reason] = [reason, shown_before + shown, liked_before + liked]
    return sorted(sums.values())


def _pulse() -> tuple[str, str, int, int]:
    """The pulse at the last tally, and the pulse now: it differs once anything has happened."""
    [(tallied, tallied_us, members, *signs)] = sql.rows(
        """SELECT t.pulse, t.tallied_us, t.members,
                  (SELECT MAX(tick) FROM base_clock),
                  (SELECT MAX(id) FROM accounts_member),
                  (SELECT MAX(active_us) FROM accounts_activity),
                  (SELECT MAX(finished_us) FROM feed_progress),
                  (SELECT MAX(id) FROM moderation_logentry)
           FROM (SELECT 1 AS id) one LEFT JOIN dashboard_tally t ON t.id = one.id"""
    )
    return tallied or "", str(signs), tallied_us or 0, members or 0


class _Days(dict[int, Day]):
    """The days that a step changes, each read on first use."""

    def __missing__(self, number: int) -> Day:
        self[number] = Day.objects.filter(pk=number).first() or Day(number)
        return self[number]


def _step(pulse: str) -> bool:
    """Returns whether there is more to read."""
    tally, days, now = Tally.objects.get_or_create(pk=1)[0], _Days(), now_us()
    kept = ((now // DAY - DAYS_KEPT + 1) * DAY, now + MINUTE)
    behind = _votes_count(tally, days, kept) | _sightings_count(tally, days, kept[0], now)
    if not behind:
        _readers_count(days, max(min(tally.tallied_us, now) - MINUTE, kept[0]), kept[1])
        _census(tally, days[now // DAY], now)
        tally.tallied_us = now
    sample = _engine_sample(now)
    with transaction.atomic():
        if not Tally.objects.filter(turn=tally.turn).update(turn=tally.turn + 1):
            return False
        tally.turn, tally.pulse = tally.turn + 1, "" if behind else pulse
        for row in (tally, sample, *days.values()):
            row.save()
        Day.objects.filter(pk__lt=kept[0] // DAY).delete()
        HalfHour.objects.filter(pk__lte=sample.pk - HALF_HOURS_KEPT).delete()
    return behind


def _reach(rows: QuerySet, column: str, after: int, last: int) -> int:
    """How far a step goes along an indexed column: to `last`, unless that is too many rows."""
    ahead = rows.filter(**{f"{column}__range": (after + 1, last)}).order_by(column)
    return next(iter(ahead.values_list(column, flat=True)[ROWS_A_STEP - 1 : ROWS_A_STEP]), last)


def _votes_count(tally: Tally, days: _Days, kept: tuple[int, int]) -> bool:
    last = clock_read().tick
    reach = _reach(Rating.objects.all(), "tick", tally.tick, last)
    members, numbers = sql.columns(
        f"""SELECT member_id, voted_us / {DAY} FROM ratings_rating
            WHERE tick > %s AND tick <= %s AND voted_us + 0 BETWEEN %s AND %s
              AND value != 0 AND reach != {Rating.Reach.ARCHIVE}""",
        [tally.tick, reach, *kept],
    )
    for number, votes in zip(*np.unique(numbers, return_counts=True), strict=True):
        days[int(number)].votes += int(votes)
    _active_mark(days, members, numbers)
    tally.tick = reach
    return reach < last


def _readers_count(days: _Days, first_us: int, last_us: int) -> None:
    members, numbers = sql.columns(
        f"""SELECT member_id, active_us / {DAY} FROM accounts_activity
            WHERE active_us BETWEEN %s AND %s""",
        [first_us, last_us],
    )
    _active_mark(days, members, numbers)


def _active_mark(days: _Days, members: NDArray[np.int64], numbers: NDArray[np.int64]) -> None:
    for number in np.unique(numbers).tolist():
        flags = np.bincount(members[numbers == number]) > 0
        new = int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")
        bits = days[number].active_bits | new
        days[number].active = bits.to_bytes((bits.bit_length() + 7) // 8, "little")


def _sightings_count(tally: Tally, days: _Days, first_us: int, now: int) -> bool:
    after, last = max(tally.seen_us, first_us), now - VOTING_TIME_US
    tally.seen_us = _reach(Seen.objects.all(), "seen_us", after, last)
    for number, *source in _sightings(after, tally.seen_us):
        days[number].sources = sources_sum([*days[number].sources, source])
    if tally.seen_us < last:
        return True
    recent = _sightings(last, _reach(Seen.objects.all(), "seen_us", last, now))
    tally.unsettled = sources_sum(row[1:] for row in recent)
    return False


def _sightings(after_us: int, last_us: int) -> list[tuple[int, ...]]:
    """Rows of (day, reason, shown, liked)."""
    return sql.rows(
        f"""SELECT s.seen_us / {DAY}, s.reason, COUNT(*), COUNT((
                SELECT 1 FROM ratings_rating r
                WHERE r.member_id = s.member_id AND r.tweet_id = s.tweet_id AND r.value = 1))
            FROM feed_seen s WHERE s.seen_us > %s AND s.seen_us <= %s AND s.reason IS NOT NULL
            GROUP BY 1, 2""",
        [after_us, last_us],
    )


def _census(tally: Tally, today: Day, now: int) -> None:
    by_version = Member.objects.filter(is_active=True).values_list("extension_version")
    counts = list(by_version.annotate(count=Count("pk")).order_by("-count", "extension_version"))
    tally.members = sum(count for _, count in counts)
    # A client says its own version, so there may be any number of them.
    named = [[version, count] for version, count in counts if version]
    others = sum(count for _, count in named[7:])
    tally.versions = named[:7] + ([["others", others]] if others else [])
    [(today.lists, today.personal_lists)] = sql.rows(
        """SELECT COUNT(*), COUNT(CASE WHEN s.personal THEN 1 END)
           FROM accounts_activity a JOIN feed_score s ON s.member_id = a.member_id
           WHERE a.active_us > %s""",
        [now - 7 * DAY],
    )


def _engine_sample(now: int) -> HalfHour:
    number = now // HALF_HOUR
    worst = HalfHour.objects.filter(pk=number).first() or HalfHour(number)
    worst.lag_seconds = max(worst.lag_seconds, engine_lag_seconds())
    lately = Progress.objects.filter(finished_us__gt=now - HALF_HOUR)
    for name in ("compare_seconds", "recommend_seconds"):
        seconds = lately.aggregate(most=Max(name, default=0))["most"]
        setattr(worst, name, max(getattr(worst, name), seconds))
    return worst
