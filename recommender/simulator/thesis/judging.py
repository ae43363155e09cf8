"""The rules by which measurements become verdicts: True, False, or None for "cannot say"."""

from collections.abc import Iterable, Sequence

import numpy as np

from recommender.simulator.metrics import Estimate

Verdict = bool | None

# Costs closer than this are the same, and CPU times shorter than this are noise.
TOLERANCE = 0.1
LEAST_SECONDS = 0.01
# A handful of members can agree by chance, and then their interval has no width at all.
LEAST_MEMBERS = 10


def exceeds(first: Estimate | None, second: Estimate | None) -> Verdict:
    """Which is larger, if the paired 95% interval of the difference leaves out zero."""
    if first is None or second is None or min(first.members, second.members) < LEAST_MEMBERS:
        return None
    gap = first - second
    return None if abs(gap.value) <= (gap.margin or 0) else gap.value > 0


def every(verdicts: Iterable[Verdict]) -> Verdict:
    verdicts = list(verdicts)
    if False in verdicts:
        return False
    return None if None in verdicts or not verdicts else True


def smaller(first: float, second: float) -> bool:
    return bool(first < (1 - TOLERANCE) * second)


def quicker(first_seconds: float, second_seconds: float) -> Verdict:
    measurable = max(first_seconds, second_seconds) >= LEAST_SECONDS
    return smaller(first_seconds, second_seconds) if measurable else None


def trend(values: Sequence[float | None]) -> float | None:
    """The change from first to last along the best straight line, as a share of the mean."""
    x = [at for at, value in enumerate(values) if value is not None]
    y = np.array([value for value in values if value is not None])
    if len(x) < 3 or not y.any():
        return None
    return float(np.polyfit(x, y, 1)[0] * (x[-1] - x[0]) / y.mean())


def variation(values: Sequence[float] | np.ndarray) -> float | None:
    """The coefficient of variation (eq. 4.1), as a share."""
    return float(np.std(values) / np.mean(values)) if len(values) > 1 and np.any(values) else None


def number(value: float | None, form: str = ".3f") -> str:
    return "unknown" if value is None else format(value, form)
