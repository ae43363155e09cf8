import math

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from sklearn import metrics as reference

from recommender.simulator import metrics


@pytest.fixture
def votes():
    """Likes, chances with many ties, and who voted."""
    random = np.random.default_rng(1)
    liked = random.random(600) < 0.6
    return liked, np.round(random.random(600) * 0.7 + 0.3 * liked, 1), random.integers(0, 90, 600)


def test_list_scores_as_worked_out_on_paper():
    hits = np.array([[1, 0, 1, 0], [0, 1, 0, 0], [0, 0, 0, 0]], dtype=bool)

    scores = metrics.list_scores(hits, np.array([5, 1, 2]))

    ideal = 1 + 1 / math.log2(3) + 1 / 2 + 1 / math.log2(5)
    assert scores["precision"] == approx([1 / 2, 1 / 4, 0])
    assert scores["recall"] == approx([2 / 5, 1, 0])
    assert scores["map"] == approx([(1 + 2 / 3) / 4, 1 / 2, 0])
    assert scores["ndcg"] == approx([1.5 / ideal, 1 / math.log2(3), 0])


def test_list_scores_agree_with_scikit_learn():
    liked = np.random.default_rng(0).random((40, 30)) < 0.3
    order = np.tile(np.arange(30, 0, -1), (40, 1))

    top, whole = (metrics.list_scores(liked[:, :k], liked.sum(axis=1)) for k in (10, 30))

    assert top["ndcg"].mean() == approx(reference.ndcg_score(liked, order, k=10))
    for name, function in (("precision", "precision_score"), ("recall", "recall_score")):
        expected = getattr(reference, function)(liked, order > 20, average="samples")
        assert top[name].mean() == approx(expected)
    expected = reference.average_precision_score(liked, order, average="samples")
    assert whole["map"].mean() == approx(expected)


def test_diversity_looks_at_the_last_list_and_novelty_at_all():
    members = np.array([7, 8, 7, 7, 8])
    lists = np.array([[1, 2], [1, 2], [2, 3], [1, 4], [2, -1]])

    rows, diversity, novelty = metrics.turnover(members, lists)

    assert rows.tolist() == [2, 3, 4]
    assert diversity.tolist() == [0.5, 1.0, 0.0]
    assert novelty.tolist() == [0.5, 0.5, 0.0]


def test_auc_and_roc_agree_with_scikit_learn(votes):
    liked, chances, members = votes

    false, true, _ = reference.roc_curve(liked, chances, drop_intermediate=False)

    assert metrics.auc(*votes, 90).value == approx(reference.roc_auc_score(liked, chances))
    assert np.allclose(metrics.roc(liked, chances), [false, true])
    within = [
        reference.roc_auc_score(liked[members == member], chances[members == member])
        for member in np.unique(members)
        if len(set(liked[members == member])) == 2
    ]
    assert metrics.member_auc(*votes, 90).value == approx(np.mean(within))


def test_a_thinned_roc_curve_keeps_its_area_and_its_ends():
    random = np.random.default_rng(0)
    liked = random.random(5000) < 0.5
    chances = np.where(random.random(5000) < 0.4, 0.5, random.normal(0.3 + 0.4 * liked, 0.2))

    false, true = metrics.roc(liked, chances)

    assert len(false) <= 101
    assert (false[0], true[0], false[-1], true[-1]) == (0, 0, 1, 1)
    assert np.trapezoid(true, false) == approx(reference.roc_auc_score(liked, chances), abs=0.002)


def test_the_confusion_matrix_agrees_with_scikit_learn(votes):
    liked, chances, _ = votes

    (tn, fp), (fn, tp) = reference.confusion_matrix(liked, chances > 0.5)

    assert list(metrics.confusion(liked, chances > 0.5).values()) == [tp, fp, fn, tn]


def test_one_value_a_member_gives_students_interval():
    values = np.array([0.1, 0.5, 0.2, 0.9, 0.4])

    estimate = metrics.mean(values, np.arange(5), 5)

    assert estimate.value + estimate.margin == approx(
        stats.ttest_1samp(values, 0).confidence_interval().high
    )


def test_repeating_a_members_values_does_not_narrow_the_interval():
    values, members = np.array([0.1, 0.5, 0.2, 0.9]), np.arange(4)

    repeated = metrics.mean(np.tile(values, 50), np.tile(members, 50), 4)

    assert repeated.margin == approx(metrics.mean(values, members, 4).margin)


@pytest.mark.parametrize("name", ["auc", "rmse", "f1"])
def test_intervals_agree_with_a_bootstrap_over_members(votes, name):
    def estimate(liked, chances, members):
        if name == "auc":
            return metrics.auc(liked, chances, members, 90)
        if name == "rmse":
            return metrics.mean((chances - liked) ** 2, members, 90).root()
        return metrics.f1(metrics.mean(chances / 3, members, 90), metrics.mean(liked, members, 90))

    rows_of = [np.flatnonzero(votes[2] == member) for member in range(90)]
    draws = np.random.default_rng(0).integers(0, 90, (400, 90))
    samples = (np.concatenate([rows_of[member] for member in draw]) for draw in draws)
    values = [estimate(*(column[rows] for column in votes)).value for rows in samples]

    assert estimate(*votes).margin == approx(1.96 * np.std(values), rel=0.15)


def test_nothing_to_measure_gives_no_figure():
    liked, chances, members = np.ones(3, dtype=bool), np.full(3, 0.7), np.zeros(3, dtype=np.int64)

    assert metrics.auc(liked, chances, members, 1) is None
    assert metrics.member_auc(liked, chances, members, 1) is None
    assert metrics.mean(chances, members, 1).margin is None
