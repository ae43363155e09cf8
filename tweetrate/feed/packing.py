"""A whole list in one column, so that 50,000 members are 50,000 rows."""

import numpy as np
from numpy.typing import NDArray

from recommender import Ranking, Reason

NEIGHBOR = np.dtype([("member", "<i8"), ("similarity", "<f4")])
_ENTRY = np.dtype([("tweet", "<i8"), ("score", "<f4"), ("reason", "u1")])
_COUNT_BYTES = 2

Packed = bytes | memoryview


def neighbors_pack(members: NDArray[np.int64], similarities: NDArray[np.floating]) -> bytes:
    entries = np.empty(len(members), NEIGHBOR)
    entries["member"], entries["similarity"] = members, similarities
    return entries.tobytes()


def neighbors_unpack(packed: Packed) -> NDArray[np.void]:
    return np.frombuffer(packed, NEIGHBOR)


def ranking_pack(ranking: Ranking) -> bytes:
    """The count, the entries, then one line of text for each entry's term."""
    entries = np.empty(len(ranking), _ENTRY)
    entries["tweet"], entries["score"] = ranking.tweets, ranking.scores
    entries["reason"] = ranking.reasons
    count = len(ranking).to_bytes(_COUNT_BYTES, "little")
    return count + entries.tobytes() + "\n".join(ranking.terms).encode()


def ranking_unpack(packed: Packed | None) -> Ranking:
    """None, from a missing row, is the empty list."""
    packed = bytes(packed or bytes(_COUNT_BYTES))
    count = int.from_bytes(packed[:_COUNT_BYTES], "little")
    entries = np.frombuffer(packed, _ENTRY, count, _COUNT_BYTES)
    terms = packed[_COUNT_BYTES + entries.nbytes :].decode().split("\n")[:count]
    return Ranking(entries["tweet"], entries["score"], entries["reason"], terms)


def community_ranking(tweets: NDArray[np.int64], scores: NDArray[np.number]) -> Ranking:
    reasons = np.full(len(tweets), Reason.COMMUNITY, np.uint8)
    return Ranking(tweets, scores.astype(np.float32), reasons, [""] * len(tweets))
