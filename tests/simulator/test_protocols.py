import runpy

import numpy as np
import pytest
from pytest import approx

from recommender.simulator import load, simulate
from recommender.simulator.protocols import Intervals, KFold, Replay, interval_seconds
from tests.simulator.ratings import DAY, SHARED, START, camps, needs_shared, write


@pytest.fixture
def votes(tmp_path):
    return load(write(tmp_path / "votes.csv", camps()))


def pairs(votes):
    return set(zip(votes.members.tolist(), votes.items.tolist(), strict=True))


def test_replay_tests_the_last_votes_once_each_on_all_earlier_ones(votes):
    rounds = list(Replay(votes))

    assert len(rounds) == 150
    assert sum(len(each.future) for each in rounds) == 0.3 * len(votes)
    for each in rounds:
        assert each.past.times.max() <= each.now == each.future.times.min()
        assert pairs(each.past) | pairs(each.future) == pairs(
            votes[: len(each.past) + len(each.future)]
        )


def test_replay_wants_only_likes_of_known_members_on_known_items(tmp_path):
    earlier = [(1, item, 1, START + item) for item in range(7)] + [(2, 0, 1, START + 8)]
    later = [(2, 1, 1), (2, 2, -1), (3, 1, 1), (2, 99, 1)] + [(4, item, 1) for item in range(4)]
    rows = earlier + [(*vote, START + 10) for vote in later]
    votes = load(write(tmp_path / "votes.csv", rows))

    (only,) = Replay(votes, slices=2)

    assert votes.catalog.member_ids[only.wanted.members].tolist() == [2]
    assert votes.catalog.item_ids[only.wanted.items].tolist() == [1]


def test_folds_share_out_the_votes_by_the_seed(votes):
    folds = list(KFold(votes))

    assert [len(fold.future) for fold in folds] == [len(votes) / 5] * 5
    assert set().union(*(pairs(fold.future) for fold in folds)) == pairs(votes)
    assert all(pairs(fold.past) == pairs(votes) - pairs(fold.future) for fold in folds)
    assert pairs(next(iter(KFold(votes))).future) == pairs(folds[0].future)
    assert pairs(next(iter(KFold(votes, seed=1))).future) != pairs(folds[0].future)


def test_each_interval_is_tested_on_all_later_ones(votes):
    rounds = list(Intervals(votes, interval_seconds(votes)))

    assert [each.now + 1 - votes.times[0] for each in rounds] == [30 * DAY * n for n in range(1, 7)]
    for each in rounds:
        assert len(each.past) + len(each.future) == len(votes)
        assert each.past.times.max() <= each.now < each.future.times.min()


def test_a_short_file_is_cut_into_eight_intervals(tmp_path):
    votes = load(write(tmp_path / "votes.csv", camps(days=2)))

    assert len(Intervals(votes, interval_seconds(votes))) + 1 == 8


def test_only_the_vote_that_stands_is_kept(tmp_path):
    rows = [(1, 5, 1), (1, 6, 1), (2, 5, 1), (1, 5, -1), (1, 6, 0)]
    rows = [(*row, f"2024-01-0{day}T00:00:00Z") for day, row in enumerate(rows, 1)]

    votes = load(write(tmp_path / "votes.csv", rows, "member,tweet_id,value,voted_at"))

    assert (votes.members.tolist(), votes.values.tolist()) == ([1, 0], [1, -1])
    assert "left out: 3" in votes.catalog.notes[-1]


def test_every_figure_of_a_small_case_as_worked_out_on_paper(tmp_path):
    class Fixed:
        def fit(self, past, now):
            self.later = len(past) > 4

        def recommend(self, members, k):
            return [[3, 4] if self.later else [2, 3] for _ in members]

        def predict(self, members, items):
            return np.array([np.nan, 0.25, 0.75, 0.75, np.nan])[items]

    days = [(1, 0, 1, 0), (2, 2, 1, 0), (2, 3, 1, 0), (2, 4, 1, 0)]
    days += [(1, 1, -1, 1), (1, 2, -1, 1), (1, 3, 1, 2), (1, 4, 1, 2)]
    path = write(tmp_path / "votes.csv", [(*vote, START + day * DAY) for *vote, day in days])

    (result,) = simulate(path, models=Fixed, protocol="interval", interval_days=1, top=2).results

    # The two rounds err by .5, 1.5, .5 and 1, and then by .5 and 1.
    assert [each["rmse"] for each in result["rounds"]] == approx([0.9375**0.5, 0.625**0.5])
    assert [each["ta_rmse"] for each in result["rounds"]] == approx([0.9375**0.5, (5 / 6) ** 0.5])
    assert list(result["confusion"].values()) == [2, 1, 0, 1]
    expected = {"precision": 0.75, "recall": 0.75, "f1": 0.75, "coverage": 3 / 5, "listed": 1}
    expected |= {"diversity": 0.5, "novelty": 0.5, "mae": 5 / 6, "ta_rmse": (5 / 6) ** 0.5}
    expected |= {"prediction_coverage": 4 / 6, "accuracy": 0.75, "error_rate": 0.25, "auc": 5 / 8}
    expected |= {"sensitivity": 1, "specificity": 0.5, "like_precision": 2 / 3, "sign_rmse": 1}
    assert {name: result[name] for name in expected} == approx(expected)


@needs_shared
def test_replay_gives_the_figures_of_the_independent_scorer(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(SHARED / "tools")
    scorer = runpy.run_path(str(SHARED / "tools/score.py"))
    rows = [(m, i, 1 if r > 3 else -1, t) for m, i, r, t in sorted(camps(), key=lambda row: row[3])]
    path = write(tmp_path / "votes.csv", rows)

    (result,) = simulate(path, models="tweetrate").results

    assert result["ndcg"] == approx(scorer["feed"](tmp_path))
    assert result["member_auc"] == approx(scorer["predict"](tmp_path))
