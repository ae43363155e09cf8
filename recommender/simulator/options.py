"""Every option of a simulation, for the command line and the Python API alike."""

import math
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

from recommender.config import MAX_NEIGHBORS, SIGNS, SIMILARITIES

PROTOCOLS = ("replay", "kfold", "interval", "links")
TOP = 10


class SimulationError(ValueError):
    """A request that cannot be run. The message says why, in the user's terms."""


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


@dataclass(frozen=True)
class Option:
    """kind is int, float, bool or str; words are the values accepted beside numbers."""

    kind: type
    help: str
    least: float = 0
    most: float = math.inf
    words: tuple[str, ...] = ()

    def accepts(self, value: Any) -> bool:
        if isinstance(value, str):
            return value in self.words
        if self.kind in (bool, str) or isinstance(value, bool):
            return self.kind is bool and isinstance(value, bool)
        is_number = isinstance(value, Integral if self.kind is int else Real)
        return is_number and abs(value) < math.inf and self.least <= value <= self.most

    def check(self, name: str, value: Any) -> None:
        if not self.accepts(value):
            raise SimulationError(f"{flag(name)} must be {self.wanted}, not {value!r}")

    @property
    def wanted(self) -> str:
        words = [repr(word) for word in self.words]
        if self.kind in (bool, str):
            return "one of " + ", ".join(words or ["True", "False"])
        number = "a whole number" if self.kind is int else "a number"
        if self.least > -math.inf:
            number += f" from {self.least:,} "
            number += f"to {self.most:,}" if self.most < math.inf else "up"
        return " or ".join([number, *words])


EXPERIMENT = {
    "top": Option(int, f"length of each list (default {TOP})", 1, 1000),
    "seed": Option(int, "seed of the folds and the models (default 0)", 0, 2**32 - 1),
    "like_from": Option(
        float, "lowest rating that is a like (default: above the member's mean)", -math.inf
    ),
    "folds": Option(int, "kfold: number of folds (default 5)", 2, 100),
    "slices": Option(
        int, "replay: slices, of which the last 30% are tested (default 500)", 2, 10**5
    ),
    "interval_days": Option(
        float,
        "length of an interval (default 30, or an eighth of the file where that suits it better)",
        0.0001,
        100_000,
    ),
    "held_out": Option(float, "links: share of the follows to hide (default 0.2)", 0.01, 0.99),
}
MODEL = {
    "neighbors": Option(int, "size of a neighbourhood", 1, MAX_NEIGHBORS, ("all",)),
    "half_life_days": Option(float, "days in which a vote fades to half", 0.0001, 10**6, ("none",)),
    "alpha": Option(float, "a vote is multiplied by e^-alpha each interval", 0, 100),
    "threshold": Option(float, "weight at which a faded vote is dropped", 0, 0.999),
    "score": Option(str, "whether neighbours' dislikes subtract", words=("likes", "signed")),
    "similarity": Option(str, "measure of agreement", words=SIMILARITIES),
    "signs": Option(str, "which votes are compared: likes (+), dislikes (-)", words=SIGNS),
    "minhash": Option(bool, "compare MinHash clusters in place of likes"),
    "minhash_p": Option(int, "hashes in a cluster; turns MinHash on", 1, 64),
    "minhash_q": Option(int, "clusters of a member; turns MinHash on", 1, 10_000),
    "significance": Option(int, "shrink similarities that rest on fewer shared votes", 0, 10**6),
    "inverse_user_frequency": Option(bool, "rare items weigh more"),
    "case_amplification": Option(float, "power that similarities are raised to", 0.01, 100),
    "graded": Option(bool, "weigh a vote by how far its rating is from indifference"),
    "follow_weight": Option(float, "weight of shared connections (needs --follows)", 0, 10**6),
    "lately_hours": Option(float, "half-life of most-liked-lately (default: tuned)", 0.0001, 10**7),
    "factors": Option(int, "latent factors", 1, 1024),
    "epochs": Option(int, "passes over the votes in the first fit", 1, 10_000),
    "regularization": Option(float, "penalty on the size of the factors", 0.000001, 10**6),
    "learning_rate": Option(float, "step of gradient descent", 0.000001, 1),
    "threads": Option(int, "threads (default: every core)", 1, 1024),
}
OPTIONS = EXPERIMENT | MODEL


def values_of(name: str, given: Any) -> list[Any]:
    """One value or several, checked, as a list of distinct plain Python values."""
    values = given.tolist() if hasattr(given, "tolist") else given
    values = list(values) if isinstance(values, list | tuple | range) else [values]
    if not values:
        raise SimulationError(f"{flag(name)} needs at least one value")
    if option := OPTIONS.get(name):
        for value in values:
            option.check(name, value)
        values = [value if isinstance(value, str) else option.kind(value) for value in values]
    return [value for at, value in enumerate(values) if value not in values[:at]]
