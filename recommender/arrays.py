"""Array types and helpers, and the checks that the engine's arguments pass."""

import math
import mmap
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

Ids = NDArray[np.int64]
Indices = NDArray[np.int32]
Floats = NDArray[np.float32]

# Far enough for any clock, and near enough that the difference of two times cannot overflow.
MAX_TIME = 2**61
MAPPED_FROM_BYTES = 2**21


def integers(name: str, values: ArrayLike) -> Ids:
    """A flat, contiguous int64 array. Floats are refused: they round ids past 2**53."""
    array = np.asarray(values)
    if array.ndim != 1:
        raise ValueError(f"{name} must be one-dimensional, not of shape {array.shape}")
    if array.size and array.dtype.kind not in "iu":
        raise ValueError(f"{name} must be 64-bit integers, not {array.dtype}")
    if array.size and array.dtype == np.uint64 and array.max() >= 2**63:
        raise ValueError(f"{name} must fit in 63 bits, but holds {array.max()}")
    # Numba would compile a second copy of each kernel for read-only arrays.
    return np.require(array, np.int64, ["C", "W"])


def within(name: str, values: ArrayLike, least: int, most: int = 2**63 - 1) -> Ids:
    array = integers(name, values)
    if array.size and (array.min() < least or (most < 2**63 - 1 and array.max() > most)):
        bad = array[(array < least) | (array > most)][0]
        raise ValueError(f"{name} must lie from {least} to {most}, but holds {bad}")
    return array


def require_same_length(**arrays: Any) -> None:
    if len({len(array) for array in arrays.values()}) > 1:
        lengths = ", ".join(f"{name} has {len(array)}" for name, array in arrays.items())
        raise ValueError(f"the arguments must be equally long, but {lengths}")


def mapped_zeros(shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """Zeros that take up memory only once they are written to, and give it back when dropped.

    malloc keeps what is freed: arrays that are replaced as they grow would leave a third as much
    again behind.
    """
    size = math.prod(shape) * np.dtype(dtype).itemsize
    if size < MAPPED_FROM_BYTES:
        return np.zeros(shape, dtype)
    pages = mmap.mmap(-1, size, mmap.MAP_PRIVATE)
    # As NumPy does for its own large arrays. Not every system has huge pages.
    with suppress(AttributeError, OSError):
        pages.madvise(mmap.MADV_HUGEPAGE)
    return np.ndarray(shape, dtype, pages)


def grown(array: NDArray[Any], size: int, fill: float = 0) -> NDArray[Any]:
    """`array` if it has `size` rows already, or else a copy with that many and some to spare."""
    if size <= len(array):
        return array
    larger = mapped_zeros((size + size // 8 + 16, *array.shape[1:]), array.dtype)
    larger[: len(array)] = array
    if fill:
        larger[len(array) :] = fill
    return larger


def best_by_id(scores: NDArray[np.number], ids: Ids, k: int) -> Ids:
    """The places of the `k` highest scores, best first. Ties go to the lower id."""
    places = leading(scores, k)
    return places[np.lexsort((ids[places], -scores[places]))[:k]]


def leading(scores: NDArray[np.number], k: int) -> Ids:
    """The places of the `k` highest scores, and of all that tie with them."""
    if not 0 < k < len(scores):
        return np.arange(len(scores) if k else 0)
    return np.flatnonzero(scores >= np.partition(scores, -k)[-k])
