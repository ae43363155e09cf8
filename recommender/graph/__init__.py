"""The follow graph, and the accounts that it suggests."""

import numpy as np
from numpy.typing import ArrayLike

from recommender.arrays import Ids, integers
from recommender.graph.network import Network
from recommender.graph.prediction import best, blend
from recommender.results import Suggestion

__all__ = ["MIN_FOLLOWS", "FollowGraph"]

# With fewer, a suggestion could give away whom one member follows.
MIN_FOLLOWS = 3
# This many liked tweets count for half as much as the graph's best suggestion.
HALF_LIKES = 3


class FollowGraph(Network):
    def suggest(self, member: int, k: int, liked_authors: ArrayLike = ()) -> list[Suggestion]:
        """Accounts to follow, best first.

        liked_authors: the author of each tweet that the member likes; -1 is unknown
        """
        if k < 0:
            raise ValueError(f"k must be from 0 up, not {k}")
        authors = integers("liked_authors", liked_authors)
        authors, liked = np.unique(authors[authors >= 0], return_counts=True)
        barred = self.barred(member)
        backed, follows, support = self._backed(member, barred)
        # Only the graph's leaders, and the liked authors, can end up among the best.
        kept = np.isin(backed, authors, assume_unique=True)
        kept[best(support, backed, k)] = True
        new = np.isin(authors, barred, invert=True)
        accounts, places = np.unique(np.append(backed[kept], authors[new]), return_inverse=True)
        table = np.zeros((3, len(accounts)))
        table[:2, places[: kept.sum()]] = support[kept], follows[kept]
        table[2, places[kept.sum() :]] = liked[new]
        supports, backers, likes = table
        scores = supports + likes / (likes + HALF_LIKES)
        return [
            Suggestion(int(accounts[n]), float(scores[n]), int(backers[n]), int(likes[n]))
            for n in best(scores, accounts, k)
        ]

    def barred(self, member: int) -> Ids:
        """What must not be suggested: the member's own account, and those already followed."""
        return np.append(self.followed(member), self.account_of([member]))

    def _backed(self, member: int, barred: Ids) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """New accounts that enough members follow: ids, how many do, and a score up to 1."""
        index = self.members.find(integers("member", [member]))
        if index[0] < 0:
            return np.zeros(0, np.int64), np.zeros(0, np.int32), np.zeros(0)
        reach = blend(self, index, MIN_FOLLOWS)
        reach = reach.where(np.isin(reach.nodes, self.accounts.find(barred), invert=True))
        support = reach.weights / reach.weights.max(initial=0)
        return self.accounts.ids[reach.nodes], reach.counts, support
