"""The follow graph, and the accounts that it suggests."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from recommender.arrays import Ids, best_by_id, integers
from recommender.graph.network import Network
from recommender.graph.prediction import blend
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
        new = ~_among(authors, self.barred(member))
        authors, liked = authors[new], liked[new]
        backed, follows, support = self._backed(member, authors, k)
        accounts, places = np.unique(np.append(backed, authors), return_inverse=True)
        supports, backers, likes = np.zeros((3, len(accounts)))
        supports[places[: len(backed)]], backers[places[: len(backed)]] = support, follows
        likes[places[len(backed) :]] = liked
        scores = supports + likes / (likes + HALF_LIKES)
        return [
            Suggestion(int(accounts[n]), float(scores[n]), int(backers[n]), int(likes[n]))
            for n in best_by_id(scores, accounts, k)
        ]

    def barred(self, member: int) -> Ids:
        """What must not be suggested: the member's own account and all followed, ascending."""
        return np.sort(np.append(self.followed(member), self.account_of([member])))

    def _backed(self, member: int, authors: Ids, k: int) -> tuple[Ids, np.ndarray, np.ndarray]:
        """New accounts that enough members follow: ids, how many do, and a score up to 1.

        Only the graph's best `k`, and liked authors, can end up on the list.
        """
        index = self.members.find(integers("member", [member]))
        if index[0] < 0 or not self.following.degrees(index)[0]:
            return np.zeros(0, np.int64), np.zeros(0), np.zeros(0)
        reach = blend(self, index, MIN_FOLLOWS)
        reach = reach.where(~self.following.leads_to(index, reach.nodes))
        ids = self.accounts.ids[reach.nodes]
        reach.weights[ids == self.account_of([member])] = 0
        kept = _among(ids, authors)
        kept[best_by_id(reach.weights, ids, k)] = True
        kept &= reach.weights > 0
        return ids[kept], reach.counts[kept], reach.weights[kept] / reach.weights.max(initial=0)


def _among(ids: Ids, ascending: Ids) -> NDArray[np.bool_]:
    """As np.isin, which takes several times longer on arrays this small."""
    return np.append(ascending, -1)[ascending.searchsorted(ids)] == ids
