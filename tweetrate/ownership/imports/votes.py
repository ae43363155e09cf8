"""Storing imported votes. Of two votes the later stands, and an archive's like beats nothing."""

from collections.abc import Sequence

import numpy as np

from tweetrate.base import sql
from tweetrate.base.ticks import next_tick
from tweetrate.ownership.imports.records import ImportedVote
from tweetrate.ratings.bulk import turns_take
from tweetrate.ratings.claims import accounts_named, claims_store
from tweetrate.ratings.details import Details
from tweetrate.ratings.likes import likes_recount, tweets_lock
from tweetrate.ratings.models import Rating, Tweet, Visibility, posted_us_of
from tweetrate.ratings.votes import Vote, votes_store

_SHARED, _ARCHIVE, _PROTECTED = Rating.Reach.values
_COLUMNS = "value, voted_us, reach, stored_us, tick"


def recent_votes_store(member_id: int, votes: Sequence[ImportedVote]) -> int:
    """Cast them as if from the extension. Returns how many were new. Raises TooManyVotes."""
    cast = [Vote(*vote[:3], _details(vote)) for vote in _winners(member_id, votes)]
    return sum(outcome.stored for outcome in votes_store(member_id, cast))


def _details(vote: ImportedVote) -> Details | None:
    if vote.reach == _PROTECTED:
        return Details(Visibility.PROTECTED.value)
    return Details(**vote.details) if vote.details else None


def old_votes_store(member_id: int, votes: Sequence[ImportedVote]) -> int:
    """Store votes that put nothing in another's feed. Returns how many were new.

    A protected one leaves no claim, or one file could blank any number of tweets for everybody.
    """
    with next_tick() as tick:
        times = np.array([vote.voted_us for vote in votes])
        stamps = turns_take(np.full(len(votes), member_id), times).tolist()
        new = _winners(member_id, votes)
        claims = {vote.tweet_id: Details(**vote.details) for vote in new if vote.details}
        accounts = accounts_named(claims.values())
        tweets = [
            (vote.tweet_id, posted_us_of(vote.tweet_id) or vote.details.get("posted_us"))
            for vote in new
        ]
        sql.insert(Tweet, "id, posted_us", tweets, "DO NOTHING")
        tweets_lock([vote.tweet_id for vote in new])
        claims_store(member_id, claims, accounts)
        sql.insert(
            Rating,
            f"member_id, tweet_id, {_COLUMNS}",
            [(member_id, *vote[:4], at, tick) for vote, at in zip(new, stamps, strict=False)],
            f"(member_id, tweet_id) {sql.overwrite(_COLUMNS)}",
        )
        likes_recount(vote.tweet_id for vote in new if vote.reach != _ARCHIVE)
    return len(new)


def _winners(member_id: int, votes: Sequence[ImportedVote]) -> list[ImportedVote]:
    """Those that replace what the member has here, by tweet id. A protected tweet stays so."""
    tweet_ids = [vote.tweet_id for vote in votes]
    found = sql.rows(
        f"""SELECT tweet_id, voted_us, reach FROM ratings_rating
            WHERE member_id = %s AND tweet_id IN ({sql.listed(tweet_ids)})""",
        [member_id],
    )
    standing = {tweet_id: (voted_us, reach) for tweet_id, voted_us, reach in found}
    winners = {}
    for vote in votes:
        held_us, reach = standing.get(vote.tweet_id, (None, None))
        beats = vote.reach != _ARCHIVE and (reach == _ARCHIVE or vote.voted_us > (held_us or 0))
        if reach is None or beats:
            winner = vote._replace(reach=reach, details={}) if reach == _PROTECTED else vote
            winners[vote.tweet_id] = winner
            standing[vote.tweet_id] = winner.voted_us, winner.reach
    return [winners[tweet_id] for tweet_id in sorted(winners)]
