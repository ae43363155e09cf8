"""The time scales on which votes are weighed."""

from typing import Any

import numpy as np

from recommender.config import DAY
from recommender.workers import subkernel

MINUTE, HOUR = 60, 3_600
# A news feed turns over in minutes and a film club in months, so no one scale is trusted.
SPANS = np.array([4 * MINUTE, 32 * MINUTE, 4 * HOUR, 34 * HOUR, 11 * DAY, 90 * DAY, np.inf])
RATES = (1 / SPANS).astype(np.float32)
# Where no model says otherwise, a like loses most of its worth in hours and the rest in weeks.
FRESHNESS = np.array([0, 0.7, 0.5, 0.12, 0.03, 0.01, 0], np.float32)


@subkernel
def faded(spans: Any) -> Any:
    """A vote's weight after so many spans. Cheaper than an exponential, with a longer tail."""
    root = np.float32(1) / (np.float32(1) + spans)
    return root * root
