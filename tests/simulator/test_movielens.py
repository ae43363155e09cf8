"""The thesis's results on its own data set."""

import pytest
from pytest import approx
from tqdm import tqdm

from recommender.simulator import load
from recommender.simulator.thesis import dataset
from recommender.simulator.thesis.lab import Lab
from tests.simulator.ratings import DAY, MOVIELENS, needs_shared

pytestmark = needs_shared


@pytest.fixture(scope="module")
def votes():
    return load(MOVIELENS)


@pytest.mark.parametrize(
    ("settings", "expected", "margin"),
    [
        ({}, {"precision": 0.239, "recall": 0.267}, 0.005),
        ({"signs": "++ +- -+"}, {"precision": 0.212}, 0.005),
        ({"score": "signed"}, {"precision": 0.216}, 0.005),
        ({"similarity": "cosine", "minhash": True}, {"precision": 0.232}, 0.005),
        ({"minhash_p": 8, "minhash_q": 20}, {"precision": 0.0005, "listed": 0.002}, 0.001),
    ],
    ids=str,
)
def test_lists_of_ten_over_five_folds(votes, settings, expected, margin):
    lab = Lab(votes, seed=0, threads=None, clusters={}, bar=tqdm(disable=True))

    (outcome,) = lab.kfold(neighbors=60, **settings)

    assert {name: outcome[name] for name in expected} == approx(expected, abs=margin)


def test_table_4_1(votes):
    (table,) = dataset.section(votes, 30 * DAY).tables

    spreads = [float(cell.rstrip("%")) for cell in (*table.rows[0][1:3], table.rows[1][3])]
    assert spreads == approx([99.2, 58.9, 19.9], abs=0.2)
