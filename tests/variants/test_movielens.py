"""The thesis's results on its own data set, through the engine."""

from pathlib import Path

import numpy as np
import pytest

from recommender import Config, Engine
from recommender.simulator.files import read_votes

U_DATA = Path(__file__).parents[2] / "../shared/data/ml-100k/raw/u.data"
pytestmark = pytest.mark.skipif(not U_DATA.exists(), reason="MovieLens 100K is not in ../shared")


@pytest.fixture(scope="module")
def votes():
    return read_votes(U_DATA)


@pytest.mark.parametrize(
    ("settings", "precision", "margin"),
    [
        ({"similarity": "jaccard"}, 0.239, 0.005),
        ({"similarity": "jaccard", "signs": "++ +- -+"}, 0.212, 0.005),
        ({"similarity": "jaccard", "scoring": "signed"}, 0.216, 0.005),
        ({"minhash": True}, 0.232, 0.005),
        ({"minhash": True, "minhash_p": 8, "minhash_q": 20}, 0.0005, 0.001),
    ],
    ids=str,
)
def test_precision_at_ten_over_five_folds(votes, settings, precision, margin):
    config = Config(**{"neighbors": 60, "half_life_days": None, "scoring": "likes"} | settings)
    folds, found = np.random.default_rng(0).permutation(len(votes)) % 5, []
    for fold in range(5):
        engine, seen = Engine(config), folds != fold
        engine.observe(votes.users[seen], votes.items[seen], votes.values[seen], votes.times[seen])
        engine.compare(int(votes.times[-1]))
        wanted = ~seen & (votes.values > 0)
        members = np.unique(votes.users[wanted])
        listed = members[:, None] * 10_000 + engine.recommend(members, 10)
        found.append(np.isin(listed, (votes.users * 10_000 + votes.items)[wanted]).mean())

    assert np.mean(found) == pytest.approx(precision, abs=margin)
