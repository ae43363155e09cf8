"""Reading a member's feed, page by page, and noting what they have seen."""

import zlib
from collections.abc import Collection
from dataclasses import dataclass
from itertools import islice

import numpy as np
from django.core import signing
from django.db import transaction

from recommender import Ranking, Reason
from tweetrate.accounts.activity import list_request, reading_note
from tweetrate.base import sql
from tweetrate.base.clock import now_us
from tweetrate.feed.models import CommunityList, Seen
from tweetrate.feed.packing import ranking_pack, ranking_unpack
from tweetrate.feed.selectors import Card, Place, cards_for

PAGE_SIZE = 20

_REASONS = {
    Reason.COMMUNITY: "Liked in the community now",
    Reason.NEIGHBORS: "Liked by members who vote like you",
    Reason.FOLLOWED: "Liked by members you follow",
}


class BadCursor(Exception):
    pass


@dataclass(frozen=True)
class StoredList:
    ranking: Ranking
    personal: bool
    # A worker owes this member a newer list.
    updating: bool
    read_us: int


@dataclass(frozen=True)
class FeedPage:
    cards: list[Card]
    cursor: str | None
    personal: bool
    updating: bool


def reason_text(reason: int, term: str) -> str:
    if reason != Reason.TASTE:
        return _REASONS[Reason(reason)]
    if term.startswith("@"):
        return f"You have liked tweets by {term}"
    if term.startswith("site:"):
        return f"You have liked links to {term.removeprefix('site:')}"
    if term.startswith("#"):
        return f"You have liked tweets about {term}"
    return f"You have liked tweets with “{term}”" if term else "Close to tweets that you liked"


def stored_list(member_id: int) -> StoredList:
    """The member's own list or, until they have one, the community's."""
    [(entries, personal, current, read_us)] = sql.rows(
        """SELECT COALESCE(s.entries, (SELECT entries FROM feed_communitylist WHERE name = %s)),
                  s.personal, s.revision = a.revision, COALESCE(a.read_us, 0)
           FROM (SELECT %s AS id) me
           LEFT JOIN accounts_activity a ON a.member_id = me.id
           LEFT JOIN feed_score s ON s.member_id = me.id""",
        [CommunityList.Name.NOW.value, member_id],
    )
    return StoredList(ranking_unpack(entries), bool(personal), not current, read_us)


def visit_note(member_id: int) -> bool:
    """Count another page as reading too. Returns whether a newer list and taste are due."""
    stored = stored_list(member_id)
    return reading_note(member_id, stored.read_us) or stored.updating


def feed_page(member_id: int, cursor: str | None = None, size: int = PAGE_SIZE) -> FeedPage:
    """One page. It marks nothing as shown. Raises BadCursor."""
    stored = stored_list(member_id)
    returned = reading_note(member_id, stored.read_us)
    ranking = _cursor_read(member_id, cursor) if cursor else stored.ranking
    tweets = ranking.tweets.tolist()
    # One more than a page, so that a next page is promised only if it has something.
    cards = list(islice(cards_for(member_id, tweets, Place.FEED), size + 1))
    places = [tweets.index(card.id) for card in cards]
    for card, place in zip(cards, places, strict=True):
        card.reason = reason_text(int(ranking.reasons[place]), ranking.terms[place])
    rest = _cursor_make(member_id, ranking, places[size]) if len(cards) > size else None
    return FeedPage(cards[:size], rest, stored.personal, stored.updating or returned)


def _cursor_make(member_id: int, ranking: Ranking, start: int) -> str:
    """The cursor is the rest of the list itself, so rewriting the stored one cannot disturb it."""
    no_scores = np.zeros(len(ranking) - start, np.float32)
    rest = Ranking(
        ranking.tweets[start:], no_scores, ranking.reasons[start:], ranking.terms[start:]
    )
    packed = zlib.compress(ranking_pack(rest), level=1)
    return _signer(member_id).sign(signing.b64_encode(packed).decode())


def _cursor_read(member_id: int, cursor: str) -> Ranking:
    try:
        packed = signing.b64_decode(_signer(member_id).unsign(cursor).encode())
    except signing.BadSignature:
        raise BadCursor("This is not a cursor of this member's feed.") from None
    return ranking_unpack(zlib.decompress(packed))


def _signer(member_id: int) -> signing.Signer:
    # Unsigned, a cursor could ask whether anybody here has liked a tweet of the caller's choice.
    return signing.Signer(salt=f"feed of {member_id}", sep=".")


@transaction.atomic
def seen_record(member_id: int, tweet_ids: Collection[int]) -> None:
    """Note tweets as shown. Keeping only the fresh ones would tell which have a like."""
    shown = [card.id for card in cards_for(member_id, sorted(tweet_ids), Place.OWN)]
    if not shown:
        return
    ranking = stored_list(member_id).ranking
    reasons = dict(zip(ranking.tweets.tolist(), ranking.reasons.tolist(), strict=True))
    now = now_us()
    list_request(member_id)
    rows = [(member_id, tweet_id, now, reasons.get(tweet_id)) for tweet_id in shown]
    sql.insert(Seen, "member_id, tweet_id, seen_us, reason", rows, "DO NOTHING")
