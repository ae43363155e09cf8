"""Small ratings files for the simulator's tests."""

from pathlib import Path

import numpy as np
import pytest

SHARED = Path(__file__).parents[3] / "shared"
MOVIELENS = SHARED / "data/ml-100k/raw/u.data"
needs_shared = pytest.mark.skipif(not MOVIELENS.exists(), reason="../shared is absent")
START, DAY = 1_700_000_000, 86_400


def write(path, rows, header="user,item,rating,timestamp"):
    lines = [header, *(",".join(map(str, row)) for row in rows)]
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path


def camps(members=60, items=80, votes_each=30, days=200):
    """Two camps, by parity, who give their own camp's items 4 or 5 and the other's 1 or 2."""
    random, rows = np.random.default_rng(0), []
    for member in range(members):
        own = np.arange(items) % 2 == member % 2
        chances = np.where(own, 2.0, 1.0)
        for item in random.choice(items, votes_each, replace=False, p=chances / chances.sum()):
            rating = random.integers(4, 6) if own[item] else random.integers(1, 3)
            rows.append((member, item, rating, START + random.integers(days * DAY)))
    return rows


def camp_texts(path, items=80):
    rows = [(item, ("football goals", "opera singers")[item % 2]) for item in range(items)]
    return write(path, rows, "item,text")
