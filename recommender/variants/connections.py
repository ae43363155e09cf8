"""Neighbours weighted by the connections that they share in the follow graph (thesis ch. 5)."""

import numpy as np

from recommender.arrays import Floats, Indices
from recommender.config import Config
from recommender.graph import FollowGraph
from recommender.neighbors import Neighborhoods


class ConnectedNeighborhoods:
    """Taste picks the neighbours; each shared connection adds `follow_weight` of a similarity."""

    def __init__(self, by_taste: Neighborhoods, graph: FollowGraph, config: Config) -> None:
        self._by_taste, self._graph, self._weight = by_taste, graph, config.follow_weight
        self._version = graph.version

    def update(self, now: int) -> Indices:
        """After a change to the graph, any member with a neighbour may have a new list."""
        changed = self._by_taste.update(now)
        if self._version == self._graph.version:
            return changed
        self._version = self._graph.version
        members = np.arange(len(self._graph.members), dtype=np.int32)
        return np.union1d(changed, members[self._by_taste.top(members)[1].any(axis=1)])

    def top(self, members: Indices) -> tuple[Indices, Floats]:
        others, similarities = self._by_taste.top(members)
        if not similarities.any():
            return others, similarities
        shared = self._graph.shared_connections(members, others)
        similarities = (similarities * (1 + self._weight * shared)).astype(np.float32)
        order = np.lexsort((self._graph.members.ids[others], -similarities))
        return np.take_along_axis(others, order, 1), np.take_along_axis(similarities, order, 1)
