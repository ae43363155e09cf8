"""Learning from the replayed past, and keeping the model."""

import json
from functools import partial

import numpy as np
import pytest

from recommender import Config, Engine
from recommender.ranking import lessons, network, scoring, signals
from recommender.ranking.model import Model
from recommender.ranking.outlook import Outlook
from recommender.ranking.reach import FAR
from recommender.ranking.replay import Replay
from recommender.ranking.sources import Wants, pools
from tests.ranking.worlds import engine_of


def test_a_model_that_beats_the_formula_takes_over(lesson, taught):
    _, report = lesson

    assert report.adopted
    assert report.score > report.formula_score
    assert (report.current_score, report.votes) == (None, taught)


def test_on_later_votes_it_finds_more_likes_and_gives_calibrated_chances(world, taught, model):
    votes = world.votes
    formula, learned = engine_of(world, slice(taught)), engine_of(world, slice(taught))
    learned.load_model(model)
    found, chances = {formula: 0, learned: 0}, []
    for rows in np.array_split(np.arange(taught, len(votes.times)), 30):
        members, tweets, values = votes.members[rows], votes.tweets[rows], votes.values[rows]
        chances.append(learned.predict(members, tweets))
        for engine in found:
            engine.compare(int(votes.times[rows[0]]))
            lists = engine.recommend(members[values > 0], 5)
            found[engine] += (lists == tweets[values > 0, None]).sum()
            engine.observe(members, tweets, values, votes.times[rows])
    chances, liked = np.concatenate(chances), votes.values[taught:] > 0

    assert found[learned] > found[formula]
    thirds = np.array_split(np.argsort(chances), 3)
    for third in thirds:
        share = liked[third].mean()
        error = np.sqrt(share * (1 - share) / len(third))
        assert chances[third].mean() == pytest.approx(share, abs=3 * error)
    assert liked[thirds[0]].mean() < liked[thirds[2]].mean() - 0.1


def test_a_scene_of_the_past_gives_the_signals_of_an_engine_that_never_saw_the_rest(world, model):
    time = int(world.votes.times[len(world.votes.times) // 2])
    whole, early = engine_of(world), engine_of(world, world.votes.times < time)
    replayed = Replay(whole.store, whole._content, whole.graph, 200).scene(time)
    attention = Model.from_json(model).attention

    def table(engine, scene, member):
        outlook = Outlook(scene, int(engine.store.members.find([member])[0]), 200, FAR)
        heed = scoring.heed(outlook, attention)
        tweets = next(pools(outlook, heed.scores, Wants()))
        pool = scoring.score(outlook, tweets, heed.weights, Model()).pool
        return scoring.ranking_table(pool, signals.table(signals.SHARED, pool))

    for member in range(10):
        served = table(early, early._scorer.scene(time), member)
        np.testing.assert_array_equal(table(whole, replayed, member), served)


def test_an_exported_model_gives_the_same_lists_after_a_restart(world, taught, lesson, model):
    restarted, members = engine_of(world, slice(taught)), np.arange(20)
    formula = restarted.recommend(members, 20).tolist()

    restarted.load_model(model)

    assert restarted.export_model() == model
    assert restarted.recommend(members, 20).tolist() == lesson[0].recommend(members, 20).tolist()
    assert restarted.recommend(members, 20).tolist() != formula


def test_with_no_new_votes_the_model_stays(lesson, model):
    assert not lesson[0].learn().adopted
    assert lesson[0].export_model() == model


def test_a_model_that_does_no_better_is_not_adopted(world, model, monkeypatch):
    engine = engine_of(world)
    engine.load_model(model)
    monkeypatch.setattr("recommender.ranking.learning.trained", lambda untrained, *_: untrained)
    monkeypatch.setattr("recommender.ranking.learning.CASES_A_VOTE", 0.2)

    report = engine.learn()

    assert not report.adopted
    assert report.score < report.current_score
    assert engine.export_model() == model


@pytest.mark.parametrize(("count", "scoring"), [(300, "learned"), (None, "formula")])
def test_too_few_votes_or_a_fixed_scoring_learn_nothing(world, count, scoring):
    engine = engine_of(world, slice(count), Config(scoring=scoring))

    assert not engine.learn().adopted
    assert engine.export_model() is None
    assert not Engine().learn().adopted


def test_votes_that_all_share_one_time_teach_nothing(world):
    engine, votes = Engine(), world.votes
    engine.observe(votes.members, votes.tweets, votes.values, votes.times * 0)

    assert engine.learn()[:4] == (False, None, None, None)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data: data.update(version=0),
        lambda data: data.pop("attention"),
        lambda data: data["ranker"][0].pop(),
        lambda data: data["ranker"].pop(),
        lambda data: data["ranker"][0].__setitem__(0, float("nan")),
        lambda data: data["reach"].__setitem__(0, 10**6),
        lambda data: data.clear(),
    ],
)
def test_a_spoiled_model_is_refused_and_changes_nothing(model, spoil):
    engine, data = Engine(), json.loads(model)
    engine.load_model(model)
    spoil(data)

    with pytest.raises(ValueError, match="the model"):
        engine.load_model(json.dumps(data))
    assert engine.export_model() == model


def test_training_follows_the_slope_of_the_ranking_loss():
    rng = np.random.default_rng(0)
    table, wanted = rng.normal(size=(6, 4)), np.eye(6)[:, [2]]
    shapes = [(4, 1), (4, 5), (5,), (5, 3), (3,), (3, 1), (1,)]
    weights = [rng.normal(size=shape) for shape in shapes]
    slope = partial(lessons.ranking_slope, np.array([0]), np.array([6]), np.ones((6, 1)), wanted)

    def loss():
        logs = network._forward(weights, table)[-1]
        return np.log(np.exp(logs).sum()) - logs[2, 0]

    layers, measured = network._forward(weights, table), []
    for weight in weights:
        for place in np.ndindex(weight.shape):
            before = loss()
            weight[place] += 1e-7
            measured.append((loss() - before) / 1e-7)

    assert network._backward(weights, layers, slope(layers[-1])) == pytest.approx(
        measured, abs=1e-3
    )
