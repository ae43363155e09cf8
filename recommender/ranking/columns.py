"""Building tables of signals."""

from typing import Any

import numpy as np

from recommender.arrays import Floats


def log(values: Any, floor: Any) -> Floats:
    """Counts and ages matter by their ratios, down to a floor under which all are alike."""
    return np.log(values + floor, dtype=np.float32)


def columns(*parts: Any) -> Floats:
    blocks = [part[:, None] if part.ndim == 1 else part for part in parts]
    return np.concatenate(blocks, axis=1, dtype=np.float32)
