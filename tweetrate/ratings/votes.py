"""Storing a member's votes: the one way in for the API and the pages."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.db import transaction

from tweetrate.base import sql
from tweetrate.base.clock import MINUTE, SECOND, now_us
from tweetrate.ratings.claims import accounts_named, claims_store
from tweetrate.ratings.details import Details
from tweetrate.ratings.likes import likes_recount
from tweetrate.ratings.models import Rating, Tweet, Visibility, posted_us_of

MAX_VOTES_A_MINUTE = 600

_SHARED, _ARCHIVE, _PROTECTED = Rating.Reach.values


@dataclass(frozen=True)
class Vote:
    tweet_id: int
    value: int
    voted_us: int
    details: Details | None = None


class Standing(NamedTuple):
    """A member's vote on a tweet, as its row has it."""

    value: int
    voted_us: int
    reach: int

    @property
    def is_shared_like(self) -> bool:
        return self.value == 1 and self.reach == _SHARED


class Outcome(NamedTuple):
    stored: bool
    standing: Standing
    likes: int


class TooManyVotes(Exception):
    def __init__(self, wait_seconds: int) -> None:
        super().__init__(f"A member may cast up to {MAX_VOTES_A_MINUTE} votes a minute.")
        self.wait_seconds = wait_seconds


def votes_store(member_id: int, votes: Sequence[Vote]) -> list[Outcome]:
    """Commit these votes, and say what became of each. The latest time wins, then the last sent."""
    if not votes:
        return []
    with transaction.atomic():
        stored_us = _turn_take(member_id, len(votes))
        now = now_us()
        in_time = sorted(votes, key=lambda vote: vote.voted_us)
        claims = {vote.tweet_id: vote.details for vote in in_time if vote.details}
        accounts = accounts_named(claims.values())
        likes = _tweets_lock(votes)
        relabelled = claims_store(member_id, claims, accounts) if claims else {}
        held = _standing_votes(member_id, list(likes))
        standing = dict(held)
        for vote in in_time:
            standing[vote.tweet_id] = _after(vote, standing.get(vote.tweet_id), now)
        for tweet_id, visibility in relabelled.items():
            reach = _PROTECTED if visibility == Visibility.PROTECTED else _SHARED
            standing[tweet_id] = standing[tweet_id]._replace(reach=reach)
        changed = {t: new for t, new in standing.items() if new != held.get(t) or t in relabelled}
        _ratings_write(member_id, changed, stored_us)
        counts = _likes_update(likes, held, changed)
    return [
        Outcome(
            _stands(vote, standing[vote.tweet_id], now),
            standing[vote.tweet_id],
            counts[vote.tweet_id],
        )
        for vote in votes
    ]


def _after(vote: Vote, before: Standing | None, now: int) -> Standing:
    voted_us = min(vote.voted_us, now)
    if before is None or before.reach == _ARCHIVE:
        return Standing(vote.value, voted_us, _SHARED)
    # A row dated after now was written while the server's clock was wrong.
    if before.voted_us <= voted_us or before.voted_us > now + MINUTE or voted_us == now:
        return Standing(vote.value, voted_us, before.reach)
    return before


def _stands(vote: Vote, standing: Standing, now: int) -> bool:
    return (standing.value, standing.voted_us) == (vote.value, min(vote.voted_us, now))


def _turn_take(member_id: int, count: int) -> int:
    """Lock the member, count the votes against the limit, and reserve a `stored_us` for each."""
    now = now_us()
    same_minute = f"excluded.active_us - old.minute_began_us BETWEEN {-MINUTE} AND {MINUTE}"
    [(last_stored_us, began_us, cast)] = sql.rows(
        f"""INSERT INTO accounts_activity AS old
                (member_id, active_us, revision, last_stored_us, minute_began_us, minute_votes)
            VALUES (%s, %s, 1, %s, %s, %s)
            ON CONFLICT (member_id) DO UPDATE SET
                active_us = excluded.active_us,
                revision = old.revision + 1,
                last_stored_us = excluded.minute_votes + CASE
                    WHEN old.last_stored_us > excluded.active_us THEN old.last_stored_us
                    ELSE excluded.active_us END,
                minute_began_us = CASE
                    WHEN {same_minute} THEN old.minute_began_us ELSE excluded.active_us END,
                minute_votes = excluded.minute_votes + CASE
                    WHEN {same_minute} THEN old.minute_votes ELSE 0 END
            RETURNING last_stored_us, minute_began_us, minute_votes""",
        [member_id, now, now + count, now, count],
    )
    if cast > MAX_VOTES_A_MINUTE:
        raise TooManyVotes(max(1, math.ceil((began_us + MINUTE - now) / SECOND)))
    return last_stored_us - count + 1


def _tweets_lock(votes: Sequence[Vote]) -> dict[int, tuple[int, int]]:
    """Add the new tweets, lock all in id order, and give each one's likes and latest like."""
    posted = {
        vote.tweet_id: posted_us_of(vote.tweet_id) or (vote.details and vote.details.posted_us)
        for vote in votes
    }
    found = sql.rows(
        f"""INSERT INTO ratings_tweet AS old (id, posted_us)
            VALUES {", ".join(["(%s, %s)"] * len(posted))}
            ON CONFLICT (id) DO UPDATE SET likes = old.likes RETURNING id, likes, last_liked_us""",
        [value for row in sorted(posted.items()) for value in row],
    )
    return {tweet_id: (likes, last_liked_us) for tweet_id, likes, last_liked_us in found}


def _standing_votes(member_id: int, tweet_ids: list[int]) -> dict[int, Standing]:
    found = sql.rows(
        f"""SELECT tweet_id, value, voted_us, reach FROM ratings_rating
            WHERE member_id = %s AND tweet_id IN ({sql.marks(tweet_ids)})""",
        [member_id, *tweet_ids],
    )
    return {tweet_id: Standing(*rest) for tweet_id, *rest in found}


def _ratings_write(member_id: int, changed: dict[int, Standing], stored_us: int) -> None:
    # No tick means pending: workers catch up from rows, so a lost message loses nothing.
    names = "value, voted_us, reach, stored_us, tick"
    rows = [
        (member_id, tweet_id, *standing, stored_us + place, None)
        for place, (tweet_id, standing) in enumerate(changed.items())
    ]
    conflict = f"(member_id, tweet_id) {sql.overwrite(names)}"
    sql.insert(Rating, f"member_id, tweet_id, {names}", rows, conflict)


def _likes_update(
    likes: dict[int, tuple[int, int]], held: dict[int, Standing], changed: dict[int, Standing]
) -> dict[int, int]:
    counts = {tweet_id: count for tweet_id, (count, _) in likes.items()}
    liked, unliked = [], []
    for tweet_id, new in changed.items():
        was_like = tweet_id in held and held[tweet_id].is_shared_like
        counts[tweet_id] += new.is_shared_like - was_like
        if new.is_shared_like:
            liked.append((tweet_id, counts[tweet_id], max(likes[tweet_id][1], new.voted_us)))
        elif was_like:
            unliked.append(tweet_id)
    names = "likes, last_liked_us"
    sql.insert(Tweet, f"id, {names}", liked, f"(id) {sql.overwrite(names)}")
    likes_recount(unliked)
    return counts
