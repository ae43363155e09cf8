"""§4.3.3 and §4.3.4: votes that fade, with and without MinHash, under interval validation."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from recommender.config import DAY
from recommender.simulator.protocols import Intervals
from recommender.simulator.report.parts import Chart, Series
from recommender.simulator.scoring import Result
from recommender.simulator.thesis.lab import TOP, Lab, Outcome

ALPHAS = (0.0, 0.01, 0.05, 0.1, 0.5, 0.9)
THRESHOLDS = (0.5, 0.8)
X_TITLE = "Intervals of training"
# The thesis's memory is its live votes. The engine's own hardly changes with the decay, because it
# keeps a faded vote so as never to list that item to its member.
UNITS = {
    "precision": "Precision",
    "recall": "Recall",
    "time": "CPU seconds",
    "memory": "Votes above the threshold",
    "compare time": "CPU seconds",
    "RMSE": "RMSE of the sign",
    "TA-RMSE": "TA-RMSE of the sign",
}
# An error over fewer predictions than this says nothing.
LEAST_PREDICTIONS = 20


@dataclass(frozen=True)
class Fading:
    """The runs by (MinHash, threshold, alpha), and the votes cast in each interval of training."""

    runs: dict[tuple[bool, float, float], Outcome]
    cast: list[int]

    @property
    def rounds(self) -> int:
        return len(self.cast)

    def read(self, name: str, hashed: bool, threshold: float, alpha: float) -> list[Any]:
        """One of UNITS, for each round."""
        if name == "memory":
            kept = self.first_drop(threshold, alpha) or self.rounds
            return [sum(self.cast[: at + 1][-kept:]) for at in range(self.rounds)]
        return [_readings(each)[name] for each in self.runs[hashed, threshold, alpha]["rounds"]]

    def first_drop(self, threshold: float, alpha: float) -> int | None:
        """The index of the first round in which the oldest votes are gone."""
        return next((at for at in range(self.rounds) if math.exp(-alpha * at) <= threshold), None)


def _readings(figures: Result) -> dict[str, float | None]:
    seconds, enough = figures["cpu_seconds"], figures.get("predicted", 0) >= LEAST_PREDICTIONS
    return {
        "precision": figures["precision"],
        "recall": figures["recall"],
        "time": seconds["fit"] + seconds["recommend"],
        "compare time": seconds["compare"],
        "RMSE": figures["sign_rmse"] if enough else None,
        "TA-RMSE": figures["ta_sign_rmse"] if enough else None,
    }


def measure(lab: Lab, seconds: int) -> Fading:
    schedule, runs = Intervals(lab.votes, seconds), {}
    lab.begin("3/3 decay", 2 * len(THRESHOLDS) * len(ALPHAS))
    for hashed, threshold, alpha in product((False, True), THRESHOLDS, ALPHAS):
        settings = {"neighbors": lab.root, "alpha": alpha, "threshold": threshold}
        settings |= lab.clusters if hashed else {}
        (runs[hashed, threshold, alpha],) = lab.run(schedule, (TOP,), settings, seconds / DAY)
    return Fading(runs, np.diff([0, *(len(each.past) for each in schedule)]).tolist())


def decay_charts(fading: Fading) -> Iterator[Chart]:
    x = list(range(fading.rounds + 1))
    weights = [Series(f"α={alpha:g}", x, [math.exp(-alpha * at) for at in x]) for alpha in ALPHAS]
    yield Chart("Figure 4.18. The weight of a vote", "Intervals since the vote", "Weight", weights)
    yield from _figures(fading, 19, [("precision", False), ("recall", False)])
    for figure, threshold in enumerate(THRESHOLDS, 21):
        runs = [fading.runs[False, threshold, alpha] for alpha in ALPHAS]
        live = [max(fading.read("memory", False, threshold, alpha)) for alpha in ALPHAS]
        for panel, unit, values in (
            ("a. Total time", "CPU seconds", [run.cpu_seconds() for run in runs]),
            ("b. Most memory", UNITS["memory"], live),
        ):
            series = [Series(f"threshold {threshold}", [f"{alpha:g}" for alpha in ALPHAS], values)]
            yield Chart(f"Figure 4.{figure}{panel}", unit, "Decay, α", series, "bars")
    yield from _figures(fading, 23, [("time", False), ("memory", False)])


def whole_charts(fading: Fading) -> Iterator[Chart]:
    both = (False, True)
    yield from _figures(fading, 25, [(name, h) for h in both for name in ("precision", "recall")])
    yield from _figures(fading, 27, [("compare time", hashed) for hashed in both])
    for figure, (threshold, name) in enumerate(product(THRESHOLDS, ("RMSE", "TA-RMSE")), 29):
        for letter, hashed in zip("ab", both, strict=True):
            yield _panel(fading, f"4.{figure}{letter}", name, hashed, threshold)


def _figures(fading: Fading, first: int, panels: list[tuple[str, bool]]) -> Iterator[Chart]:
    """One figure for each threshold, with the same panels."""
    for figure, threshold in enumerate(THRESHOLDS, first):
        for letter, (name, hashed) in zip("abcd", panels, strict=False):
            yield _panel(fading, f"4.{figure}{letter}", name, hashed, threshold)


def _panel(fading: Fading, figure: str, name: str, hashed: bool, threshold: float) -> Chart:
    x = list(range(1, fading.rounds + 1))
    series = [Series(f"α={a:g}", x, fading.read(name, hashed, threshold, a)) for a in ALPHAS]
    method = "MinHash" if hashed else "exact"
    title = f"Figure {figure}. {name[0].upper()}{name[1:]}: {method}, threshold {threshold}"
    return Chart(title, X_TITLE, UNITS[name], series)
