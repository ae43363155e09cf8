"""What members are recommended on the fixed formula."""

import numpy as np
import pytest

from recommender import Config, Engine, Reason
from tests.engine.reference import DAY, START, columns

HOUR = 3_600


def engine_with(votes, now=START, **options):
    engine = Engine(Config(scoring="formula"))
    engine.observe(*columns(votes), **options)
    engine.compare(now)
    return engine


def test_a_neighbours_like_beats_the_communitys_and_each_is_labelled():
    crowd = [(member, 30, 1, START - HOUR) for member in (3, 4, 5)]
    engine = engine_with(
        [(1, 10, 1, START), (2, 10, 1, START), (2, 20, 1, START - 2 * HOUR), *crowd]
    )

    (ranking,) = engine.rank([1], 5)

    assert ranking.tweets.tolist() == [20, 30]
    assert 1 == ranking.scores[0] > ranking.scores[1] > 0
    assert ranking.reasons.tolist() == [Reason.NEIGHBORS, Reason.COMMUNITY]


def test_a_stranger_gets_what_the_community_likes_now():
    engine = engine_with(
        [(1, 10, 1, START - 9 * DAY), (2, 10, 1, START - 9 * DAY), (3, 20, 1, START)]
    )

    assert engine.recommend([77], 3).tolist() == [[20, 10, -1]]
    assert engine.community(3).reasons.tolist() == [Reason.COMMUNITY] * 2
    assert engine.community(3, liked_since=START - DAY).tweets.tolist() == [20]
    assert engine.rank([77], 3, exclude=[np.array([20, 99])])[0].tweets.tolist() == [10]


@pytest.mark.parametrize("value", [1, -1])
def test_a_voted_tweet_stays_out_after_the_vote_has_faded(value):
    later = START + 3_000 * DAY
    engine = engine_with([(1, 10, value, START), (2, 10, 1, later)], later)
    assert engine.recommend([1], 1).tolist() == [[-1]]

    engine.observe(*columns([(1, 10, 0, later)]))
    engine.compare(later)
    assert engine.recommend([1], 1).tolist() == [[10]]


def test_taste_only_likes_make_neighbours_but_recommend_nothing():
    votes = [(1, 10, 1, START), (2, 10, 1, START), (2, 20, 1, START)]
    engine = engine_with(votes, taste_only=np.array([False, True, True]))

    assert engine.neighbors(1)[0].tolist() == [2]
    assert engine.recommend([1, 2, 3], 2).tolist() == [[-1, -1], [-1, -1], [10, -1]]
    assert [part.tolist() for part in engine.most_liked(5, 0)] == [[10], [1]]


def test_most_liked_counts_likes_since_a_time_and_ties_go_by_id():
    votes = [
        (1, 30, 1, 5),
        (2, 30, 1, 5),
        (1, 20, 1, 5),
        (2, 20, -1, 5),
        (1, 10, 1, 5),
        (2, 10, 1, 4),
    ]

    tweets, counts = engine_with(votes).most_liked(2, 5)

    assert (tweets.tolist(), counts.tolist()) == ([30, 10], [2, 1])


def test_a_forgotten_member_leaves_no_trace_in_any_list():
    engine = engine_with([(1, 10, 1, START), (2, 10, 1, START), (2, 20, 1, START)])

    engine.forget([2, 99])

    assert engine.compare(START).tolist() == [1, 2]
    assert engine.recommend([1, 2], 2).tolist() == [[-1, -1], [10, -1]]


def test_an_empty_engine_answers_everything():
    engine = Engine()
    assert engine.recommend([1], 2).tolist() == [[-1, -1]]

    engine.observe([], [], [], [])
    engine.forget([])

    assert len(engine.compare(START)) == len(engine.neighbors(1)[0]) == 0
    assert len(engine.community(5)) == len(engine.most_liked(5, 0)[0]) == 0
    assert engine.recommend([], 3).shape == (0, 3)
    assert engine.recommend([1], 0).shape == (1, 0)
