"""Time and memory of each phase of a model's work."""

import gc
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from itertools import count
from types import FunctionType, ModuleType

import numpy as np
import psutil

MB = 1e6
SAMPLES_A_SECOND = 50


@dataclass
class Cost:
    seconds: float = 0.0
    cpu_seconds: float = 0.0
    # Of the whole process, so that native libraries count.
    peak_mb: float = 0.0

    def add(self, other: "Cost") -> None:
        self.seconds += other.seconds
        self.cpu_seconds += other.cpu_seconds
        self.peak_mb = max(self.peak_mb, other.peak_mb)


class Meter:
    """Collects the cost of every `phase` entered while it is running.

    `tick` is told the innermost phase about once a second, so that a long one shows life.
    """

    def __init__(self, tick: Callable[[str], object] | None = None) -> None:
        self.tick = tick
        self.costs: dict[str, Cost] = {}
        self.open: tuple[tuple[str, Cost], ...] = ()
        self.process = psutil.Process()

    def sample(self) -> None:
        resident = self.process.memory_info().rss / MB
        for _, cost in self.open:
            cost.peak_mb = max(cost.peak_mb, resident)

    def take(self) -> dict[str, Cost]:
        costs, self.costs = self.costs, {}
        return costs

    @contextmanager
    def running(self) -> Iterator["Meter"]:
        stop = threading.Event()

        def watch() -> None:
            for samples in count(1):
                if stop.wait(1 / SAMPLES_A_SECOND):
                    return
                self.sample()
                if self.tick and samples % SAMPLES_A_SECOND == 0 and (phases := self.open):
                    self.tick(phases[-1][0])

        watcher = threading.Thread(target=watch, daemon=True)
        watcher.start()
        token = _METER.set(self)
        try:
            yield self
        finally:
            _METER.reset(token)
            stop.set()
            watcher.join()


_METER: ContextVar[Meter | None] = ContextVar("meter", default=None)


@contextmanager
def phase(name: str) -> Iterator[None]:
    """Report the enclosed work under this name. An enclosing phase counts it too."""
    meter = _METER.get()
    if meter is None:
        yield
        return
    cost = meter.costs.setdefault(name, Cost())
    meter.open += ((name, cost),)
    began, cpu_began = time.perf_counter(), time.process_time()
    try:
        yield
    finally:
        cost.seconds += time.perf_counter() - began
        cost.cpu_seconds += time.process_time() - cpu_began
        meter.sample()
        meter.open = meter.open[:-1]


def held_mb(root: object, *, beside: tuple[type, ...] = ()) -> float:
    """The size of what an object holds, apart from code and objects of the `beside` types."""
    shared = (type, ModuleType, FunctionType, *beside)
    seen, pending, size = set(), [root], 0
    while pending:
        item = pending.pop()
        if id(item) in seen or isinstance(item, shared):
            continue
        seen.add(id(item))
        if isinstance(item, np.ndarray):
            # An array made by Numba or Cython neither owns its data nor is a view of an array.
            if isinstance(item.base, np.ndarray):
                pending.append(item.base)
            else:
                size += item.nbytes
        else:
            size += sys.getsizeof(item)
            pending.extend(gc.get_referents(item))
    return size / MB
