"""Compiled kernels and the threads that run them.

Kernels release the GIL and run on an ordinary thread pool. Numba's own `parallel=True` takes far
longer to compile, and its OpenMP and TBB layers do not survive a fork.
"""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, TypeVar

import numba

Item = TypeVar("Item")
Result = TypeVar("Result")

Decorator = Callable[[Callable[..., Any]], Any]

_compile: Any = partial(numba.njit, error_model="numpy", no_cfunc_wrapper=True)
kernel: Decorator = _compile(nogil=True, cache=True)
# These two cannot allocate arrays. In return they count no references, which threads that share
# arrays would fight over, and they compile in half the time. Only kernels can call a subkernel.
lean_kernel: Decorator = _compile(nogil=True, cache=True, _nrt=False)
subkernel: Decorator = _compile(no_cpython_wrapper=True, _nrt=False)
# A lean kernel whose sums may be taken in any order, so that the compiler adds eight at a time.
vector_kernel: Decorator = _compile(nogil=True, cache=True, _nrt=False, fastmath={"reassoc", "nsz"})


class Workers:
    """A pool of `count` threads, started on first use, and again in a forked child."""

    def __init__(self, threads: int | None = None) -> None:
        self.count: int = threads or numba.config.NUMBA_DEFAULT_NUM_THREADS  # type: ignore[attr-defined]
        self._pools: dict[int, ThreadPoolExecutor] = {}

    def map(self, function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
        """Results in the order of `items`. `function` must not itself wait on this pool."""
        items = list(items)
        if self.count == 1 or len(items) < 2:
            return [function(item) for item in items]
        process = os.getpid()
        if process not in self._pools:
            self._pools = {process: ThreadPoolExecutor(self.count, "recommender")}
        return list(self._pools[process].map(function, items))

    def split(self, size: int, least: int = 1) -> list[slice]:
        """Cut range(size) into a few runs for each thread, none much shorter than `least`."""
        parts = max(1, min(size // least, 1 if self.count == 1 else 8 * self.count))
        return [slice(size * part // parts, size * (part + 1) // parts) for part in range(parts)]
