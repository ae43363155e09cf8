"""Matrix factorisation: the slides' two, for ratings and for ranking, and implicit's ALS."""

from functools import partial
from typing import Any

import numpy as np
from implicit.cpu.als import AlternatingLeastSquares
from implicit.cpu.bpr import BayesianPersonalizedRanking
from implicit.recommender_base import ModelFitError
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from recommender.arrays import Ids
from recommender.simulator.data import Votes
from recommender.simulator.metrics import Floats
from recommender.simulator.models.sparse import best_columns
from recommender.simulator.options import SimulationError
from recommender.workers import kernel

SCORES_AT_ONCE = 1_000_000
# These products are too small to share out: more threads only spin, and implicit warns of them.
_one_blas_thread = partial(ThreadpoolController().limit, limits=1, user_api="blas")


def _best(member_factors: NDArray, item_factors: NDArray, past: Votes, members: Ids, k: int) -> Ids:
    """The largest products among the items that have votes, a few members at a time."""
    known = np.flatnonzero(past.voted_items())
    voted, vectors = past.matrix(members=members)[:, known], item_factors[known].astype(np.float32)
    tastes = member_factors[members].astype(np.float32)
    step = max(SCORES_AT_ONCE // len(known), 1)
    blocks = (slice(start, start + step) for start in range(0, len(members), step))
    with _one_blas_thread():
        scores = ((tastes[rows] @ vectors.T, voted[rows]) for rows in blocks)
        best = np.concatenate([best_columns(block, barred, k) for block, barred in scores])
    return np.where(best >= 0, known[best], -1)


def _epochs_for(epochs: int, before: int, now: int) -> int:
    """A later fit goes on from the last, for longer the more of the votes are new."""
    return min(epochs, int(np.ceil(4 * epochs * (now - before) / now)))


class _LeastSquares:
    """mean + x·y with a penalty on both, by coordinate descent on members and items in turn.

    Row 0 of x and row 1 of y are fixed at 1, which makes the rows that they meet into biases.
    """

    def __init__(self, past: Votes, factors: int, regularization: float, seed: int) -> None:
        self.regularization, self.fitted = regularization, 0
        self.x = np.zeros((factors + 2, past.member_count))
        self.y = np.zeros((factors + 2, past.item_count))
        self.x[0] = self.y[1] = 1
        self.y[2:] = np.random.default_rng(seed).normal(0, 0.1, self.y[2:].shape)

    def fit(self, past: Votes, targets: Floats, epochs: int) -> None:
        self.mean, self.spread = targets.mean(), targets.std() or 1.0
        self.lowest, self.highest = targets.min(), targets.max()
        # Standard units let one penalty suit every rating scale.
        errors = (targets - self.mean) / self.spread
        epochs = _epochs_for(epochs, self.fitted, len(past))
        _descend(self.x, self.y, past.members, past.items, errors, self.regularization, epochs)
        self.fitted = len(past)

    def estimate(self, members: Ids, items: Ids) -> Floats:
        products = sum(x[members] * y[items] for x, y in zip(self.x, self.y, strict=True))
        return np.clip(self.mean + self.spread * products, self.lowest, self.highest)


@kernel
def _solve(
    free: Floats, own: Ids, fixed: Floats, other: Ids, errors: Floats, penalty: float
) -> None:
    """Set one factor of one side to its best values, and bring the errors up to date."""
    pull, weight = np.zeros(len(free)), np.full(len(free), penalty)
    for vote in range(len(errors)):
        partner = fixed[other[vote]]
        pull[own[vote]] += errors[vote] * partner
        weight[own[vote]] += partner * partner
    for row in range(len(free)):
        pull[row] = (pull[row] - penalty * free[row]) / weight[row]
        free[row] += pull[row]
    for vote in range(len(errors)):
        errors[vote] -= pull[own[vote]] * fixed[other[vote]]


def _descend(
    x: Floats, y: Floats, members: Ids, items: Ids, errors: Floats, penalty: float, epochs: int
) -> None:
    for member_factor, item_factor in zip(x, y, strict=True):
        errors -= member_factor[members] * item_factor[items]
    for _ in range(epochs):
        for factor in range(len(x)):
            if factor != 0:
                _solve(x[factor], members, y[factor], items, errors, penalty)
            if factor != 1:
                _solve(y[factor], items, x[factor], members, errors, penalty)


class RatingFactors:
    """Fits the votes that were cast, and so learns nothing from a file of likes alone."""

    def __init__(self, factors: int, epochs: int, regularization: float, seed: int) -> None:
        self.epochs, self.shape = epochs, (factors, regularization, seed)
        self.solvers: dict[str, _LeastSquares] = {}

    def fit(self, past: Votes, now: int) -> None:
        self.past = past
        for column in ("values", "grades") if past.catalog.graded else ("values",):
            if column not in self.solvers:
                self.solvers[column] = _LeastSquares(past, *self.shape)
            self.solvers[column].fit(past, getattr(past, column).astype(np.float64), self.epochs)

    def recommend(self, members: Ids, k: int) -> Ids:
        solver = self.solvers["values"]
        return _best(solver.x.T, solver.y.T, self.past, members, k)

    def predict(self, members: Ids, items: Ids) -> Floats:
        return (1 + self.solvers["values"].estimate(members, items)) / 2

    def rate(self, members: Ids, items: Ids) -> Floats:
        return self.solvers["grades"].estimate(members, items)


class _ImplicitFactors:
    """One of implicit's models, fitted on the likes. Its scores are not chances."""

    def __init__(self, model: Any, epochs: int) -> None:
        self.model, self.epochs, self.fitted = model, epochs, 0

    def fit(self, past: Votes, now: int) -> None:
        self.past, self.likes = past, past.likes()
        if len(self.likes):
            self.model.iterations = _epochs_for(self.epochs, self.fitted, len(self.likes))
            try:
                with _one_blas_thread():
                    self.model.fit(self.likes.matrix(), show_progress=False)
            except ModelFitError as error:
                raise SimulationError(
                    "the factors diverged: try another --learning-rate or --regularization"
                ) from error
            self.fitted = len(self.likes)

    def recommend(self, members: Ids, k: int) -> Ids:
        if not self.fitted:
            return np.full((len(members), k), -1)
        lists = _best(self.model.user_factors, self.model.item_factors, self.past, members, k)
        return np.where(self.likes.voters()[members, None], lists, -1)


class PairwiseFactors(_ImplicitFactors):
    def __init__(
        self, factors: int, epochs: int, regularization: float, learning_rate: float, seed: int
    ) -> None:
        # Threads would race on the factors, and the seed would no longer fix the result.
        model = BayesianPersonalizedRanking(
            factors, learning_rate, regularization, num_threads=1, random_state=seed
        )
        super().__init__(model, epochs)


class ConfidenceFactors(_ImplicitFactors):
    def __init__(self, factors: int, epochs: int, regularization: float, seed: int) -> None:
        with _one_blas_thread():
            model = AlternatingLeastSquares(
                factors, regularization, alpha=10.0, num_threads=1, random_state=seed
            )
        super().__init__(model, epochs)
