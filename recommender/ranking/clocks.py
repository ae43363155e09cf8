"""The time scales on which votes are weighed."""

from typing import Any

import numpy as np

from recommender.workers import subkernel

MINUTE, HOUR, DAY = 60, 3_600, 86_400
# A news feed turns over in minutes and a film club in months, so no one scale is trusted.
SPANS = np.array([4 * MINUTE, 32 * MINUTE, 4 * HOUR, 34 * HOUR, 11 * DAY, 90 * DAY, np.inf])
RATES = (1 / SPANS).astype(np.float32)


@subkernel
def faded(spans: Any) -> Any:
    """A vote's weight after so many spans. Cheaper than an exponential, with a longer tail."""
    root = np.float32(1) / (np.float32(1) + spans)
    return root * root
