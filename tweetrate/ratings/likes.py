"""Each tweet's like count and latest like."""

from collections.abc import Iterable, Sequence

from django.db import transaction

from tweetrate.base import sql
from tweetrate.ratings.models import Rating


def tweets_lock(tweet_ids: Sequence[int]) -> None:
    if lock := sql.for_update():
        chosen = f"id IN ({sql.listed(tweet_ids)})"
        sql.execute(f"SELECT 1 FROM ratings_tweet WHERE {chosen} ORDER BY id {lock}")


def likes_recount(tweet_ids: Iterable[int]) -> None:
    for batch in sql.batches(sorted(tweet_ids), 20_000):
        with transaction.atomic(savepoint=False):
            # Lock first, so that the count sees the votes that held these rows before us.
            tweets_lock(batch)
            # Not a join: just after an import, PostgreSQL would walk every member for each tweet.
            sql.execute(
                f"""UPDATE ratings_tweet SET (likes, last_liked_us) = (
                        SELECT COUNT(*), COALESCE(MAX(r.voted_us), 0)
                        FROM ratings_rating r
                        WHERE r.tweet_id = ratings_tweet.id AND r.value = 1
                          AND r.reach = {Rating.Reach.SHARED}
                          AND (SELECT suspended_at FROM accounts_member WHERE id = r.member_id)
                              IS NULL)
                    WHERE id IN ({sql.listed(batch)})"""
            )
