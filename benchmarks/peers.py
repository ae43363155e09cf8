"""Other libraries' searches for each row's most similar rows, on the engine's own weights."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import similaripy
from implicit.nearest_neighbours import all_pairs_knn
from scipy import sparse
from sparse_dot_topn import sp_matmul_topn

from recommender import Config
from recommender.arrays import Ids
from recommender.config import DAY


class Matrices(NamedTuple):
    """Unit rows of decayed likes, one for each of `members`, and their transpose."""

    members: Ids
    rows: sparse.csr_matrix
    columns: sparse.csr_matrix


def build_matrices(votes: Ids, now: int, config: Config) -> Matrices:
    """For votes (4, n) that repeat no pair, and of which none has expired."""
    assert config.half_life_days
    members, tweets, _, times = votes[:, votes[2] > 0]
    members, row = np.unique(members, return_inverse=True)
    weights = np.exp2((times - now) / (config.half_life_days * DAY))
    weights /= np.sqrt(np.bincount(row, weights**2))[row]
    column = np.unique(tweets, return_inverse=True)[1]
    rows = sparse.csr_matrix((weights.astype(np.float32), (row, column)))
    return Matrices(members, rows, rows.T.tocsr())


Search = Callable[[], sparse.spmatrix]


def searches(matrices: Matrices, neighbors: int, threads: int) -> dict[str, Search]:
    _, rows, columns = matrices
    # They count each member among their own neighbours.
    top = neighbors + 1
    doubles = columns.astype(np.float64)
    return {
        "sparse_dot_topn": lambda: sp_matmul_topn(rows, columns, top, n_threads=threads),
        "similaripy": lambda: similaripy.dot_product(
            rows, columns, k=top, verbose=False, num_threads=threads
        ),
        "implicit": lambda: all_pairs_knn(doubles, top, num_threads=threads, show_progress=False),
    }
