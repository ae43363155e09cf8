"""How a vote loses weight: by the second, or in one step at the end of each interval."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from recommender.arrays import MAX_TIME, Ids
from recommender.config import DAY, Config
from recommender.store import VoteStore
from recommender.vote_rows import Votes


@dataclass(frozen=True)
class Fading:
    step_seconds: int
    rate: float  # for each step
    threshold: float

    @classmethod
    def of(cls, config: Config) -> "Fading":
        step = config.interval_seconds or 1
        half_life_steps = (config.half_life_days or math.inf) * DAY / step
        rate = math.log(2) / half_life_steps if config.alpha is None else config.alpha
        return cls(step, rate, config.threshold)

    def weights(self, times: Ids, now: int) -> NDArray[np.float64]:
        """1 during a vote's own step, and before it."""
        steps = now // self.step_seconds - times // self.step_seconds
        return np.exp(-self.rate * np.maximum(steps, 0))

    def oldest(self, now: int) -> int:
        """The earliest time whose votes still weigh more than the threshold."""
        if not (self.rate and self.threshold):
            return -MAX_TIME
        # A weight that lands on the threshold is out, whichever way it was rounded.
        life = min(-math.log(self.threshold) / self.rate * (1 - 1e-12), MAX_TIME)
        return max((now // self.step_seconds - math.floor(life)) * self.step_seconds, -MAX_TIME)


def votes_of(store: VoteStore, members: NDArray[np.integer] | None = None) -> Votes:
    """The standing votes of these members, or of all: member by member, oldest first."""
    start, end, entries = store.by_member
    members = np.arange(len(start)) if members is None else members
    sizes = (end - start)[members]
    places = np.arange(sizes.sum()) + np.repeat(end[members] - sizes.cumsum(), sizes)
    return Votes.of(np.repeat(members, sizes).astype(np.int32), entries.take(places))
