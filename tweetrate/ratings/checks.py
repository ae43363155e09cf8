"""The oEmbed check: which tweets to ask X about, how fast, and what its answers change."""

import logging
import time

import requests
from django.db import transaction
from django.db.models import Q, QuerySet

from tweetrate.accounts.profiles import account_for
from tweetrate.base import sql
from tweetrate.base.clock import DAY, HOUR, MINUTE, SECOND, now_us
from tweetrate.base.ticks import clock_read
from tweetrate.ratings.agreement import Wording
from tweetrate.ratings.claims import tweets_settle
from tweetrate.ratings.details import Details
from tweetrate.ratings.models import FRESH_US, Checker, Embed, Rating, Tweet, Visibility
from tweetrate.ratings.oembed import Refusal, Unavailable, Unclear, oembed_ask

logger = logging.getLogger(__name__)

TWEETS_A_RUN = 4
_RUN_SECONDS = 2
# As many as the runs get through before the queue is filled again.
_DAILY_QUEUE = 480
_TICKS_BACK = 1000
_RETRIES = 4
_CONTROLS = 3
_FIRST_TWEET = 20
_LONGEST_PAUSE_US = 6 * HOUR


def _askable() -> QuerySet[Tweet]:
    hidden_by_staff = Q(verdict_by_staff=True, verdict=Tweet.Verdict.HIDDEN)
    return Tweet.objects.filter(
        ~hidden_by_staff, imported=False, removed_at=None, author__removed_at=None
    )


def daily_checks_queue() -> None:
    """Queue the tweets that feeds and top lists can show, the most liked first."""
    room = _DAILY_QUEUE - Embed.objects.filter(due_us__lte=now_us()).count()
    stale = Q(embed=None) | Q(embed__due_us=None, embed__asked_us__lt=now_us() - DAY)
    shown = _askable().filter(stale, last_liked_us__gt=now_us() - FRESH_US)
    _queue(list(shown.order_by("-likes").values_list("pk", flat=True)[: max(room, 0)]), now_us())


def _urgent_checks_queue(checker: Checker) -> None:
    """Queue links that were just pasted, and liked tweets that somebody just called protected."""
    tick = clock_read().tick
    (wanted,) = sql.columns(
        f"""SELECT DISTINCT t.id FROM ratings_rating r
            JOIN ratings_tweet t ON t.id = r.tweet_id AND NOT t.imported
            LEFT JOIN ratings_claim c ON c.member_id = r.member_id AND c.tweet_id = t.id
            LEFT JOIN ratings_embed e ON e.tweet_id = t.id
            WHERE (r.tick IS NULL OR r.tick BETWEEN %s AND %s) AND r.voted_us > %s
              AND e.due_us IS NULL AND t.text = '' AND t.pictures = '' AND CASE r.reach
                WHEN {Rating.Reach.SHARED} THEN r.value != 0 AND COALESCE(c.text, '') = ''
                    AND COALESCE(e.asked_us, 0) < r.stored_us - {HOUR}
                WHEN {Rating.Reach.PROTECTED} THEN t.likes > 0
                    AND COALESCE(e.asked_us, 0) < c.sent_us END""",
        [max(checker.tick, tick - _TICKS_BACK) + 1, tick, now_us() - DAY],
    )
    for batch in sql.batches(wanted.tolist()):
        # Ahead of the daily checks, but not so far that a flood of links could stop those.
        _queue(list(_askable().filter(pk__in=batch).values_list("pk", flat=True)), now_us() - HOUR)
    if tick != checker.tick:
        Checker.objects.update(tick=tick)


def _queue(tweet_ids: list[int], due_us: int) -> None:
    rows = [(tweet_id, due_us - len(tweet_ids) + n) for n, tweet_id in enumerate(tweet_ids)]
    sql.insert(Embed, "tweet_id, due_us", rows, f"(tweet_id) {sql.overwrite('due_us')}")


def checks_run() -> None:
    """Ask about a few tweets, one after another."""
    checker, _ = Checker.objects.get_or_create(pk=1)
    _urgent_checks_queue(checker)
    # A longer wait than that can only come from a clock that was wrong.
    if 0 < checker.paused_until_us - now_us() <= DAY:
        return
    due = Embed.objects.filter(due_us__lte=now_us()).order_by("due_us")[:TWEETS_A_RUN]
    deadline = time.monotonic() + _RUN_SECONDS
    with requests.Session() as session:
        for embed in due:
            try:
                _check(session, embed)
            except Unavailable as error:
                _pause(checker, error)
                return
            if checker.failures:
                checker.failures = 0
                checker.save(update_fields=["failures"])
            if time.monotonic() > deadline:
                return


def _pause(checker: Checker, error: Unavailable) -> None:
    doubled_us = min(MINUTE << min(checker.failures, 10), _LONGEST_PAUSE_US)
    pause_us = max(doubled_us, min(error.wait_seconds * SECOND, DAY))
    Checker.objects.update(failures=checker.failures + 1, paused_until_us=now_us() + pause_us)
    logger.warning("X's oEmbed failed (%s). Checks rest for %d min.", error, pause_us // MINUTE)


def _check(session: requests.Session, embed: Embed) -> None:
    row, asked_us = Embed.objects.filter(pk=embed.pk), now_us()
    if not _askable().filter(pk=embed.pk).exists():
        row.update(due_us=None)
        return
    # Noted as unclear first, so that not even a crash can make us ask again at once.
    retry_us = asked_us + MINUTE * 4**embed.unclear if embed.unclear < _RETRIES else None
    row.update(asked_us=asked_us, due_us=retry_us, unclear=embed.unclear + 1)
    try:
        answer = oembed_ask(session, embed.pk)
        if answer is Refusal.MISSING and embed.visibility != Visibility.PROTECTED:
            _service_confirm(session, embed.pk)
    except Unclear:
        return
    _answer_store(embed, answer, asked_us)


def _service_confirm(session: requests.Session, tweet_id: int) -> None:
    """A retired service says 404 for every tweet, so try some that should be there."""
    others = Embed.objects.exclude(pk=tweet_id)
    if others.exclude(visibility=Visibility.UNKNOWN)[:_CONTROLS].count() < _CONTROLS:
        return
    public = others.filter(visibility=Visibility.PUBLIC).order_by("-asked_us")
    controls = [*public.values_list("pk", flat=True)[: _CONTROLS - 1], _FIRST_TWEET]
    if all(oembed_ask(session, one) is Refusal.MISSING for one in controls):
        raise Unavailable("404 for every tweet")


@transaction.atomic
def _answer_store(embed: Embed, answer: Details | Refusal, asked_us: int) -> None:
    if isinstance(answer, Details):
        author, banned = account_for(None, answer.author_handle) or (None, False)
        shown = (answer.without_content() if banned else answer).shown
        wording = Wording(Visibility.PUBLIC.value, *shown)._replace(author_id=author).stamped()
        verdict = Tweet.Verdict.PUBLIC
    else:
        wording, verdict = Wording(Visibility.PROTECTED.value), Tweet.Verdict.HIDDEN
    tweet = Tweet.objects.select_for_update(no_key=True).filter(pk=embed.pk).first()
    if tweet is None:
        return
    Embed.objects.filter(pk=embed.pk).update(
        **wording._asdict(), asked_us=asked_us, due_us=None, unclear=0
    )
    if _x_decides(tweet, verdict, is_news=wording.visibility != embed.visibility):
        tweet.verdict_by_staff &= verdict == tweet.verdict
        tweet.verdict, tweet.verdict_us = verdict, max(asked_us, tweet.verdict_us)
        tweet.save(update_fields=["verdict", "verdict_us", "verdict_by_staff"])
    tweets_settle([tweet.pk])


def _x_decides(tweet: Tweet, verdict: str, *, is_news: bool) -> bool:
    """Staff are overruled only by news that a tweet which they called public is gone."""
    if not tweet.verdict_by_staff or verdict == tweet.verdict:
        return True
    return verdict == Tweet.Verdict.HIDDEN and is_news
