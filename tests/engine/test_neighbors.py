"""Whatever happens to the votes, the neighbourhoods are those of eq. 3.10 on what stands."""

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from recommender import Config, Engine, neighbors
from recommender.search import upkeep
from tests.engine.reference import DAY, START, Twin, columns

BIG = 2**63 - 1


@pytest.fixture
def always_mending(monkeypatch):
    """Small communities would be rebuilt, and their lists would never overflow or run short."""
    monkeypatch.setattr(neighbors, "REBUILD_SHARE", 1)
    monkeypatch.setattr(neighbors, "spares_for", lambda _: 3)
    monkeypatch.setattr(upkeep, "SWEPT_PER_STEP", 0.02)


members = st.integers(0, 13).map(lambda number: BIG - 3 * number)
tweets = st.integers(0, 7).map(lambda number: BIG - number)
ages = st.sampled_from([0, 0, 1, -60, DAY, 2 * DAY, 3 * DAY + 7, 9 * DAY])
batches = st.lists(st.tuples(members, tweets, st.sampled_from([1, 1, 1, -1, 0]), ages), max_size=25)
steps = st.tuples(
    st.lists(st.tuples(batches, st.booleans()), max_size=2),
    st.lists(members, max_size=1),
    st.sampled_from([0, 1, 3_600, DAY, 3 * DAY, 40 * DAY]),
)
configs = st.fixed_dictionaries(
    {
        "neighbors": st.sampled_from([1, 2, 4, 200]),
        "half_life_days": st.sampled_from([None, 1, 2.5, 90]),
        "threshold": st.sampled_from([0, 0.05, 0.25]),
        "share": st.sampled_from([(0, 1), (0, 1), (1, 2)]),
    }
)


@settings(
    max_examples=150,
    derandomize=True,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
@given(configs, st.lists(steps, min_size=2, max_size=7))
def test_any_history_gives_the_lists_of_a_rebuild(always_mending, config, history):
    twin, now = Twin(**config), START
    for observed, forgotten, wait in history:
        for batch, overwrite in observed:
            twin.observe([(*vote, now - age) for *vote, age in batch], overwrite)
        twin.forget(forgotten)
        now += wait
        twin.compare(now)


def draw_votes(rng, count, *, members, tweets, now, values=(1,)):
    """Skewed, so that there are heavy members, popular tweets and many ties."""
    voters = (members * rng.random(count) ** 2).astype(int) * 7_919 % 10_007
    voted = (tweets * rng.random(count) ** 2).astype(int)
    times = now - rng.integers(0, 2 * DAY, count)
    return np.stack([voters, voted, rng.choice(values, count), times], axis=1).tolist()


@pytest.mark.parametrize("values", [(1,), (1, 1, 1, 1, -1, 0)], ids=["likes", "mixed"])
@pytest.mark.parametrize(
    ("config", "tweets", "history"),
    [
        ({"neighbors": 3, "half_life_days": None}, 12, 300),
        ({"neighbors": 5, "half_life_days": 2, "threshold": 0.2}, 300, 1_500),
        ({"neighbors": 4, "half_life_days": None, "share": (2, 3)}, 2_000, 8_000),
        ({"neighbors": 4, "threads": 3}, 2_000, 8_000),
    ],
)
def test_a_busy_community_stays_exact(config, tweets, history, values):
    rng, twin, now = np.random.default_rng(0), Twin(**config), START
    twin.observe(draw_votes(rng, history, members=150, tweets=tweets, now=now))
    for _ in range(25):
        twin.compare(now)
        now += DAY // 6
        twin.observe(draw_votes(rng, 20, members=170, tweets=tweets, now=now, values=values))


def top(engine, members):
    others, similarities = engine.neighborhoods.top(engine.store.members.find(members))
    return np.where(others >= 0, engine.store.members.ids[others], -1), similarities


@pytest.mark.parametrize(
    ("members", "tweets", "history", "batch"),
    [(400, 3_000, 150_000, 25), (3_000, 40_000, 30_000, 200), (3_000, 30, 5_000, 100)],
    ids=["long history", "sparse", "all ties"],
)
def test_without_decay_mended_lists_equal_a_rebuild_bit_for_bit(members, tweets, history, batch):
    rng, config = np.random.default_rng(1), Config(neighbors=10, half_life_days=None, threads=2)
    votes = columns(draw_votes(rng, history + 150 * batch, members=members, tweets=tweets, now=0))
    votes[3] = 0
    everybody, engine = np.unique(votes[0]), Engine(config)
    engine.observe(*votes[:, :history])
    engine.compare(0)
    for number, stop in enumerate(range(history + batch, votes.shape[1] + 1, batch), 1):
        before = top(engine, everybody) if number % 10 == 0 else None
        engine.observe(*votes[:, stop - batch : stop])
        changed = engine.compare(0)
        if before:
            rebuilt = Engine(config)
            rebuilt.observe(*rng.permutation(votes[:, :stop], axis=1))
            rebuilt.compare(0)
            after = top(engine, everybody)
            np.testing.assert_equal(after, top(rebuilt, everybody))
            differs = (np.array(before) != np.array(after)).any(axis=(0, 2))
            assert np.isin(everybody[differs], changed).all()


@pytest.mark.parametrize("crowded", [False, True])
def test_small_rises_from_both_sides_never_pass_a_ceiling_unseen(monkeypatch, crowded):
    # With credit to spare nobody is scanned again, so the bounds alone must notice.
    monkeypatch.setattr(upkeep, "SWEPT_PER_STEP", 1e-6)
    engine = Engine(Config(neighbors=5, half_life_days=None))

    def like(member, tweets):
        engine.observe(*columns([(member, tweet, 1, 0) for tweet in tweets]))

    def join(member, shared):
        like(member, [*range(shared), *range(1_000 * member, 1_000 * member + 600 - shared)])

    # Members 1 to 60 share ever fewer of their 600 likes with member 0.
    for member in range(61):
        join(member, 400 - 4 * member if member else 600)
    engine.compare(0)
    if crowded:
        # Newcomers overflow the list, which raises its floor.
        for member in range(61, 70):
            join(member, 440 + member)
            engine.compare(0)
    lists = engine.neighborhoods._upkeep.lists
    outsider = min(set(range(1, 61)) - set(lists.others[0, : lists.heads["size"][0]]))

    for step in range(1, 60):
        like(outsider, [600 - step])
        like(0, [1_000 * outsider + step])
        engine.compare(0)
        head, dot = lists.heads[0], 400 - 4 * outsider + 2 * step
        held = lists.dots[0, : head["size"]][lists.others[0, : head["size"]] == outsider]
        assert held.tolist() == [dot] if len(held) else dot / np.sqrt(600 + step) < head["ceiling"]
    assert len(held)


def test_ties_go_by_id_when_everybody_likes_one_tweet():
    engine = Engine(Config(neighbors=3))
    everybody = np.random.default_rng(2).permutation(np.arange(10, 2_000))
    engine.observe(*columns([(member, 5, 1, START) for member in everybody]))
    engine.compare(START)
    assert engine.neighbors(1_500)[0].tolist() == [10, 11, 12]

    engine.observe(*columns([(3, 5, 1, START), (11, 5, 0, START)]))
    engine.compare(START)
    assert engine.neighbors(1_500)[0].tolist() == [3, 10, 12]


def test_a_like_leaves_when_its_weight_reaches_the_threshold():
    twin = Twin(half_life_days=1, threshold=0.25)
    twin.observe([(1, 9, 1, START), (2, 9, 1, START + DAY)])

    assert twin.compare(START + DAY) == [1, 2]
    assert twin.compare(START + 2 * DAY - 1) == []
    assert twin.compare(START + 2 * DAY) == [1, 2]
    assert len(twin.engine.neighbors(2)[0]) == 0


@pytest.mark.parametrize("half_life_days", [0.01, 90])
def test_centuries_of_running_overflow_nothing(half_life_days):
    twin, now = Twin(neighbors=3, half_life_days=half_life_days, threshold=0), START
    rng = np.random.default_rng(3)
    for wait in [*[3] * 60, 5_000, 1, 1]:
        now += int(wait * half_life_days * DAY)
        twin.observe([(*pair, 1, now) for pair in rng.integers(0, (40, 5), (3, 2)).tolist()])
        twin.compare(now)


def test_a_vote_from_the_far_future_spoils_no_list():
    engine = Engine(Config(half_life_days=1))
    engine.observe(*columns([(1, 9, 1, 2**60), (2, 9, 1, START), (3, 9, 1, 2**60)]))
    engine.compare(START)

    ids, similarities = engine.neighbors(2)
    assert ids.tolist() == [1, 3]
    assert similarities == pytest.approx([1, 1])


def test_compare_reports_only_the_lists_that_changed():
    twin = Twin(neighbors=1, half_life_days=None)
    pairs = [(member, member // 2, 1, START) for member in range(40)]
    twin.observe([*pairs, *[(member, 99, 1, START) for member in range(40)]])
    assert twin.compare(START) == list(range(40))

    twin.observe([(6, 500, 1, START)])
    assert twin.compare(START) == [6, 7]

    twin.observe([*pairs, (8, 500, -1, START), (50, 501, 1, START)])
    assert twin.compare(START + DAY) == []


def test_likes_that_wait_past_the_limit_still_count(monkeypatch):
    monkeypatch.setattr(neighbors, "MAX_WAITING", 2)
    twin = Twin()
    twin.observe([(member, member % 7, 1, START) for member in range(60)])
    twin.compare(START)
    for member in range(5):
        twin.observe([(member, 8, 1, START)])

    assert set(range(5)) <= set(twin.compare(START))
