"""A made-up community that keeps voting. One of its members is the visitor."""

import time
from functools import lru_cache

import numpy as np
from django.core.management import CommandError
from django.db import transaction

from recommender import terms
from recommender.simulator.community import Community, generate
from tweetrate.accounts.activity import list_request
from tweetrate.accounts.models import Account, Following, Member
from tweetrate.base import sql
from tweetrate.base.clock import SECOND
from tweetrate.base.models import Change
from tweetrate.base.ticks import changes_record
from tweetrate.dashboard.tallies import tallies_update
from tweetrate.ratings.bulk import Ints, ratings_load
from tweetrate.ratings.datasets import has_real_votes, members_add
from tweetrate.ratings.likes import likes_recount
from tweetrate.ratings.models import Rating, Tweet, Visibility

VISITOR = "demo"
_MEMBERS = 600
_DAYS = 15
_DAY = 86_400


@lru_cache(maxsize=1)
def _community(day: int) -> Community:
    """The same members every day, with a past and votes until that day ends."""
    return generate(members=_MEMBERS, days=_DAYS, seed=0, end=(day + 1) * _DAY)


def demo_prepare() -> Member:
    """Load the community unless it is there, and return the visitor."""
    if not Member.objects.filter(username=VISITOR, imported=True).exists():
        if has_real_votes() or Member.objects.filter(is_staff=True).exists():
            raise CommandError("This database has real members. The demo needs one of its own.")
        _load(_community(int(time.time()) // _DAY))
        tallies_update()
    visitor = Member.objects.get(username=VISITOR)
    list_request(visitor.pk)
    return visitor


def demo_play() -> None:
    """Cast the votes whose time has come."""
    community = _community(int(time.time()) // _DAY)
    players = Rating.objects.filter(member__imported=True).exclude(member__username=VISITOR)
    latest = players.order_by("-tick", "-voted_us").values_list("voted_us", flat=True).first()
    due = community.votes.times > (latest or 0) // SECOND
    _cast(community, due & (community.votes.members != _visitor_of(community)))


@transaction.atomic
def _load(community: Community) -> None:
    accounts = [(x_id, handle.lower()) for x_id, handle in community.handles.items()]
    sql.insert(Account, "x_id, handle", accounts, "DO NOTHING")
    members, key_of = _members(community), dict(Account.objects.values_list("x_id", "pk"))
    for member, x_id in zip(members.tolist(), community.accounts.tolist(), strict=True):
        Member.objects.filter(pk=member).update(x_account=key_of[x_id])
    Member.objects.filter(username=VISITOR).update(is_staff=True, is_superuser=True)
    followed = map(key_of.get, community.follows.accounts.tolist())
    follows = list(zip(members[community.follows.members].tolist(), followed, strict=True))
    sql.insert(Following, "member_id, followed_id", follows, "DO NOTHING")
    _cast(community, np.ones(len(community.votes.times), bool))


def _visitor_of(community: Community) -> int:
    """Somebody with a history, but who has left most tweets unread."""
    return int(np.argsort(np.bincount(community.votes.members), kind="stable")[-_MEMBERS // 10])


def _members(community: Community) -> Ints:
    visitor = _visitor_of(community)
    return members_add([VISITOR if n == visitor else f"{VISITOR}{n}" for n in range(_MEMBERS)])


def _cast(community: Community, chosen: np.ndarray) -> None:
    votes = community.votes
    chosen = chosen & (votes.times <= time.time())
    if not chosen.any():
        return
    tweet_ids = np.unique(votes.tweets[chosen])
    with transaction.atomic():
        _post(community, tweet_ids)
        members = _members(community)[votes.members[chosen]]
        ratings_load(members, votes.tweets[chosen], votes.values[chosen], votes.times[chosen])
        likes_recount(tweet_ids.tolist())


def _post(community: Community, tweet_ids: Ints) -> None:
    tweets, key_of = community.tweets, dict(Account.objects.values_list("x_id", "pk"))
    rows = []
    for place in np.flatnonzero(np.isin(tweets.ids, tweet_ids)).tolist():
        text, author = tweets.texts[place], int(tweets.authors[place])
        tags = [term[1:] for term in terms.extract(text) if term.startswith("#")]
        posted = (int(tweets.ids[place]), int(tweets.posted[place]) * SECOND)
        by = (key_of.get(author), community.handles[author], community.names[author])
        content = (text, " ".join(tags), " ".join(terms.links(text)))
        rows.append((*posted, *by, *content, Visibility.PUBLIC.value, True))
    names = "id, posted_us, author_id, author_handle, author_name, text, hashtags, links"
    if sql.insert(Tweet, f"{names}, visibility, imported", rows, "DO NOTHING"):
        changes_record(Change.Kind.TWEET, tweet_ids.tolist())
