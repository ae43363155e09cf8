"""A word index for each large library, built in the background.

It only proposes: a search reads later votes as they are, and checks every tweet again. So voting
and importing never wait for it, and an old index cannot show what a member may no longer see.
The databases' own full-text search would index under the writer's lock, for all members at once,
and cuts no words in Chinese, Japanese or Thai.
"""

from array import array
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from django.db import transaction
from numpy.typing import NDArray

from tweetrate.accounts.models import Activity
from tweetrate.base import sql
from tweetrate.base.clock import now_us
from tweetrate.base.ticks import clock_read
from tweetrate.feed.library.words import card_words
from tweetrate.feed.models import LibraryIndex, LibraryShelf
from tweetrate.feed.selectors import Place, cards_for

# Votes are kept sorted by these fields.
VOTE = np.dtype([("voted_us", "<i8"), ("tweet", "<i8"), ("value", "i1"), ("reach", "i1")])
_PLACE = np.dtype("<u4")
_SHELVES = 128

Votes = NDArray[np.void]
Postings = dict[str, "array[int]"]


@dataclass(frozen=True)
class Proposal:
    votes: Votes
    has_words: NDArray[np.bool_]
    # The index knows nothing of votes stored after this.
    stored_us: int


def votes_since(member_id: int, stored_us: int) -> tuple[Votes, int]:
    """The votes and withdrawals stored later, and when the last of them was."""
    *fields, stored = sql.columns(
        """SELECT voted_us, tweet_id, value, reach, stored_us FROM ratings_rating
           WHERE member_id = %s AND stored_us > %s""",
        [member_id, stored_us],
    )
    votes = np.asarray(np.rec.fromarrays(fields, dtype=VOTE))
    order = np.lexsort((votes["tweet"], votes["voted_us"]))
    return votes[order], int(stored.max(initial=stored_us))


def index_build(member_id: int) -> None:
    tick = clock_read().tick
    votes, stored_us = votes_since(member_id, 0)
    votes = votes[votes["value"] != 0]
    place_of = {tweet_id: place for place, tweet_id in enumerate(votes["tweet"].tolist())}
    postings: Postings = defaultdict(lambda: array("I"))
    for card in cards_for(member_id, list(place_of), Place.OWN):
        place = place_of[card.id]
        for word in card_words(card):
            postings[word].append(place)
    shelves: dict[int, Postings] = defaultdict(dict)
    for word, places in postings.items():
        shelves[_shelf_of(word)][word] = places
    rows = [(member_id, number, _shelf_pack(shelf)) for number, shelf in shelves.items()]
    with transaction.atomic():
        # Two builds take turns, and one for a member who was deleted meanwhile writes nothing.
        if Activity.objects.select_for_update().filter(pk=member_id).first():
            LibraryShelf.objects.filter(member=member_id).delete()
            sql.insert(LibraryShelf, "member_id, number, entries", rows)
            stamps = {"tick": tick, "stored_us": stored_us, "built_us": now_us()}
            LibraryIndex(member_id=member_id, votes=votes.tobytes(), **stamps).save()


def index_propose(member_id: int, words: Collection[str]) -> Proposal:
    """The indexed votes, and which of them are on tweets that had all these words."""
    numbers = sorted(set(map(_shelf_of, words)))
    # One statement, so that the votes and the shelves come from the same build.
    found = sql.rows(
        f"""SELECT -1, stored_us, votes FROM feed_libraryindex WHERE member_id = %s
            UNION ALL SELECT number, 0, entries FROM feed_libraryshelf
            WHERE member_id = %s AND number IN ({sql.marks(numbers)})""",
        [member_id, member_id, *numbers],
    )
    packed = {number: entries for number, _, entries in found}
    votes = np.frombuffer(packed.get(-1, b""), VOTE)
    hits = np.zeros(len(votes), np.int32)
    for word in words:
        if shelf := packed.get(_shelf_of(word)):
            hits[_shelf_find(bytes(shelf), word)] += 1  # A place that repeats is counted once.
    return Proposal(votes, hits == len(words), max((row[1] for row in found), default=0))


def _shelf_of(word: str) -> int:
    return ord(word[0]) % _SHELVES


def _shelf_pack(shelf: Postings) -> bytes:
    """The count of words, where each one's places start, the places, then the sorted words."""
    words = sorted(shelf)
    starts = np.cumsum([0, *(len(shelf[word]) for word in words)])
    numbers = np.concatenate(
        [[len(words)], starts, np.frombuffer(b"".join(map(shelf.__getitem__, words)), np.uintc)]
    )
    return numbers.astype(_PLACE).tobytes() + "".join(f"\n{word}" for word in words).encode()


def _shelf_find(packed: bytes, prefix: str) -> NDArray[np.uint32]:
    count = int(np.frombuffer(packed, _PLACE, 1)[0])
    starts = np.frombuffer(packed, _PLACE, count + 1, _PLACE.itemsize)
    offset = _PLACE.itemsize + starts.nbytes
    places = np.frombuffer(packed, _PLACE, int(starts[-1]), offset)
    words, wanted = packed[offset + places.nbytes :], f"\n{prefix}".encode()
    first = words.count(b"\n", 0, max(words.find(wanted), 0))
    return places[starts[first] : starts[first + words.count(wanted)]]
