"""What lists and learning cost on the stream: CPU time a member, and learn's time and memory."""

import argparse
import threading
import time
from collections.abc import Callable
from typing import TypeVar

import numpy as np
import psutil

from benchmarks.stream import vote_stream
from recommender import Engine
from recommender.arrays import Ids

SAMPLE = 1_000
Result = TypeVar("Result")


def loaded(members: int, seed: int) -> Engine:
    engine, votes = Engine(), vote_stream(members, seed=seed)
    engine.observe(*votes)
    engine.compare(int(votes[3][-1]))
    return engine


def cost(call: Callable[[Ids], object], members: Ids) -> str:
    call(members[:10])
    start = time.process_time()
    call(members)
    return f"{1000 * (time.process_time() - start) / len(members):.2f} ms of CPU a member"


def with_peak(call: Callable[[], Result]) -> tuple[Result, int]:
    """The result, and the most memory that the process was seen to hold during the call."""
    process, done, seen = psutil.Process(), threading.Event(), [0]

    def watch() -> None:
        while not done.wait(0.05):
            seen.append(process.memory_info().rss)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        return call(), max(seen)
    finally:
        done.set()
        watcher.join()


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--members", type=int, default=50_000)
    options = parser.parse_args(argv)
    engine = loaded(options.members, options.seed)
    sample = np.random.default_rng(options.seed).permutation(engine.store.members.ids)[:SAMPLE]

    table = {"recommend 200, formula": cost(lambda some: engine.recommend(some, 200), sample)}
    start = time.perf_counter()
    report, peak = with_peak(engine.learn)
    table |= {
        "learn": f"{time.perf_counter() - start:.0f} s, adopted: {report.adopted}",
        "peak memory while learning": f"{peak / 1e6:.0f} MB",
        "recommend 10, learned": cost(lambda some: engine.recommend(some, 10), sample),
        "recommend 200, learned": cost(lambda some: engine.recommend(some, 200), sample),
        "predict one tweet": cost(
            lambda some: engine.predict(some, engine.store.tweets.ids[-len(some) :]), sample
        ),
    }
    for name, figure in table.items():
        print(f"{name:28} {figure}")


if __name__ == "__main__":
    main()
