"""One direction of the follow graph: for each node, the set of nodes that it is joined to."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from recommender.arrays import Ids, Indices, grown
from recommender.rows import GrowingRows, Rows, unsigned
from recommender.workers import kernel

TALLY = np.dtype([("weight", np.float32), ("count", np.int32)])


class Reach(NamedTuple):
    """The nodes one step from some sources: from how many, and those sources' summed weight."""

    nodes: Indices
    counts: Indices
    weights: NDArray[np.floating]

    def where(self, chosen: NDArray[np.bool_] | NDArray[np.integer]) -> "Reach":
        return Reach._make(column[chosen] for column in self)


class Edges:
    """Rows of distinct targets, in no order. A change costs the length of the rows it touches."""

    def __init__(self) -> None:
        self._rows = GrowingRows(np.dtype(np.int32))
        # Working space, one place for each target. Every use leaves it zeroed.
        self._marks = np.zeros(0, np.bool_)
        self._tallies = np.zeros(0, TALLY)

    def resize(self, sources: int, targets: int) -> None:
        self._rows.view(sources)
        self._marks = grown(self._marks, targets)
        self._tallies = grown(self._tallies, targets)

    def of(self, sources: Indices) -> tuple[Indices, Indices]:
        """The edges that leave these sources, as (sources, targets), in the order asked."""
        return self._rows.take(sources)

    def degrees(self, sources: Indices) -> Ids:
        start, end, _ = self._rows.view()
        return end[sources] - start[sources]

    def leads_to(self, sources: Indices, targets: Indices) -> NDArray[np.bool_]:
        """Whether any of the sources has an edge to each target."""
        own = self.of(sources)[1]
        self._marks[own] = True
        found = self._marks[targets]
        self._marks[own] = False
        return found

    def add(self, sources: Indices, targets: Indices) -> None:
        touched, _ = self._rows.reserve_each(sources)
        _append(self._rows.view(), sources, targets)
        _drop_repeats(self._rows.view(), touched, self._marks)

    def remove(self, sources: Indices, targets: Indices) -> None:
        order = np.argsort(sources)
        _remove(self._rows.view(), sources[order], targets[order], self._marks)

    def pack(self) -> None:
        """Let go of the memory that still holds removed edges."""
        self._rows.pack()

    def reach(self, sources: Indices, weights: NDArray[np.floating], least: int = 1) -> Reach:
        """The targets that at least `least` of these sources lead to. Sums go in source order."""
        room = int(self.degrees(sources).sum()) + 1
        reach = Reach(
            np.empty(room, np.int32), np.empty(room, np.int32), np.empty(room, np.float32)
        )
        weights = weights.astype(np.float32)
        found = _spread(self._rows.view(), sources, weights, least, self._tallies, *reach)
        return Reach._make(column[:found] for column in reach)

    def overlaps(self, sources: Indices, others: Indices, selves: Indices) -> Indices:
        """How many targets each source shares with each of its `others`, (sources, n), -1 padded.

        `selves` is the target that stands for each source, or -1: an edge to it counts too.
        """
        shared = np.zeros(others.shape, np.int32)
        _overlaps(self._rows.view(), sources, others, selves, self._marks, shared)
        return shared


@kernel
def _append(rows: Rows, sources: Indices, targets: Indices) -> None:
    for edge in range(len(sources)):
        rows.entries[rows.end[sources[edge]]] = targets[edge]
        rows.end[sources[edge]] += 1


@kernel
def _drop_repeats(rows: Rows, sources: Indices, marks: NDArray[np.bool_]) -> None:
    start, end, entries = rows
    for source in sources:
        kept = start[source]
        for place in range(start[source], end[source]):
            target = entries[unsigned(place)]
            entries[unsigned(kept)] = target
            kept += not marks[unsigned(target)]
            marks[unsigned(target)] = True
        end[source] = kept
        for place in range(start[source], kept):
            marks[unsigned(entries[unsigned(place)])] = False


@kernel
def _remove(rows: Rows, sources: Indices, targets: Indices, marks: NDArray[np.bool_]) -> None:
    """`sources` are sorted, so that each row is walked once."""
    start, end, entries = rows
    first = 0
    for edge in range(len(sources)):
        source = sources[edge]
        marks[targets[edge]] = True
        if edge + 1 < len(sources) and sources[edge + 1] == source:
            continue
        kept = start[source]
        for place in range(start[source], end[source]):
            target = entries[unsigned(place)]
            entries[unsigned(kept)] = target
            kept += not marks[unsigned(target)]
        end[source] = kept
        for marked in range(first, edge + 1):
            marks[targets[marked]] = False
        first = edge + 1


@kernel
def _spread(
    rows: Rows,
    sources: Indices,
    source_weights: NDArray[np.float32],
    least: int,
    tallies: NDArray[np.void],
    nodes: Indices,
    counts: Indices,
    weights: NDArray[np.float32],
) -> int:
    start, end, entries = rows
    touched = 0
    for n in range(len(sources)):
        weight = source_weights[n]
        for place in range(start[sources[n]], end[sources[n]]):
            target = entries[unsigned(place)]
            tally = tallies[unsigned(target)]
            nodes[unsigned(touched)] = target
            touched += tally["count"] == 0
            tally["count"] += 1
            tally["weight"] += weight
    found = 0
    for n in range(touched):
        tally = tallies[unsigned(nodes[n])]
        nodes[found], counts[found], weights[found] = nodes[n], tally["count"], tally["weight"]
        found += tally["count"] >= least
        tally["count"], tally["weight"] = 0, 0
    return found


@kernel
def _overlaps(
    rows: Rows,
    sources: Indices,
    others: Indices,
    selves: Indices,
    marks: NDArray[np.bool_],
    shared: Indices,
) -> None:
    start, end, entries = rows
    for n in range(len(sources)):
        source = sources[n]
        if source < 0:
            continue
        for place in range(start[source], end[source]):
            marks[entries[place]] = True
        for column in range(others.shape[1]):
            other = others[n, column]
            if other < 0:
                continue
            count = 1 if selves[other] >= 0 and marks[selves[other]] else 0
            for place in range(start[other], end[other]):
                target = entries[unsigned(place)]
                count += marks[unsigned(target)] | (target == selves[source])
            shared[n, column] = count
        for place in range(start[source], end[source]):
            marks[entries[place]] = False
