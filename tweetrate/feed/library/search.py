"""One page of a member's votes, the latest first."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tweetrate.base.values import MAX_ID
from tweetrate.feed.history import HistoryPage, Position
from tweetrate.feed.library.index import Votes, index_propose, votes_since
from tweetrate.feed.library.words import card_matches
from tweetrate.feed.reading import PAGE_SIZE
from tweetrate.feed.selectors import Card, Place, cards_for
from tweetrate.ratings.models import Rating

_VOTES_A_LOOK = 200
_NOTES: dict[int, str] = {
    Rating.Reach.ARCHIVE: "From your X archive",
    Rating.Reach.PROTECTED: "A protected tweet: your vote recommends it to nobody",
}


class Vote(NamedTuple):
    """One item of an array of `index.VOTE`."""

    voted_us: int
    tweet: int
    value: int
    reach: int


@dataclass(frozen=True)
class Search:
    words: set[str] = field(default_factory=set)
    value: int | None = None
    from_archive: bool | None = None
    since_us: int = 0
    until_us: int = MAX_ID


def library_page(member_id: int, search: Search, after: Position | None = None) -> HistoryPage:
    found = list(islice(_matches(member_id, search, after), PAGE_SIZE + 1))
    shown = found[:PAGE_SIZE]
    for card, vote in shown:
        card.reason = _NOTES.get(vote.reach, "")
    last = shown[-1][1] if len(found) > PAGE_SIZE else None
    return HistoryPage(
        [card for card, _ in shown],
        Position(last.voted_us, last.tweet) if last else None,
    )


def _matches(member_id: int, search: Search, after: Position | None) -> Iterator[tuple[Card, Vote]]:
    candidates = _candidates(member_id, search, after)
    while batch := {vote.tweet: vote for vote in islice(candidates, _VOTES_A_LOOK)}:
        for card in cards_for(member_id, list(batch), Place.OWN):
            if not search.words or card_matches(card, search.words):
                yield card, batch[card.id]


def _candidates(member_id: int, search: Search, after: Position | None) -> Iterator[Vote]:
    index = index_propose(member_id, search.words)
    later, _ = votes_since(member_id, index.stored_us)
    changed = set(later["tweet"].tolist())
    indexed = _latest_first(index.votes, index.has_words & _fit(index.votes, search, after))
    unchanged = (vote for vote in indexed if vote.tweet not in changed)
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
    return (Vote(*votes[place].item()) for place in np.flatnonzero(chosen)[::-1])
