"""The metrics of the thesis's §4.2 and of the slides, on plain arrays."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from recommender.arrays import Ids

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


def list_scores(hits: Flags, relevant: Ids) -> dict[str, Floats]:
    """Precision, recall, average precision and nDCG of each list.

    hits:     (lists, k), whether each place holds a liked item; an empty place is a miss
    relevant: (lists,), how many liked items there were to find, at least 1
    """
    places = np.arange(1, hits.shape[1] + 1)
    found, findable = hits.sum(axis=1), np.minimum(relevant, len(places))
    discount = 1 / np.log2(places + 1)
    return {
        "precision": found / len(places),
        "recall": found / relevant,
        "map": (hits * hits.cumsum(axis=1) / places).sum(axis=1) / findable,
        "ndcg": hits @ discount / discount.cumsum()[findable - 1],
    }


def turnover(members: Ids, lists: Ids) -> tuple[Ids, Floats, Floats]:
    """Diversity (eq. 4.14) and novelty (eq. 4.15) of each list but a member's first.

    members: (lists,); lists: (lists, k) in time order, padded with -1
    returns: the rows judged; the share of each that was not in the member's previous list;
             and the share that was in none of their earlier lists
    """
    order = np.argsort(members, kind="stable")
    members, lists = members[order], lists[order]
    rows, places = np.nonzero(lists >= 0)
    items = lists[rows, places]
    by_pair = np.lexsort((rows, items, members[rows]))
    rows, items = rows[by_pair], items[by_pair]
    again = np.zeros(len(rows), dtype=bool)
    again[1:] = (items[1:] == items[:-1]) & (members[rows[1:]] == members[rows[:-1]])
    kept = again & (np.diff(rows, prepend=-1) == 1)
    later = np.flatnonzero(members[1:] == members[:-1]) + 1
    diversity, novelty = (
        np.bincount(rows[new], minlength=len(lists))[later] / lists.shape[1]
        for new in (~kept, ~again)
    )
    return order[later], diversity, novelty


def confusion(liked: Flags, guessed: Flags) -> dict[str, int]:
    return {
        "true_positives": int(np.sum(liked & guessed)),
        "false_positives": int(np.sum(~liked & guessed)),
        "false_negatives": int(np.sum(liked & ~guessed)),
        "true_negatives": int(np.sum(~liked & ~guessed)),
    }


def placements(liked: Flags, chances: Floats, groups: Ids) -> Floats:
    """For each vote, the share of its group's opposite votes that it is rightly ordered against.

    A tie counts half, and a vote with no opposite gets NaN. Their mean over a group's likes, or
    over its dislikes, is the group's AUC.
    """
    levels, ranks = np.unique(chances, return_inverse=True)
    floors = groups * len(levels)
    keys = floors + ranks
    shares = np.full(len(liked), np.nan)
    for side in (liked, ~liked):
        opposite = np.sort(keys[~side])
        start, stop = (np.searchsorted(opposite, floors[side] + end) for end in (0, len(levels)))
        below = np.searchsorted(opposite, keys[side]) + np.searchsorted(opposite, keys[side] + 1)
        shares[side] = (below / 2 - start) / np.where(stop > start, stop - start, np.nan)
    return np.where(liked, shares, 1 - shares)


def roc(liked: Flags, chances: Floats, most_points: int = 101) -> tuple[Floats, Floats]:
    """False and true positive rates as the threshold falls. Needs both kinds of vote."""
    levels, ranks = np.unique(-chances, return_inverse=True)
    false, true = (
        np.append(0, np.bincount(ranks[side], minlength=len(levels)).cumsum()) / side.sum()
        for side in (~liked, liked)
    )
    if len(false) <= most_points:
        return false, true
    # Both ends of each long step stay, so that a large tie is drawn as the straight line it is.
    ends = np.searchsorted(false + true, np.linspace(0, 2, most_points // 2))
    kept = np.unique(np.append(ends, np.maximum(ends - 1, 0)))
    return false[kept], true[kept]


@dataclass(frozen=True)
class Estimate:
    """A figure, and how far each member pulls it from its value.

    One member's lists and votes are not independent of each other, so the member is the unit
    of every confidence interval.
    """

    value: float
    pulls: Floats
    members: int

    @property
    def margin(self) -> float | None:
        """Half the width of the 95% interval."""
        if self.members < 2:
            return None
        variance = self.members / (self.members - 1) * float(self.pulls @ self.pulls)
        return float(stdtrit(self.members - 1, 0.975) * np.sqrt(variance))

    def root(self) -> "Estimate":
        value = float(np.sqrt(self.value))
        return Estimate(value, self.pulls / (2 * value or 1), self.members)

    def __sub__(self, other: "Estimate") -> "Estimate":
        """The paired difference between two models that were asked about the same members."""
        return Estimate(self.value - other.value, self.pulls - other.pulls, self.members)


def mean(values: NDArray, members: Ids, member_count: int) -> Estimate | None:
    if not len(values):
        return None
    value = float(values.mean())
    pulls = np.bincount(members, values - value, member_count) / len(values)
    return Estimate(value, pulls, int(np.count_nonzero(np.bincount(members))))


def f1(precision: Estimate, recall: Estimate) -> Estimate:
    """The harmonic mean of the two averages (eq. 4.4)."""
    total = precision.value + recall.value or 1.0
    pulls = 2 * (recall.value**2 * precision.pulls + precision.value**2 * recall.pulls) / total**2
    return Estimate(2 * precision.value * recall.value / total, pulls, precision.members)


def auc(liked: Flags, chances: Floats, members: Ids, member_count: int) -> Estimate | None:
    """The area under the ROC curve of all the votes together."""
    shares = placements(liked, chances, np.zeros_like(members))
    likes, dislikes = (mean(shares[side], members[side], member_count) for side in (liked, ~liked))
    if likes is None or dislikes is None:
        return None
    return Estimate(likes.value, likes.pulls + dislikes.pulls, len(np.unique(members)))


def member_auc(liked: Flags, chances: Floats, members: Ids, member_count: int) -> Estimate | None:
    """The mean AUC within a member: knowing who votes generously earns nothing."""
    shares = placements(liked, chances, members)
    judged = liked & ~np.isnan(shares)
    voters, rows, counts = np.unique(members[judged], return_inverse=True, return_counts=True)
    return mean(np.bincount(rows, shares[judged]) / counts, voters, member_count)
