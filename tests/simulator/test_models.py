from functools import cache

import numpy as np
import pytest
from pytest import approx
from scipy.sparse import csr_matrix
from scipy.sparse import random as random_matrix

from recommender.simulator import SimulationError, load, phase, simulate
from recommender.simulator.meter import held_mb
from recommender.simulator.models.popular import MostLiked, MostLikedLately
from recommender.simulator.models.sparse import (
    best_columns,
    best_products,
    neighbor_means,
    unit_rows,
)
from tests.simulator.ratings import DAY, START, camp_texts, camps, write


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return write(tmp_path_factory.mktemp("camps") / "votes.csv", camps())


@pytest.fixture(scope="module")
def thesis_ndcg(path):
    graph = [(member, 1000 + member % 7) for member in range(60)]
    follows = write(path.with_name("follows.csv"), graph, "user,followed")

    @cache
    def run(**options):
        study = simulate(path, models="thesis", protocol="interval", follows=follows, **options)
        return study.results[0]["ndcg"]

    return run


def sparse(rows, columns, seed):
    matrix = random_matrix(rows, columns, 0.3, "csr", np.float32, seed)
    matrix.data -= 0.3
    return matrix


@pytest.mark.parametrize(
    "model",
    ["tweetrate", "formula", "thesis", "user-knn", "item-knn", "mf", "bpr", "als", "content"],
)
def test_a_personal_model_finds_the_two_camps(path, tmp_path, model):
    options = {
        "mf": {"regularization": 2},
        "als": {"factors": 2},
        "bpr": {"learning_rate": 0.05, "factors": 2},
    }
    how = {"protocol": "kfold", "folds": 3, "items": camp_texts(tmp_path / "items.csv")}

    popular, personal = simulate(
        path, models=["most-liked", model], **how, **options.get(model, {})
    ).results

    assert personal["ndcg_gap"]["value"] > personal["ndcg_gap"]["margin"]
    assert personal["recall"] > popular["recall"]
    if model not in ("bpr", "als"):
        assert personal["member_auc"] > 0.9
    if model in ("user-knn", "item-knn", "mf"):
        assert personal["rating_rmse"] < 0.9


def test_best_products_match_the_dense_product():
    left, right, barred = sparse(20, 15, 0), sparse(15, 25, 1), sparse(20, 25, 2)

    columns, values = best_products(left, right, barred, 6)

    dense = np.where(barred.toarray(), 0, (left @ right).toarray()).clip(0)
    expected = -np.sort(-dense)[:, :6]
    assert np.allclose(values, expected, atol=1e-6)
    assert (columns == np.where(expected > 0, np.argsort(-dense)[:, :6], -1)).all()


def test_best_columns_may_be_negative_but_not_barred():
    scores = np.array([[-1, 2, 5, 2], [1, 1, 1, -3]], np.float32)

    best = best_columns(scores, csr_matrix([[0, 0, -1, 0], [1, 1, 1, 0]]), 3)

    assert best.tolist() == [[1, 3, 0], [3, -1, -1]]


@pytest.mark.parametrize("neighbors", [1, 3, 100])
def test_neighbor_means_match_the_slides_formula(neighbors):
    values = sparse(40, 12, 0)
    units, dense = unit_rows(values), values.toarray()
    rows, columns = (axis.ravel()[::-1].copy() for axis in np.indices(dense.shape))

    means = neighbor_means(units, values, rows, columns, neighbors)

    cosines = (units @ units.T).toarray() - 2 * np.eye(40)
    for row, column, mean in zip(rows, columns, means, strict=True):
        weights = cosines[row] * (dense[:, column] != 0) * (cosines[row] > 0)
        weights[weights < np.sort(weights)[-min(neighbors, 40)]] = 0
        expected = weights @ dense[:, column] / weights.sum() if weights.any() else np.nan
        assert mean == approx(expected, abs=1e-5, nan_ok=True)


def test_most_liked_counts_all_likes_and_lately_the_new_ones(tmp_path):
    rows = [(member, 0, 1, START) for member in (1, 2, 3)] + [(0, 2, 1, START), (1, 3, -1, START)]
    votes = load(write(tmp_path / "votes.csv", [*rows, (1, 1, 1, START + 9 * DAY)]))
    ever, lately = MostLiked(), MostLikedLately(lately_hours=24)

    for model in (ever, lately):
        model.fit(votes, START + 9 * DAY)

    assert ever.recommend(np.array([0]), 3).tolist() == [[0, 1, -1]]
    assert lately.recommend(np.array([0]), 3).tolist() == [[1, 0, -1]]


def test_lately_tunes_itself_to_news(tmp_path):
    random = np.random.default_rng(0)
    readers = [(day, random.permutation(200)[: 80 - day].tolist()) for day in range(60)]
    rows = [(m, day, 1, START + day * DAY + at) for day, ms in readers for at, m in enumerate(ms)]

    study = simulate(write(tmp_path / "news.csv", rows), models=["most-liked", "most-liked-lately"])

    ever, lately = study.results
    assert lately["ndcg"] > 0.5 > ever["ndcg"]


@pytest.mark.parametrize(
    "options",
    [
        {"similarity": "jaccard"},
        {"similarity": "pearson"},
        {"signs": "all"},
        {"score": "signed"},
        {"minhash": True},
        {"minhash_p": 2},
        {"significance": 50},
        {"inverse_user_frequency": True},
        {"case_amplification": 2.5},
        {"graded": True},
        {"alpha": 0.9},
        {"half_life_days": 10},
        {"threshold": 0.8},
        {"follow_weight": 2},
    ],
    ids=str,
)
def test_each_variant_reaches_the_engine(thesis_ndcg, options):
    assert thesis_ndcg(**options) != thesis_ndcg()


@pytest.mark.parametrize(("source", "listed"), [("vote", 1), ("archive", 0), ("protected", 0)])
def test_only_an_exports_shared_likes_reach_a_neighbour(tmp_path, source, listed):
    rows = [("ann", 1, 1, START, "vote"), ("bob", 1, 1, START, "vote")]
    rows += [("ann", 2, 1, START, source), ("bob", 2, 1, START + DAY, "vote")]
    path = write(tmp_path / "export.csv", rows, "member,tweet_id,value,voted_at,source")

    (result,) = simulate(path, models="thesis", protocol="interval", interval_days=1).results

    assert result["listed"] == listed


def test_a_seed_fixes_every_figure(path):
    def figures(seed):
        study = simulate(path, models=["mf", "bpr", "als"], slices=10, seed=seed)
        return [result["ndcg"] for result in study.results]

    assert figures(1) == figures(1) != figures(2)


def test_a_model_of_ones_own_gets_its_settings_and_its_phases_timed(path):
    class Camp:
        def __init__(self, side, seed=None):
            assert seed == 3
            self.side = side

        def fit(self, past, now):
            with phase("think"):
                self.voted, self.ballast = past.matrix().toarray(), np.zeros(1_000_000)

        def recommend(self, members, k):
            fresh = (np.flatnonzero(self.voted[member] == 0) for member in members)
            return [
                items[(items + m) % 2 == self.side][:k]
                for m, items in zip(members, fresh, strict=True)
            ]

    right, wrong = simulate(path, models=Camp, protocol="kfold", side=[0, 1], seed=3).results

    assert (right["label"], wrong["label"]) == ("Camp side=0", "Camp side=1")
    assert right["precision"] > 0.1
    assert wrong["precision"] == 0
    assert right["rmse"] is None
    assert right["phases"]["think"]["seconds"] > 0
    assert right["phases"]["think"]["peak_mb"] > 8
    assert right["model_mb"] == approx(8, abs=0.1)


@pytest.mark.parametrize(
    ("lists", "cause"),
    [
        (lambda past, members: None, "one list for each member"),
        (lambda past, members: [[0.5]] * len(members), "item numbers"),
        (lambda past, members: [range(11)] * len(members), "at most 10"),
        (lambda past, members: [[9999]] * len(members), "does not exist"),
        (lambda past, members: [[1, 1]] * len(members), "twice"),
        (lambda past, members: [past.items[past.members == m][:1] for m in members], "voted on"),
    ],
)
def test_a_faulty_list_is_refused(path, lists, cause):
    class Faulty:
        def fit(self, past, now):
            self.past = past

        def recommend(self, members, k):
            return lists(self.past, members)

    with pytest.raises(SimulationError, match=cause):
        simulate(path, models=Faulty)


def test_an_array_and_its_views_are_weighed_once():
    array = np.zeros(1_000_000)

    assert held_mb([array[:10], {"again": array[5:]}]) == approx(8, abs=0.01)
