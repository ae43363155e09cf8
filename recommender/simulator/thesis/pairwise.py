"""The compare phase as the thesis's simulator does it: intersect the sets of every pair."""

import heapq

import numpy as np

from recommender.simulator.data import Votes


def like_sets(votes: Votes) -> list[set[int]]:
    likes = votes.likes().matrix()
    return [set(items.tolist()) for items in np.split(likes.indices, likes.indptr[1:-1])]


def nearest(sets: list[set[int]], member: int, neighbors: int) -> list[tuple[float, int]]:
    """The members with the largest Jaccard similarity to this one, as (similarity, member)."""
    own, similar = sets[member], []
    for other, theirs in enumerate(sets):
        if other != member and (shared := len(own & theirs)):
            similar.append((shared / (len(own) + len(theirs) - shared), other))
    return heapq.nlargest(neighbors, similar)
