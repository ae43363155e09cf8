"""Lists of a member's past, the latest first, and the one of tweets that they have seen."""

from dataclasses import dataclass
from typing import NamedTuple

from tweetrate.base import sql
from tweetrate.base.values import MAX_ID, parse_id
from tweetrate.feed.reading import PAGE_SIZE
from tweetrate.feed.selectors import Card, Place, cards_for


class Position(NamedTuple):
    """The last entry of a page. New entries come before it, so they cannot shift the next page."""

    time_us: int
    tweet: int

    @property
    def token(self) -> str:
        return f"{self.time_us}-{self.tweet}"

    @classmethod
    def parse(cls, text: str) -> "Position | None":
        """Anything but a position means the start."""
        time_us, _, tweet = text.partition("-")
        try:
            return cls(parse_id(time_us), parse_id(tweet))
        except ValueError:
            return None


@dataclass(frozen=True)
class HistoryPage:
    cards: list[Card]
    # None on the last page.
    last: Position | None


def seen_page(member_id: int, after: Position | None) -> HistoryPage:
    found = sql.rows(
        f"""SELECT seen_us, tweet_id FROM feed_seen
            WHERE member_id = %s AND (seen_us, tweet_id) < (%s, %s)
            ORDER BY seen_us DESC, tweet_id DESC LIMIT {PAGE_SIZE + 1}""",
        [member_id, *(after or (MAX_ID, 0))],
    )
    cards = list(cards_for(member_id, [tweet for _, tweet in found[:PAGE_SIZE]], Place.OWN))
    return HistoryPage(cards, Position(*found[PAGE_SIZE - 1]) if len(found) > PAGE_SIZE else None)
