"""Runs inside a loaded install: fills the tables that a file of votes leaves empty."""

import time
from typing import Any

import numpy as np
from django.conf import settings
from django.contrib import admin
from django.db import connection, transaction
from django.db.models import Count

from benchmarks.installs import FIRST_TWEET
from tweetrate.accounts.models import Account, Following, Member
from tweetrate.base import sql
from tweetrate.base.clock import now_us
from tweetrate.base.ticks import clock_read
from tweetrate.dashboard.models import Tally
from tweetrate.dashboard.tallies import tallies_update
from tweetrate.feed.models import Neighborhood, Score
from tweetrate.feed.packing import community_ranking, neighbors_pack, ranking_pack
from tweetrate.ratings.models import Claim, Rating, Tweet

_TWEETS_A_MEMBER = 20
_FOLLOWS_A_MEMBER = 20
_WORDS = "a made-up tweet of about the usual length, which says nothing much about anything at all "


def prepare(seed: int) -> dict[str, Any]:
    members = np.array(Member.objects.values_list("pk", flat=True))
    root = Member.objects.create_superuser("root")
    with transaction.atomic():
        _texts_add(len(members))
        _lists_add(members, np.random.default_rng(seed))
        _moderation_add(root)
    if connection.vendor == "postgresql":
        sql.execute("VACUUM ANALYZE")
    began = time.process_time()
    tallies_update(seconds=3600)
    sizes = (Member, Tweet, Rating, Claim, Following)
    counts = ", ".join(f"{one.objects.count():,} {one._meta.verbose_name_plural}" for one in sizes)
    tally = f"{Tally.objects.get().turn} steps and {time.process_time() - began:.1f} s of CPU"
    return {"summary": f"{counts}; the first tally took {tally}", "pages": _pages()}


def _texts_add(members: int) -> None:
    """One author writes a twentieth of all. One vote in four came with a claim."""
    sql.insert(Account, "x_id, handle", [(10**6 + n, f"author{n}") for n in range(members)])
    ids = range(FIRST_TWEET, FIRST_TWEET + members * _TWEETS_A_MEMBER)
    sql.insert(Tweet, "id", [(key,) for key in ids], "DO NOTHING")
    first = Account.objects.get(x_id=10**6).pk
    sql.execute(
        f"""UPDATE ratings_tweet SET text = %s || id, posted_us = %s,
                visibility = CASE WHEN id %% 50 = 0 THEN 'protected' ELSE 'public' END,
                author_id = {first} + CASE WHEN id %% 20 = 1 THEN 0 ELSE id %% {members} END""",
        [_WORDS, now_us()],
    )
    sql.execute(
        """INSERT INTO ratings_claim (member_id, tweet_id, sent_us, visibility, text, author_id)
           SELECT r.member_id, r.tweet_id, r.voted_us, t.visibility, t.text, t.author_id
           FROM ratings_rating r JOIN ratings_tweet t ON t.id = r.tweet_id WHERE r.id %% 4 = 0
           ON CONFLICT DO NOTHING"""
    )
    for n in range(_FOLLOWS_A_MEMBER):
        followed = f"{first} + (id * {n} + {n}) %% {members}"
        sql.execute(
            f"""INSERT INTO accounts_following (member_id, followed_id)
                SELECT id, {followed} FROM accounts_member WHERE TRUE ON CONFLICT DO NOTHING"""
        )


def _lists_add(members: np.ndarray, rng: np.random.Generator) -> None:
    """Rows of the real size. What they recommend is nothing to the admin's speed."""
    tick, liked = clock_read().tick, np.array(Tweet.objects.values_list("pk", flat=True)[:20_000])
    width = settings.ENGINE_CONFIG.neighbors
    for batch in sql.batches(members.tolist()):
        near = [
            (one, tick, neighbors_pack(rng.choice(members, width), rng.random(width)))
            for one in batch
        ]
        sql.insert(Neighborhood, "member_id, tick, entries", near, "DO NOTHING")
        lists = (community_ranking(rng.choice(liked, 200), rng.random(200)) for _ in batch)
        rows = [
            (one, tick, 0, now_us(), True, ranking_pack(ranking))
            for one, ranking in zip(batch, lists, strict=True)
        ]
        names = "member_id, tick, revision, computed_us, personal, entries"
        sql.insert(Score, names, rows, "DO NOTHING")


def _moderation_add(root: Member) -> None:
    some = "CURRENT_TIMESTAMP FROM ratings_rating WHERE id %% 100 = 0"
    sql.execute(
        f"""INSERT INTO moderation_report (tweet_id, sender_id, reason, note, outcome, created_at)
            SELECT tweet_id, member_id, 'spam', 'A note', 'open', {some}"""
    )
    sql.execute(
        f"""INSERT INTO moderation_logentry (actor_id, action, subject, member_id, at)
            SELECT {root.pk}, 'look', 'feed', member_id, {some}"""
    )


def _pages() -> dict[str, list[str]]:
    """Searches name the member, tweet and author with the most rows, or match nothing."""
    member, tweet = (
        Rating.objects.values_list(name).annotate(votes=Count("*")).order_by("-votes")[0][0]
        for name in ("member", "tweet")
    )
    name = Member.objects.get(pk=member).username
    searches = {"member": f"member:{name}", "tweet": f"tweet:{tweet}", "account": "@author0"}
    pages = {"dashboard": [""], "why this feed": [f"accounts/member/{member}/feed/"]}
    for model in admin.site._registry:
        page: Any = admin.site.get_model_admin(model)
        queries = ["", "q=nowhere", "q=usual", *(f"q={searches[kind]}" for kind in page.search_by)]
        for choice in page.list_filter:
            options = choice(None, {}, model, page).options
            queries += [f"{choice.parameter_name}={key}" for key in options]
        keys = model._default_manager.order_by("pk").values_list("pk", flat=True)
        table = f"{model._meta.app_label}/{model._meta.model_name}/"
        paths = [f"{table}?{query}" for query in queries]
        for middle in keys[keys.count() // 2 :][:1]:
            paths += [f"{table}?from={middle}", f"{table}{middle}/change/"]
        pages[str(model._meta.verbose_name_plural)] = paths
    return pages
