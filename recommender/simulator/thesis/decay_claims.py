"""The claims of §4.3.3 and §4.3.4, each with the function that judges it."""

from collections.abc import Callable
from itertools import product

import numpy as np

from recommender.simulator.thesis.decay import ALPHAS, THRESHOLDS, Fading
from recommender.simulator.thesis.judging import (
    LEAST_MEMBERS,
    TOLERANCE,
    Verdict,
    every,
    exceeds,
    number,
    quicker,
    smaller,
    trend,
)
from recommender.simulator.thesis.lab import Outcome

Finding = tuple[Verdict, str]
Claims = dict[str, Callable[[Fading], Finding]]

# The runs that stand for "no decay", "votes are dropped" and "MinHash".
STILL, FADED, HASHED = (False, 0.5, 0.0), (False, 0.5, 0.9), (True, 0.5, 0.0)
TOO_FEW: Finding = None, "Too few intervals have anything to measure."


def _drift(fading: Fading) -> Finding:
    precision, recall = (trend(fading.read(name, *STILL)) for name in ("precision", "recall"))
    if precision is None or recall is None:
        return TOO_FEW
    return precision < -0.1 and abs(recall) <= 0.25, (
        f"With no decay, the trend of precision is {precision:+.0%} and of recall {recall:+.0%}. "
        "Under −10% counts as falling, and within 25% as level."
    )


def _rise_after_drop(fading: Fading, name: str) -> Finding:
    rises = []
    for threshold, alpha in product(THRESHOLDS, ALPHAS):
        if at := fading.first_drop(threshold, alpha):
            before, *after = fading.read(name, False, threshold, alpha)[at - 1 :]
            if before and any(value is not None for value in after):
                rises.append(smaller(before, max(value or 0 for value in after)))
    if not rises:
        return TOO_FEW
    return sum(rises) > len(rises) / 2, (
        f"{sum(rises)} of the {len(rises)} runs that drop votes later climb a tenth or more above "
        "where they stood before the first drop."
    )


def _recall_gains_more(fading: Fading) -> Finding:
    precision, recall = (trend(fading.read(name, *FADED)) for name in ("precision", "recall"))
    if precision is None or recall is None:
        return TOO_FEW
    evidence = (
        f"With α=0.9, the trend of recall is {recall:+.0%} and of precision {precision:+.0%}."
    )
    return recall > precision + TOLERANCE, evidence


def _dropping_saves(fading: Fading) -> Finding:
    if not fading.first_drop(*FADED[1:]):
        return TOO_FEW
    seconds = [fading.runs[run].cpu_seconds() for run in (FADED, STILL)]
    live = [max(fading.read("memory", *run)) for run in (FADED, STILL)]
    return every([quicker(*seconds), smaller(*live)]), (
        f"{seconds[0]:.2f} s and at most {live[0]:,} live votes with α=0.9, against "
        f"{seconds[1]:.2f} s and {live[1]:,}. Memory is counted in live votes, as the thesis holds "
        "no others; this engine also remembers faded ones, so as never to list their items."
    )


def _dropping_limits_growth(fading: Fading) -> Finding:
    trends = [
        trend(fading.read(name, *run)) for name in ("time", "memory") for run in (FADED, STILL)
    ]
    known = [each for each in trends if each is not None]
    if len(known) < len(trends):
        return TOO_FEW
    return all(faded < still - TOLERANCE for faded, still in (known[:2], known[2:])), (
        "The trend of time is {:+.0%} with α=0.9 and {:+.0%} with no decay; "
        "that of the live votes, {:+.0%} and {:+.0%}.".format(*known)
    )


def _compared(first: Outcome, second: Outcome, *metrics: str) -> Finding:
    """Whether the first is the larger on each metric."""
    verdict = every(exceeds(first.estimates.get(m), second.estimates.get(m)) for m in metrics)
    names = {"sign_rmse": "RMSE"}
    parts = (f"{names.get(m, m)} {number(first[m])} against {number(second[m])}" for m in metrics)
    doubt = " That is within chance." if verdict is None else ""
    return verdict, f"Over all intervals: {', '.join(parts)}.{doubt}"


def _spread(fading: Fading, metric: str, hashed: bool, threshold: float) -> float | None:
    """How far apart the values of alpha put a figure, as a share of its mean."""
    estimates = [fading.runs[hashed, threshold, alpha].estimates.get(metric) for alpha in ALPHAS]
    values = [each.value for each in estimates if each and each.members >= LEAST_MEMBERS]
    known = len(values) == len(ALPHAS) and any(values)
    return float(np.ptp(values) / np.mean(values)) if known else None


def _narrower(first: float | None, second: float | None, evidence: str) -> Finding:
    verdict = None if first is None or not second else smaller(first, second)
    return verdict, evidence.format(number(first, ".0%"), number(second, ".0%"))


def _quicker_compare(fading: Fading) -> Finding:
    seconds = [fading.runs[run].cpu_seconds("compare") for run in (HASHED, STILL)]
    return quicker(*seconds), f"{seconds[0]:.3f} s against {seconds[1]:.3f} s, hashing included."


def _decay_suffices(fading: Fading) -> Finding:
    hashed = fading.runs[HASHED]
    fast = [
        run
        for (with_clusters, _, alpha), run in fading.runs.items()
        if alpha and not with_clusters and not smaller(hashed.cpu_seconds(), run.cpu_seconds())
    ]
    if not fast:
        verdict = False if quicker(hashed.cpu_seconds(), fading.runs[FADED].cpu_seconds()) else None
        return (
            verdict,
            f"No exact run with decay was as quick as MinHash's {hashed.cpu_seconds():.2f} s.",
        )
    best = max(fast, key=lambda run: run["precision"] or 0)
    verdict, evidence = _compared(best, hashed, "precision")
    return (
        verdict,
        f"{evidence} They took {best.cpu_seconds():.2f} s and {hashed.cpu_seconds():.2f} s.",
    )


def _error_falls(fading: Fading) -> Finding:
    exact, hashed = (trend(fading.read("RMSE", *run)) for run in (STILL, HASHED))
    if exact is None or hashed is None:
        return TOO_FEW
    return exact < -0.02 <= hashed, (
        f"The trend of RMSE is {exact:+.1%}, and {hashed:+.1%} with MinHash. "
        "Under −2% counts as falling."
    )


DECAY: Claims = {
    "While no vote is dropped, precision falls over time and recall stays level.": _drift,
    "Precision rises for a while once old votes are dropped.": (
        lambda fading: _rise_after_drop(fading, "precision")
    ),
    "Recall rises for a while once old votes are dropped.": (
        lambda fading: _rise_after_drop(fading, "recall")
    ),
    "With decay, recall fares better over time than precision.": _recall_gains_more,
    "Dropping old votes saves time and memory.": _dropping_saves,
    "Dropping old votes limits the growth of time and memory.": _dropping_limits_growth,
    "Precision and recall are higher with no decay than with a strong one.": (
        lambda fading: _compared(fading.runs[STILL], fading.runs[FADED], "precision", "recall")
    ),
}
WHOLE: Claims = {
    "Over intervals too, the exact method beats MinHash.": (
        lambda fading: _compared(fading.runs[STILL], fading.runs[HASHED], "precision", "recall")
    ),
    "With MinHash, α makes less difference to precision.": lambda fading: _narrower(
        _spread(fading, "precision", True, 0.5),
        _spread(fading, "precision", False, 0.5),
        "Across α, the range of precision as a share of its mean: {} with MinHash, {} without.",
    ),
    "MinHash makes each interval's compare quicker.": _quicker_compare,
    "A well-chosen α and threshold do as well as MinHash, or better, in no more time.": (
        _decay_suffices
    ),
    "The error of predictions is larger with MinHash.": (
        lambda fading: _compared(fading.runs[HASHED], fading.runs[STILL], "sign_rmse")
    ),
    "The error falls over time, but not with MinHash.": _error_falls,
    "With MinHash, the higher threshold brings the errors for different α closer together.": (
        lambda fading: _narrower(
            _spread(fading, "sign_rmse", True, 0.8),
            _spread(fading, "sign_rmse", True, 0.5),
            "Across α, the range of RMSE as a share of its mean: {} at 0.8, {} at 0.5.",
        )
    ),
}
