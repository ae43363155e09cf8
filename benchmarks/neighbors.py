"""The neighbour search beside sparse_dot_topn, similaripy and implicit, in one run."""

import argparse
import time
from collections.abc import Callable, Iterator
from functools import partial
from statistics import mean
from typing import Any, NamedTuple

import numpy as np

from benchmarks import peers
from benchmarks.stream import vote_stream
from recommender import Config, Engine
from recommender.arrays import Ids
from recommender.workers import Workers

MINUTES = 60
CHECKED_MEMBERS = 500
# Real ids lie past 2**53.
BASE_ID = 1_800_000_000_000_000_000


class Timings(NamedTuple):
    observe: float
    compare: float
    minute: float
    matrices: float
    peers: dict[str, float]
    error: float


class Bench(NamedTuple):
    config: Config
    clock: Callable[[], float]

    def timed(self, work: Callable[[], Any]) -> tuple[float, Any]:
        began = self.clock()
        result = work()
        return self.clock() - began, result

    def best(self, work: Callable[[], Any]) -> tuple[float, Any]:
        return min((self.timed(work) for _ in range(2)), key=lambda run: run[0])

    def load(self, votes: Ids, now: int) -> tuple[float, float, Engine]:
        engine = Engine(self.config)
        observe, _ = self.timed(lambda: engine.observe(*votes))
        return observe, self.timed(lambda: engine.compare(now))[0], engine

    def minutes(self, votes: Ids) -> tuple[float, Engine]:
        """The mean time of `observe` and `compare` over the last minutes that hold a vote."""
        firsts = np.flatnonzero(np.diff(votes[3] // 60, prepend=0))[-MINUTES:]
        history, *batches = np.split(votes, firsts, axis=1)
        engine = self.load(history, history[3, -1])[2]

        def take_in(batch: Ids) -> None:
            engine.observe(*batch)
            engine.compare(batch[3, -1])

        return mean(self.timed(partial(take_in, batch))[0] for batch in batches), engine

    def measure(self, votes: Ids) -> Timings:
        now, config = votes[3, -1], self.config
        building, matrices = self.best(lambda: peers.build_matrices(votes, now, config))
        observe, compare = np.min([self.load(votes, now)[:2] for _ in range(2)], axis=0)
        minute, mended = self.minutes(votes)
        engines, times, errors = (self.load(votes, now)[2], mended), {}, []
        for name, search in peers.searches(matrices, config.neighbors, config.threads or 1).items():
            times[name], found = self.best(search)
            errors += [disagreement(engine, matrices.members, found.tocsr()) for engine in engines]
        return Timings(observe, compare, minute, building, times, max(errors))


def disagreement(engine: Engine, members: Ids, found: Any) -> float:
    """The greatest difference between the engine's and a peer's similarities, rank by rank."""
    worst = 0.0
    for row in range(0, len(members), len(members) // CHECKED_MEMBERS + 1):
        theirs = np.sort(found.data[found.indptr[row] : found.indptr[row + 1]])[-2::-1]
        theirs, ours = theirs[theirs > 0], engine.neighbors(members[row])[1]
        if len(ours) != len(theirs) or not np.allclose(ours, theirs, rtol=1e-4, atol=0):
            raise SystemExit(f"The engine and a peer disagree on member {members[row]}.")
        worst = max(worst, np.abs(ours - theirs).max(initial=0))
    return worst


def stream(members: int, seed: int, days: int = 14) -> Ids:
    votes = np.stack(vote_stream(members, days=days, seed=seed))
    votes[:2] += BASE_ID
    return votes


def with_likes(votes: Ids, members: Any, tweets: Any, rng: np.random.Generator) -> Ids:
    """More likes, spread over the same time. They take the place of votes on the same pairs."""
    members, tweets = np.broadcast_arrays(members, tweets)
    times = rng.integers(votes[3, 0], votes[3, -1], len(members))
    votes = np.hstack([[members, tweets, np.ones_like(times), times], votes])
    votes = votes[:, np.unique(votes[:2], axis=1, return_index=True)[1]]
    return votes.take(np.argsort(votes[3], kind="stable"), axis=1)


def shapes(seed: int, middle: Ids) -> Iterator[tuple[str, Ids]]:
    rng = np.random.default_rng(seed)
    yield "30 members", stream(30, seed)
    yield "5,000 members", middle
    yield "5,000, all like one tweet", with_likes(middle, np.unique(middle[0]), 1, rng)
    liked = BASE_ID + np.arange(100_000)
    yield "5,000, one has 100,000 votes", with_likes(middle, BASE_ID, liked, rng)
    members, films = ((count * rng.random(300_000) ** 2).astype(int) for count in (2_000, 1_500))
    yield "2,000 on 1,500 items, dense", with_likes(middle[:, [0, -1]], members, films, rng)


def print_row(name: str, votes: Ids, timings: Timings) -> None:
    observe, compare, minute, matrices, others, error = timings
    fastest = min(others.values())
    seconds = (observe, compare, minute, matrices, *others.values())
    ratios = (fastest / compare, (fastest + matrices) / (observe + compare), fastest / minute)
    print(
        f"{name:29}{votes.shape[1]:10,}",
        *(f"{1e3 * value:10.1f}" for value in seconds),
        *(f"{ratio:7.1f}x" for ratio in ratios),
        f"{error:8.0e}",
        flush=True,
    )


def print_history(bench: Bench, votes: Ids) -> None:
    first, last = votes[3, [0, -1]]
    tenth = votes[:, np.searchsorted(votes[3], last - (last - first) // 10) :]
    short, long = (bench.minutes(part)[0] for part in (tenth, votes))
    print(
        f"\nThe same minutes after {tenth.shape[1]:,} votes: {1e3 * short:.1f} ms; "
        f"after {votes.shape[1]:,}: {1e3 * long:.1f} ms, {long / short:.1f}x the time."
    )


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--threads", type=int, default=Workers().count)
    parser.add_argument("--neighbors", type=int, default=60)
    parser.add_argument("--quick", action="store_true", help="leave out the 50,000 members")
    parser.add_argument("--long", action="store_true", help="only 140 days against 14: needs 6 GB")
    parser.add_argument("--cpu-time", action="store_true", help="for a machine that is busy")
    options = parser.parse_args(argv)
    config = Config(neighbors=options.neighbors, threads=options.threads)
    bench = Bench(config, time.process_time if options.cpu_time else time.perf_counter)
    votes = stream(5_000, options.seed)
    # Compiles the kernels, or loads them.
    bench.minutes(votes)
    if options.long:
        return print_history(bench, stream(50_000, options.seed, days=140))

    print(
        f"{config.neighbors} neighbours, {config.threads} threads. Times in ms, and how many times"
    )
    print("faster than the best peer: the search, the same from raw votes, and one more minute.\n")
    times = ("observe", "compare", "minute", "matrices", "dot_topn", "similaripy", "implicit")
    ratios = ("search", "raw", "minute", "error")
    print(f"{'votes':>39}", *(f"{name:>10}" for name in times), *(f"{name:>8}" for name in ratios))
    for name, shape in shapes(options.seed, votes):
        print_row(name, shape, bench.measure(shape))
    if not options.quick:
        votes = stream(50_000, options.seed)
        print_row("50,000 members", votes, bench.measure(votes))
    print_history(bench, votes)


if __name__ == "__main__":
    main()
