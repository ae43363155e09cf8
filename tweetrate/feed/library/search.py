"""One page of a member's votes, the latest first."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from tweetrate.base.values import MAX_ID
from tweetrate.feed.history import HistoryPage, Position
from tweetrate.feed.library.index import Votes, index_propose, votes_since
from tweetrate.feed.library.words import card_matches
from tweetrate.feed.reading import PAGE_SIZE
from tweetrate.feed.selectors import Card, Place, cards_for
from tweetrate.ratings.models import Rating

# The fields of `index.VOTE`.
Vote = tuple[int, int, int, int]

_VOTES_A_LOOK = 200
_NOTES: dict[int, str] = {
    Rating.Reach.ARCHIVE: "From your X archive",
    Rating.Reach.PROTECTED: "A protected tweet: your vote recommends it to nobody",
}


@dataclass(frozen=True)
class Search:
    words: set[str] = field(default_factory=set)
    value: int | None = None
    from_archive: bool | None = None
    since_us: int = 0
    until_us: int = MAX_ID


def library_page(member_id: int, search: Search, after: Position | None = None) -> HistoryPage:
    found = list(islice(_matches(member_id, search, after), PAGE_SIZE + 1))
    cards = [card for card, _ in found[:PAGE_SIZE]]
    return HistoryPage(cards, found[PAGE_SIZE - 1][1] if len(found) > PAGE_SIZE else None)


def _matches(
    member_id: int, search: Search, after: Position | None
) -> Iterator[tuple[Card, Position]]:
    candidates = _candidates(member_id, search, after)
    while batch := {vote[1]: vote for vote in islice(candidates, _VOTES_A_LOOK)}:
        for card in cards_for(member_id, list(batch), Place.OWN):
            if not search.words or card_matches(card, search.words):
                voted_us, _, _, reach = batch[card.id]
                card.reason = _NOTES.get(reach, "")
                yield card, Position(voted_us, card.id)


def _candidates(member_id: int, search: Search, after: Position | None) -> Iterator[Vote]:
    index = index_propose(member_id, search.words)
    later, _ = votes_since(member_id, index.stored_us)
    changed = set(later["tweet"].tolist())
    indexed = _latest_first(index.votes, index.has_words & _fit(index.votes, search, after))
    unchanged = (vote for vote in indexed if vote[1] not in changed)
    return heapq.merge(unchanged, _latest_first(later, _fit(later, search, after)), reverse=True)


def _fit(votes: Votes, search: Search, after: Position | None) -> NDArray[np.bool_]:
    tweets, times, values = votes["tweet"], votes["voted_us"], votes["value"]
    fit = values == search.value if search.value else values != 0
    fit &= (times >= search.since_us) & (times < search.until_us)
    if search.from_archive is not None:
        fit &= (votes["reach"] == Rating.Reach.ARCHIVE.value) == search.from_archive
    if after:
        fit &= (times < after.time_us) | ((times == after.time_us) & (tweets < after.tweet))
    return fit


def _latest_first(votes: Votes, chosen: NDArray[np.bool_]) -> Iterator[Vote]:
    return (votes[place].item() for place in np.flatnonzero(chosen)[::-1])
