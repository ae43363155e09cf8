"""What lists hold, on the fixed formula and on a learned model alike."""

from itertools import pairwise

import numpy as np
import pytest

from recommender import Config, Reason, terms
from tests.engine.reference import DAY, START, columns
from tests.ranking.worlds import HOUR, engine_of, engine_with, listed, votes_of


@pytest.fixture(params=["formula", "learned"])
def scored(request):
    """Gives an engine its way of scoring."""

    def prepare(engine):
        if request.param == "learned":
            engine.load_model(request.getfixturevalue("model"))
        return engine

    return prepare


def test_a_close_neighbours_fresh_like_comes_first_in_a_small_community():
    old = START - 2 * DAY
    friends = [vote for member in (1, 2, 3) for vote in votes_of(member, range(10), time=old)]
    crowd = [vote for member in range(10, 30) for vote in votes_of(member, [0, 20, 21], time=old)]
    fresh = [(2, 50, 1, START), (3, 50, 1, START), (10, 51, 1, START)]

    assert listed(engine_with(friends + crowd + fresh), 1)[0] == 50


def test_a_distant_neighbours_new_like_is_listed_too(scored):
    old, distant = START - 2 * DAY, 999
    close = [vote for member in range(1, 191) for vote in votes_of(member, range(10), time=old)]
    crowd = [vote for member in range(1000, 1100) for vote in votes_of(member, range(9), -1, old)]
    engine = scored(engine_with([*close, *crowd, (distant, 0, 1, old), (distant, 50, 1, START)]))

    assert engine.neighbors(1)[0][-1] == distant
    assert engine.rank([1], 5)[0].reasons.tolist() == [Reason.NEIGHBORS]


@pytest.mark.parametrize("dull", [("", 7), ("#crypto", -1), ("bitcoin wallet airdrop", -1)])
def test_disliking_several_tweets_of_an_author_or_topic_thins_them_out(scored, dull):
    tweets = {n: dull if n % 4 == 0 else (f"story{n}", 100 + n) for n in range(80)}
    shared = votes_of(1, range(100, 110)) + votes_of(2, range(100, 110))
    engine = scored(engine_with(shared + votes_of(2, range(80)), tweets))
    before = sum(tweet % 4 == 0 for tweet in listed(engine, 1, 80))

    engine.observe(*columns(votes_of(1, [64, 68, 72, 76], -1, START)))

    assert before == 20
    assert sum(tweet % 4 == 0 for tweet in listed(engine, 1, 50)) == 0


def test_what_like_minded_members_dislike_is_dropped():
    tastes = [(tweet, 1 if tweet % 2 else -1) for tweet in range(20)]
    votes = [(m, t, v if m < 10 else -v, START - DAY) for m in range(1, 19) for t, v in tastes]
    for member in range(2, 19):
        side = 1 if member < 10 else -1
        votes += [(member, 50, side, START), (member, 51, -side, START)]
    engine = engine_with(votes)

    ours, theirs = engine.predict([1, 1], [50, 51])

    assert ours > 0.8 > 0.2 > theirs
    assert listed(engine, 1) == [50]
    assert sorted(listed(engine, 99, 30))[-2:] == [50, 51]


def test_an_authors_tweets_are_spread_apart(scored):
    tweets = {n: ("", 7 if n < 4 else 100 + n) for n in range(14)}
    votes = votes_of(2, range(14)) + votes_of(3, range(4)) + votes_of(4, range(4))
    mine = [vote for member in (1, 2, 3, 4) for vote in votes_of(member, [99], time=START - DAY)]

    shown = listed(scored(engine_with(votes + mine, tweets)), 1)

    assert sorted(shown) == list(range(14))
    assert not any(first < 4 and second < 4 for first, second in pairwise(shown[:10]))


def test_each_link_is_shown_once():
    tweets = {
        1: ("https://example.org/story?id=1", -1),
        2: ("Look: http://WWW.example.org/story/?id=1&utm_source=x#top.", -1),
        3: ("https://example.org/story?id=2", -1),
        4: ("No link", -1),
    }

    assert listed(engine_with(votes_of(2, tweets) + votes_of(3, [2]), tweets), 1) == [2, 3, 4]


def test_followed_members_likes_count_from_three_up(scored):
    votes = votes_of(2, [10, 20]) + votes_of(3, [10, 20]) + votes_of(4, [20]) + votes_of(5, [10])
    engine = scored(engine_with(votes))
    engine.identify([4], [404])
    engine.follow([1, 1, 1], [2, 3, 404])

    (ranking,) = engine.rank([1], 5)

    assert ranking.tweets.tolist() == [20, 10]
    assert ranking.reasons.tolist() == [Reason.FOLLOWED, Reason.COMMUNITY]
    engine.unfollow([1], [404])
    assert listed(engine, 1) == [10, 20]


def test_every_reason_is_true(scored, world):
    engine = scored(engine_of(world, config=Config(neighbors=5)))
    likes = world.votes.values > 0
    texts = dict(zip(world.tweets.ids.tolist(), world.tweets.texts, strict=True))
    authors = dict(zip(world.tweets.ids.tolist(), world.tweets.authors, strict=True))
    given = set()
    for member, ranking in enumerate(engine.rank(np.arange(30), 60, liked_since=START - 3 * DAY)):
        neighbors, taste = set(engine.neighbors(member)[0]), dict(engine.taste(member))
        followed = set(np.flatnonzero(np.isin(world.accounts, engine.followed(member))))
        for tweet, reason, term in zip(ranking.tweets, ranking.reasons, ranking.terms, strict=True):
            rows = likes & (world.votes.tweets == tweet)
            likers = set(world.votes.members[rows])
            said = [*terms.extract(texts[tweet]), f"author:{authors[tweet]}"]
            assert world.votes.times[rows].max() >= START - 3 * DAY
            assert {
                Reason.COMMUNITY: likers,
                Reason.NEIGHBORS: likers & neighbors,
                Reason.FOLLOWED: len(likers & followed) >= 3,
                Reason.TASTE: term in said and taste[term] > 0,
            }[reason]
            assert bool(term) == (reason == Reason.TASTE)
            given.add(reason)

    assert given == set(Reason)


def test_lists_and_chances_do_not_depend_on_arrival_or_share(scored, world):
    members, votes = np.arange(1, 40, 2), world.votes
    shuffled = np.random.default_rng(0).permutation(len(votes.times))
    first = scored(engine_of(world))
    second = scored(engine_of(world, shuffled, Config(share=(1, 2), threads=1), batches=7))
    tweets = votes.tweets[-len(members) :]

    assert first.recommend(members, 40).tolist() == second.recommend(members, 40).tolist()
    assert first.predict(members, tweets) == pytest.approx(second.predict(members, tweets))


def test_a_long_list_is_full_and_begins_with_the_short_one(scored):
    old = votes_of(2, range(1_000, 2_000), time=START - 30 * DAY)
    recent = [(3, tweet, 1, START - HOUR - tweet) for tweet in range(1_000)]
    engine = scored(engine_with(votes_of(1, [1_000]) + old + recent))
    options = {"liked_since": START - DAY, "exclude": [np.arange(300)]}

    (ranking,) = engine.rank([1], 900, **options)

    assert sorted(ranking.tweets) == list(range(300, 1_000))
    assert ranking.tweets[:10].tolist() == listed(engine, 1, 10, **options)
    assert (np.diff(ranking.scores) <= 0).all()


def test_strangers_unknown_tweets_and_empty_input_get_answers(scored):
    for engine in map(scored, [engine_with([]), engine_with(votes_of(1, [10]))]):
        chances = engine.predict([1, 1, 9, 9, 1], [10, 99, 10, 99, 99])

        assert ((chances > 0) & (chances < 1)).all()
        assert chances[1] == chances[4]
        assert len(engine.predict([], [])) == 0
        assert listed(engine, 1) == engine.taste(9) == engine.accounts_to_follow(9, 3) == []
