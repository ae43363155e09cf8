"""One page of a member's votes, the latest first."""

from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from tweetrate.base.values import MAX_ID
from tweetrate.feed.history import HistoryPage, Position
from tweetrate.feed.library.index import Votes, index_propose, votes_since
from tweetrate.feed.library.words import card_matches
from tweetrate.feed.reading import PAGE_SIZE
from tweetrate.feed.selectors import Place, cards_for
from tweetrate.ratings.models import Rating

_NOTES = {
    Rating.Reach.ARCHIVE: "From your X archive",
    Rating.Reach.PROTECTED: "A protected tweet: your vote recommends it to nobody",
}


@dataclass(frozen=True)
class Search:
    words: set[str] = field(default_factory=set)
    values: tuple[int, ...] = (1, -1)
    from_archive: bool | None = None
    since_us: int = 0
    until_us: int = MAX_ID


def library_page(member_id: int, search: Search, after: Position | None = None) -> HistoryPage:
    votes = _candidates(member_id, search, after)
    tweets = votes["tweet"].tolist()
    cards = cards_for(member_id, tweets, Place.OWN)
    matching = (card for card in cards if not search.words or card_matches(card, search.words))
    found = list(islice(matching, PAGE_SIZE + 1))
    last = None
    for card in found[:PAGE_SIZE]:
        _, voted_us, _, reach = votes[tweets.index(card.id)].tolist()
        card.reason, last = _NOTES.get(reach, ""), Position(voted_us, card.id)
    return HistoryPage(found[:PAGE_SIZE], last if len(found) > PAGE_SIZE else None)


def _candidates(member_id: int, search: Search, after: Position | None) -> Votes:
    indexed = index_propose(member_id, search.words)
    later, _ = votes_since(member_id, indexed.stored_us)
    unchanged = indexed.votes[~np.isin(indexed.votes["tweet"], later["tweet"])]
    votes = np.concatenate([unchanged, later])
    tweets, times = votes["tweet"], votes["voted_us"]
    keep = np.isin(votes["value"], search.values)
    keep &= (times >= search.since_us) & (times < search.until_us)
    if search.from_archive is not None:
        keep &= (votes["reach"] == Rating.Reach.ARCHIVE) == search.from_archive
    if after:
        keep &= (times < after.time_us) | ((times == after.time_us) & (tweets < after.tweet))
    chosen = np.flatnonzero(keep)
    return votes[chosen[np.lexsort((tweets[chosen], times[chosen]))[::-1]]]
