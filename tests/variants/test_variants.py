import math

import numpy as np
import pytest

from recommender import Config, Engine
from recommender.results import Reason
from recommender.variants.minhash import clusters
from tests.variants import plain

DAY = 86_400
MEMBERS = [2**63 - 1 - 1001 * n for n in range(12)]
TWEETS = [2**62 + (n << 22) for n in range(25)]
STEPS = {"interval_seconds": DAY, "alpha": 0.4, "threshold": 0.2}
SETTINGS = [
    *({"similarity": s, "signs": signs} for s in ("cosine", "jaccard") for signs in plain.TERMS),
    {"similarity": "jaccard", "half_life_days": None},
    {"similarity": "pearson"},
    {"similarity": "pearson", "graded": True, "half_life_days": None},
    {"graded": True, "signs": "all"},
    {"significance": 6},
    {"inverse_user_frequency": True},
    {"case_amplification": 2.5},
    {"significance": 4, "inverse_user_frequency": True, "case_amplification": 0.5, "signs": "--"},
    {"interval_seconds": DAY},
    STEPS,
    {**STEPS, "threshold": 0, "similarity": "jaccard"},
    {"minhash": True, "minhash_q": 12},
    {"minhash": True, "minhash_q": 12, "minhash_p": 2, "half_life_days": None, "seed": 5},
    {"minhash": True, "minhash_q": 12, "signs": "all", **STEPS},
]


def history(engine, seed=0):
    """Votes, flips, withdrawals, late arrivals, a deletion and silences, each then compared."""
    rng, rows, now = np.random.default_rng(seed), {}, 1_700_000_000
    choices = [-2, -1, 0, 1, 2, 3] if engine.config.graded else [-1, -1, 0, 1, 1, 1]
    for turn, count in enumerate([8, 120, 1, 40, 0, 3, 60, 0, 0]):
        now += int(rng.integers(DAY // 2, 2 * DAY))
        batch = [rng.choice(options, count) for options in (MEMBERS, TWEETS, choices)]
        batch.append(now - rng.integers(0, 3 * DAY, count))
        engine.observe(*batch)
        for member, tweet, value, time in zip(*(part.tolist() for part in batch), strict=True):
            if time >= rows.get((member, tweet), (0, 0))[1]:
                rows[member, tweet] = value, time
        if turn == 5:
            engine.forget(MEMBERS[:1])
            rows = {pair: row for pair, row in rows.items() if pair[0] != MEMBERS[0]}
        yield {pair: row for pair, row in rows.items() if row[0]}, now, engine.compare(now)


def engine_with(**settings):
    return Engine(Config(**{"neighbors": 4, "half_life_days": 1.3, "scoring": "likes"} | settings))


def voted(engine, *votes):
    """Each vote is (member, tweet, value, time)."""
    engine.observe(*np.array(votes).T)
    engine.compare(max(vote[3] for vote in votes))
    return engine


@pytest.mark.parametrize("settings", SETTINGS, ids=str)
def test_neighbours_are_those_of_the_plain_statement(settings):
    engine, before, found = engine_with(**settings), {}, 0
    for votes, now, changed in history(engine):
        table = plain.similarities(votes, MEMBERS, now, engine.config)
        for member, row in zip(MEMBERS, table, strict=True):
            others, similarities = engine.neighbors(member)
            assert similarities == pytest.approx(np.sort(row[row > 0])[::-1][:4], rel=1e-4)
            assert similarities == pytest.approx(row[list(map(MEMBERS.index, others))], rel=1e-4)
            assert set(others) == before.get(member, set()) or member in changed
            before[member] = set(others)
            found += len(others)
        assert len(engine.compare(now)) == 0
    assert found > 100


@pytest.mark.parametrize("scoring", ["likes", "signed"])
@pytest.mark.parametrize("settings", [{}, STEPS, {"graded": True}], ids=str)
def test_lists_and_predictions_are_those_of_the_plain_statement(scoring, settings, monkeypatch):
    monkeypatch.setattr("recommender.variants.scoring.BLOCK", 5)
    engine = engine_with(scoring=scoring, **settings)
    for votes, now, _ in history(engine, seed=1):
        tweets, values, weights = plain.tables(votes, MEMBERS, now, engine.config)
        largest = max(abs(value) for value, _ in votes.values())
        chances = engine.predict(np.repeat(MEMBERS, len(tweets)), np.tile(tweets, len(MEMBERS)))
        for member, ranking, own_chances in zip(
            MEMBERS, engine.rank(MEMBERS, 5), chances.reshape(len(MEMBERS), -1), strict=True
        ):
            others, similarities = engine.neighbors(member)
            rows = list(map(MEMBERS.index, others))
            counted = values[rows] if scoring == "signed" else np.maximum(values[rows], 0)
            scores = {
                tweet: similarities @ (weights[rows] * counted)[:, n]
                for n, tweet in enumerate(tweets)
                if (values[rows, n] > 0).any() and (member, tweet) not in votes
            }
            wanted = pytest.approx(sorted(scores.values(), reverse=True)[:5], abs=1e-5)
            assert ranking.scores == wanted
            assert [scores[tweet] for tweet in ranking.tweets] == wanted
            assert (ranking.reasons == Reason.NEIGHBORS).all()
            mean = (
                similarities @ values[rows] / np.maximum(similarities @ (values[rows] != 0), 1e-30)
            )
            assert own_chances == pytest.approx((1 + mean / largest) / 2, abs=1e-5)


def test_jaccard_is_the_share_of_likes_in_common_and_ties_go_by_id():
    likes = {1: [10, 11, 12], 9: [10, 13], 3: [11, 14], 5: [10, 11], 7: [12, 15]}
    votes = [(member, tweet, 1, 0) for member, tweets in likes.items() for tweet in tweets]
    engine = voted(engine_with(similarity="jaccard", neighbors=3), *votes)

    others, similarities = engine.neighbors(1)

    assert others.tolist() == [5, 3, 7]
    assert similarities == pytest.approx([2 / 3, 1 / 4, 1 / 4])
    assert engine.recommend([1, 404], 3).tolist() == [[14, 15, -1], [-1, -1, -1]]
    assert engine.predict([1, 1, 404], [14, 404, 14]).tolist() == [1, 0.5, 0.5]


def test_a_vote_whose_weight_lands_on_the_threshold_is_dropped():
    engine = engine_with(interval_seconds=10, alpha=math.log(2), threshold=0.25)
    voted(engine, (1, 5, 1, 0), (2, 5, 1, 9))

    assert engine.compare(19).tolist() == []
    assert engine.compare(20).tolist() == [1, 2]
    assert len(engine.neighbors(1)[0]) == 0


def test_lists_obey_the_engines_filters():
    engine = engine_with(half_life_days=None)
    engine.observe([2], [9], [1], [50], taste_only=[True])
    voted(engine, (1, 5, 1, 0), (2, 5, 1, 0), (2, 6, 1, 10), (2, 7, 1, 20), (2, 8, 1, 30))

    def listed(**options):
        return [ranking.tweets.tolist() for ranking in engine.rank([1, 1], 9, **options)]

    assert listed() == [[6, 7, 8]] * 2
    assert listed(liked_since=20) == [[7, 8]] * 2
    assert listed(exclude=[np.array([7, 404]), np.array([], int)]) == [[6, 8], [6, 7, 8]]
    assert engine.predict([1], [9]).tolist() == [0.5]


@pytest.mark.parametrize("settings", [{"similarity": "jaccard"}, {"minhash": True}], ids=str)
def test_shares_and_threads_change_no_list(settings):
    whole, part = (
        engine_with(**settings, threads=1),
        engine_with(**settings, share=(1, 2), threads=2),
    )
    for _ in zip(history(whole), history(part), strict=True):
        for member in MEMBERS:
            wanted = whole.neighbors(member)[1] if member % 2 else []
            assert part.neighbors(member)[1] == pytest.approx(wanted, rel=1e-5)


@pytest.mark.parametrize(
    "settings", [{"signs": "all"}, {"minhash": True}, {"follow_weight": 1}], ids=str
)
def test_an_engine_without_votes(settings):
    engine = engine_with(**settings)
    engine.compare(0)
    engine.follow([1], [2])

    assert engine.compare(1).tolist() == []
    assert engine.recommend([1], 2).tolist() == [[-1, -1]]
    assert engine.recommend([], 2).shape == (0, 2)
    assert engine.predict([1], [2]).tolist() == [0.5]


def test_shared_connections_raise_a_neighbour():
    votes = (1, 5, 1, 0), (2, 5, 1, 0), (3, 5, 1, 0), (3, 6, 1, 0)
    engine = voted(engine_with(follow_weight=0.5), *votes)
    assert engine.neighbors(1)[0].tolist() == [2, 3]

    engine.follow([1, 1, 3], [3, 70, 70])

    assert {1, 3} <= set(engine.compare(0))
    others, similarities = engine.neighbors(1)
    assert others.tolist() == [3, 2]
    assert similarities == pytest.approx([2 / math.sqrt(2), 1])


@pytest.mark.parametrize("p", [1, 2, 4])
@pytest.mark.parametrize(
    "ids", [np.arange(400), 2**60 + (np.arange(400) << 22)], ids=["small", "x"]
)
def test_two_sets_share_a_cluster_with_the_chance_jaccard_to_the_p(p, ids):
    mine, theirs = (clusters(part, p=p, q=4000) for part in (ids[:300], ids[100:][::-1]))

    assert len(set(mine)) == 4000
    assert (mine == theirs).mean() == pytest.approx(0.5**p, abs=0.025)


def test_pearson_takes_no_choice_of_signs():
    with pytest.raises(ValueError, match="signs"):
        engine_with(similarity="pearson", signs="--")
