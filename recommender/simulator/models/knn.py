"""The slides' nearest-neighbour methods, between members and between items."""

import warnings

import numpy as np
from scipy.sparse import csr_matrix, identity

from recommender.arrays import Ids
from recommender.simulator.data import Votes
from recommender.simulator.metrics import Floats
from recommender.simulator.models.sparse import best_products, neighbor_means, unit_rows


class _Neighbors:
    """Predicts the weighted mean of the nearest votes, by the cosine of likes and dislikes."""

    by_item = False

    def __init__(self, neighbors: int) -> None:
        self.neighbors = neighbors

    def fit(self, past: Votes, now: int) -> None:
        self.past = past
        self.signs = past.matrix()
        self.likes = self.signs.maximum(0)

    def predict(self, members: Ids, items: Ids) -> Floats:
        return np.clip((1 + self._means(self.signs, members, items)) / 2, 0, 1)

    def rate(self, members: Ids, items: Ids) -> Floats:
        means = self._means(self.past.matrix(self.past.grades), members, items)
        return np.nan_to_num(means, nan=self.past.grades.mean())

    def _means(self, values: csr_matrix, members: Ids, items: Ids) -> Floats:
        if self.by_item:
            units = unit_rows(self.signs.T.tocsr())
            return neighbor_means(units, values.T.tocsr(), items, members, self.neighbors)
        return neighbor_means(unit_rows(self.signs), values, members, items, self.neighbors)


class UserKnn(_Neighbors):
    """Lists the likes of the members who voted on the same items, whichever way they voted."""

    def recommend(self, members: Ids, k: int) -> Ids:
        units = unit_rows(abs(self.signs))
        count = self.past.member_count
        selves = identity(count, format="csr")[members]
        others, weights = best_products(
            units[members], units.T.tocsr(), selves, min(self.neighbors, count)
        )
        rows, places = np.nonzero(others >= 0)
        entries = weights[rows, places], (rows, others[rows, places])
        nearest = csr_matrix(entries, shape=(len(members), count))
        return best_products(nearest, self.likes, self.signs[members], k)[0]


class ItemKnn(_Neighbors):
    """Lists the items nearest to a member's likes, by implicit's cosine model."""

    by_item = True

    def __init__(self, neighbors: int, threads: int | None) -> None:
        # Imported here, so that a run of the user-kNN alone does not wait for it.
        from implicit.nearest_neighbours import CosineRecommender

        super().__init__(neighbors)
        # implicit counts an item among its own neighbours.
        self.model = CosineRecommender(K=neighbors + 1, num_threads=threads or 0)

    def fit(self, past: Votes, now: int) -> None:
        super().fit(past, now)
        self.model.K = min(self.model.K, past.item_count)
        with warnings.catch_warnings():
            # It warns of the matrix format that its own normalisation step returns.
            warnings.filterwarnings("ignore", "Method expects CSR input")
            self.model.fit(self.likes.astype(np.float64), show_progress=False)

    def recommend(self, members: Ids, k: int) -> Ids:
        return best_products(self.likes[members], self.model.similarity, self.signs[members], k)[0]
