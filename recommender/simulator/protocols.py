"""Ways to cut the votes into what a model may see and what it is tested on."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from recommender.config import DAY
from recommender.simulator.data import Votes
from recommender.simulator.options import SimulationError

MAX_INTERVALS = 200


@dataclass(frozen=True)
class Round:
    """One test. `wanted` is the likes that the lists should find, `future` the votes to predict."""

    number: int
    past: Votes
    future: Votes
    wanted: Votes
    now: int


@dataclass(frozen=True)
class Replay:
    """Equal slices in time order; each of the last 30% is tested on all that came before it."""

    votes: Votes
    slices: int = 500
    in_time_order = True

    def cuts(self) -> list[tuple[int, int, int]]:
        edges = [len(self.votes) * at // self.slices for at in range(self.slices + 1)]
        tested = range(self.slices * 7 // 10, self.slices)
        return [
            (at + 1, edges[at], edges[at + 1]) for at in tested if 0 < edges[at] < edges[at + 1]
        ]

    def __len__(self) -> int:
        return len(self.cuts())

    def __iter__(self) -> Iterator[Round]:
        for number, start, stop in self.cuts():
            past, future = self.votes[:start], self.votes[start:stop]
            known = past.voters()[future.members] & past.voted_items()[future.items]
            yield Round(number, past, future, future[known].likes(), int(future.times[0]))


@dataclass(frozen=True)
class KFold:
    """Random folds, each tested on the others by a new model."""

    votes: Votes
    folds: int = 5
    seed: int = 0
    in_time_order = False

    def __len__(self) -> int:
        return min(self.folds, len(self.votes))

    def __iter__(self) -> Iterator[Round]:
        fold_of = np.random.default_rng(self.seed).permutation(len(self.votes)) % self.folds
        for fold in range(len(self)):
            past, future = self.votes[fold_of != fold], self.votes[fold_of == fold]
            yield Round(fold + 1, past, future, future.likes(), int(self.votes.times[-1]))


@dataclass(frozen=True)
class Intervals:
    """The thesis's: train up to the end of each interval, and test on all the later ones."""

    votes: Votes
    seconds: int
    in_time_order = True

    def __post_init__(self) -> None:
        days = self.votes.span_seconds / DAY
        if not days or not self.votes.catalog.timed:
            raise SimulationError(
                "intervals need times, and these votes have none, or all the same"
            )
        if not 1 <= len(self) < MAX_INTERVALS:
            raise SimulationError(
                f"the votes span {days:.4g} days, which --interval-days cuts into "
                f"{len(self) + 1:,}; there must be from 2 to {MAX_INTERVALS} intervals"
            )

    def __len__(self) -> int:
        return self.votes.span_seconds // self.seconds

    def __iter__(self) -> Iterator[Round]:
        for number in range(1, len(self) + 1):
            end = int(self.votes.times[0]) + number * self.seconds
            cut = int(np.searchsorted(self.votes.times, end))
            past, future = self.votes[:cut], self.votes[cut:]
            yield Round(
                number, past, future, future[past.voters()[future.members]].likes(), end - 1
            )


Schedule = Replay | KFold | Intervals


def interval_seconds(votes: Votes, days: float | None = None) -> int:
    """The days asked for; else the thesis's 30 if they make 5 to 16 intervals; else an eighth."""
    if days is not None:
        return round(days * DAY)
    month = 30 * DAY
    return month if 4 <= votes.span_seconds // month < 16 else votes.span_seconds // 8 + 1
