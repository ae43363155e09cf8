"""The one gate between tweets and members. Every page and format asks `cards_for`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import Enum
from typing import Any

from tweetrate.base import sql
from tweetrate.base.clock import from_us, now_us
from tweetrate.feed.mutes import Mutes
from tweetrate.ratings.models import FRESH_US, Rating, Tweet, likes_shown, tweet_url

_FIRST_LOOK = 24

_STANDING = "COALESCE(r.value, 0)"
_ALLOWED = f"""t.removed_at IS NULL AND a.removed_at IS NULL
    AND (t.verdict != '{Tweet.Verdict.HIDDEN}' OR {_STANDING} != 0)"""
_FRESH = "t.last_liked_us > me.fresh_us"
_UNREAD = f"""{_STANDING} = 0
    AND NOT EXISTS (SELECT 1 FROM feed_seen s WHERE s.member_id = me.id AND s.tweet_id = t.id)
    AND NOT COALESCE(a.id = me.account OR a.handle = me.handle, FALSE)"""
_SHOWN = ", ".join(
    f"CASE WHEN c.id IS NULL THEN t.{name} ELSE c.{name} END"
    for name in "text author_handle author_name hashtags links pictures quoted_id".split()  # noqa: SIM905
)


class Place(Enum):
    """Where tweets are shown. Removal and visibility apply in all; each adds its conditions."""

    OWN = _ALLOWED
    TOP = f"{_ALLOWED} AND {_FRESH}"
    FEED = f"{_ALLOWED} AND {_FRESH} AND {_UNREAD}"


@dataclass(slots=True)
class Card:
    """A tweet as one member may see it. A bare link has no text and no author."""

    id: int
    text: str
    author_handle: str
    author_name: str
    hashtags: list[str]
    links: list[str]
    pictures: list[str]
    quoted_id: int | None
    posted_at: datetime | None
    likes: int | None
    vote: int
    # Of the member's vote, if they have one.
    reach: int | None
    reason: str = ""

    @property
    def url(self) -> str:
        return tweet_url(self.id, self.author_handle)

    @property
    def is_from_archive(self) -> bool:
        return self.reach == Rating.Reach.ARCHIVE

    @property
    def is_bare(self) -> bool:
        return not (self.text or self.pictures)


def cards_for(member_id: int, tweet_ids: Sequence[int], place: Place) -> Iterator[Card]:
    """What the member may be shown of these tweets, in their order. It reads ahead in steps."""
    mutes = None if place is Place.OWN else Mutes.of(member_id)
    start, step = 0, 200 if place is Place.TOP else _FIRST_LOOK
    while batch := tweet_ids[start : start + step]:
        found = _cards_read(member_id, batch, place)
        for tweet_id in batch:
            card, author = found.get(tweet_id, (None, ""))
            if card and not (mutes and mutes.match(author, card.text, card.hashtags, card.links)):
                yield card
        start, step = start + step, 200


def _cards_read(member_id: int, ids: Sequence[int], place: Place) -> dict[int, tuple[Card, str]]:
    """Each card with its author's handle, which is known even for some bare links."""
    found = sql.rows(
        f"""SELECT t.id, {_SHOWN}, t.posted_us, t.likes, {_STANDING}, r.reach, a.handle
            FROM (SELECT m.id, own.id AS account, NULLIF(own.handle, '') AS handle, %s AS fresh_us
                  FROM accounts_member m LEFT JOIN accounts_account own ON own.id = m.x_account_id
                  WHERE m.id = %s) me
            CROSS JOIN ratings_tweet t
            LEFT JOIN accounts_account a ON a.id = t.author_id
            LEFT JOIN ratings_rating r ON r.member_id = me.id AND r.tweet_id = t.id
            LEFT JOIN ratings_claim c ON c.member_id = me.id AND c.tweet_id = t.id
                AND (c.text != '' OR c.pictures != '' OR t.version = 0 AND t.text = '')
            WHERE t.id IN ({sql.marks(ids)}) AND {place.value}""",
        [now_us() - FRESH_US, member_id, *ids],
    )
    return {row[0]: _card(*row) for row in found}


def _card(key: int, text: str, handle: str, name: str, *more: Any) -> tuple[Card, str]:
    tags, links, pictures, quoted_id, posted_us, likes, *vote, author = more
    lists = tags.split(), links.split(), pictures.split()
    posted_at = None if posted_us is None else from_us(posted_us)
    card = Card(key, text, handle, name, *lists, quoted_id, posted_at, likes_shown(likes), *vote)
    return card, handle.lower() or author or ""
