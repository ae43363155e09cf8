"""Sparse arithmetic that keeps one row of scores in memory at a time."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from recommender.arrays import Ids
from recommender.simulator.metrics import Floats
from recommender.workers import kernel, subkernel

Rows = tuple[Ids, NDArray[np.int32], NDArray[np.float32]]


def unit_rows(matrix: csr_matrix) -> csr_matrix:
    lengths = np.sqrt(np.asarray(matrix.power(2).sum(axis=1)).ravel())
    scaled = matrix.copy()
    scaled.data /= np.repeat(np.where(lengths > 0, lengths, 1), np.diff(matrix.indptr))
    return scaled


def best_products(
    left: csr_matrix, right: csr_matrix, barred: csr_matrix, k: int
) -> tuple[Ids, Floats]:
    """The k largest positive entries in each row of left @ right, apart from the barred ones.

    returns: their columns, padded with -1, and their values; ties go to the lower column
    """
    return _best_products(_rows(left), _rows(right), _rows(barred), right.shape[1], k)


def best_columns(scores: NDArray[np.float32], barred: csr_matrix, k: int) -> Ids:
    """As `best_products`, of a dense matrix whose entries may have any sign. Overwrites it."""
    scores[barred.nonzero()] = -np.inf
    return _best_columns(scores, k)


def neighbor_means(
    units: csr_matrix, values: csr_matrix, rows: Ids, columns: Ids, neighbors: int
) -> Floats:
    """For each (row, column), the weighted mean of that column in the nearest rows that have it.

    units:   the rows as unit vectors, whose products are the weights; only positive ones count
    values:  what is averaged, with the same entries as `units`
    returns: NaN where no such row exists
    """
    order = np.argsort(rows, kind="stable")
    by_column = _rows(units.T.tocsr()), _rows(values.T.tocsr())
    means = np.empty(len(rows))
    means[order] = _neighbor_means(_rows(units), *by_column, rows[order], columns[order], neighbors)
    return means


def _rows(matrix: csr_matrix) -> Rows:
    """Fixed types, so that each kernel is compiled once."""
    return (
        matrix.indptr.astype(np.int64, copy=False),
        matrix.indices.astype(np.int32, copy=False),
        matrix.data.astype(np.float32, copy=False),
    )


@subkernel
def _accumulate(left: Rows, row: int, right: Rows, sums: Floats, touched: Ids, marks: Ids) -> int:
    """Leave one row of left @ right in `sums`, at the columns marked with the row's number."""
    (left_start, middles, weights), (right_start, columns, values) = left, right
    count = 0
    for at in range(left_start[row], left_start[row + 1]):
        weight, middle = weights[at], middles[at]
        for entry in range(np.uint64(right_start[middle]), np.uint64(right_start[middle + 1])):
            column = np.uint32(columns[entry])
            if marks[column] != row:
                marks[column], sums[column], touched[count] = row, 0.0, column
                count += 1
            sums[column] += weight * values[entry]
    return count


@subkernel
def _offer(keys: Ids, scores: Floats, key: int, score: float) -> None:
    """Insert into a list that is kept best first, over its last entry."""
    at = len(keys) - 1
    while at and (score > scores[at - 1] or (score == scores[at - 1] and key < keys[at - 1])):
        keys[at], scores[at] = keys[at - 1], scores[at - 1]
        at -= 1
    keys[at], scores[at] = key, score


@kernel
def _best_products(left: Rows, right: Rows, barred: Rows, width: int, k: int) -> tuple[Ids, Floats]:
    height = len(left[0]) - 1
    best, scores = np.full((height, k), -1, np.int64), np.zeros((height, k))
    sums, touched, marks = np.zeros(width), np.zeros(width, np.int64), np.full(width, -1, np.int64)
    for row in range(height):
        count = _accumulate(left, row, right, sums, touched, marks)
        for at in range(barred[0][row], barred[0][row + 1]):
            sums[barred[1][at]] = 0.0
        for column in touched[:count]:
            score, lowest = sums[column], scores[row, k - 1]
            if score > lowest or (score == lowest and column < best[row, k - 1]):
                _offer(best[row], scores[row], column, score)
    return best, scores


@kernel
def _best_columns(dense: NDArray[np.float32], k: int) -> Ids:
    best, scores = np.full((len(dense), k), -1, np.int64), np.full((len(dense), k), -np.inf)
    for row in range(len(dense)):
        for column in range(dense.shape[1]):
            if dense[row, column] > scores[row, k - 1]:
                _offer(best[row], scores[row], column, np.float64(dense[row, column]))
    return best


@subkernel
def _kth_largest(pool: Floats, count: int, k: int, spare: Floats) -> float:
    """Quickselect among the first `count`, with no branch to mispredict. Overwrites both arrays."""
    while True:
        pivot, above, below = pool[count // 2], 0, 0
        for at in range(count):
            value = pool[at]
            pool[np.uint32(above)] = spare[np.uint32(below)] = value
            above += value > pivot
            below += value < pivot
        if k <= above:
            count = above
        elif k <= count - below:
            return pivot
        else:
            pool, spare, k, count = spare, pool, k - (count - below), below


@kernel
def _neighbor_means(
    units: Rows, units_by_column: Rows, by_column: Rows, rows: Ids, columns: Ids, neighbors: int
) -> Floats:
    size, (start, others, values) = len(units[0]) - 1, by_column
    sums, touched, marks = np.zeros(size), np.zeros(size, np.int64), np.full(size, -1, np.int64)
    pool, spare = np.zeros(size + 1), np.zeros(size + 1)
    means, filled = np.full(len(rows), np.nan), 0
    for pair in range(len(rows)):
        row, column = rows[pair], columns[pair]
        if pair == 0 or row != rows[pair - 1]:
            for other in touched[:filled]:
                sums[other] = 0.0
            filled = _accumulate(units, row, units_by_column, sums, touched, marks)
            sums[row] = 0.0
        entries, count = range(np.uint64(start[column]), np.uint64(start[column + 1])), 0
        for entry in entries:
            pool[count] = sums[np.uint32(others[entry])]
            count += pool[count] > 0
        if count:
            # Rows that tie with the last of the nearest count too.
            least = _kth_largest(pool, count, min(neighbors, count), spare)
            total = weights = 0.0
            for entry in entries:
                weight = sums[np.uint32(others[entry])]
                weight *= weight >= least
                total += weight * values[entry]
                weights += weight
            means[pair] = total / weights
    return means
