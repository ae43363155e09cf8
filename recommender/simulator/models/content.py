"""Content alone: TF-IDF on each item's words, hashtags, link domains and author."""

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer

from recommender import terms
from recommender.arrays import Ids
from recommender.simulator.data import Catalog, Votes
from recommender.simulator.metrics import Floats
from recommender.simulator.models.sparse import best_products, unit_rows
from recommender.simulator.options import SimulationError


class Content:
    """A member is the sum of the items they liked less those they disliked."""

    counts: csr_matrix | None = None

    def fit(self, past: Votes, now: int) -> None:
        if self.counts is None:
            self.counts = _term_counts(past.catalog)
        self.past, known = past, past.voted_items()
        # Rarity is judged on the items so far, and only they can be listed.
        self.vectors = TfidfTransformer().fit(self.counts[known]).transform(self.counts)
        self.by_term = self.vectors.multiply(known[:, None]).T.tocsr()

    def recommend(self, members: Ids, k: int) -> Ids:
        voted = self.past.matrix(members=members)
        return best_products(voted @ self.vectors, self.by_term, voted, k)[0]

    def predict(self, members: Ids, items: Ids) -> Floats:
        voters, rows = np.unique(members, return_inverse=True)
        tastes = unit_rows(self.past.matrix(members=voters) @ self.vectors)
        # Only the items' few terms are looked up: one member's taste can hold every term there is.
        products = self.vectors[items].tocoo()
        if products.nnz:
            tastes.sum_duplicates()
            products.data *= tastes[rows[products.row], products.col].A1
        cosines = np.bincount(products.row, products.data, len(members))
        return np.clip((1 + cosines) / 2, 0, 1)


def _term_counts(catalog: Catalog) -> csr_matrix:
    items = [
        terms.extract(text) + ([f"author:{author}"] if author >= 0 else [])
        for text, author in zip(catalog.texts, catalog.authors.tolist(), strict=True)
    ]
    if not any(items):
        raise SimulationError("the content model needs words or authors: give them with --items")
    return CountVectorizer(analyzer=list, dtype=np.float32).fit_transform(items)
