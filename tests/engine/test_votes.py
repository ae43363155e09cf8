"""Which vote stands, and what the engine makes of its arguments."""

import multiprocessing
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recommender import Config, Engine
from recommender.ids import IdIndex
from recommender.store import VoteStore
from recommender.workers import Workers
from tests.engine.reference import DAY, START, Reference, columns


def listed(store, votes):
    ids = (store.members.ids[votes.member], store.tweets.ids[votes.tweet])
    return list(zip(*ids, votes.value, votes.time, strict=True))


def check_rows(store, reference):
    standing = sorted(reference.standing(), key=lambda vote: (vote[3], vote[0], vote[1]))
    assert listed(store, store.standing()) == standing
    sides = (
        (store.by_member, store.members, store.tweets),
        (store.by_tweet, store.tweets, store.members),
    )
    for side, ((start, end, entries), owners, others) in enumerate(sides):
        for row, owner in enumerate(owners.ids):
            found = entries[start[row] : end[row]]
            expected = [(vote[1 - side], *vote[2:]) for vote in standing if vote[side] == owner]
            assert (
                list(zip(others.ids[found["other"]], found["value"], found["time"], strict=True))
                == expected
            )


votes = st.tuples(st.integers(0, 3), st.integers(0, 5), st.integers(-1, 1), st.integers(-2, 3))
steps = st.tuples(
    st.lists(votes, max_size=20), st.booleans(), st.lists(st.integers(0, 4), max_size=1)
)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(steps, min_size=1, max_size=6))
def test_the_latest_vote_stands_and_watchers_hear_of_each_change(history):
    store, reference, heard = VoteStore(), Reference(Config()), set()

    def watch(removed, added):
        for vote in listed(store, removed):
            heard.remove(vote)
        assert heard.isdisjoint(listed(store, added))
        heard.update(listed(store, added))

    store.watchers.append(watch)
    for batch, overwrite, forgotten in history:
        store.observe(*columns(batch), overwrite=overwrite)
        reference.observe(batch, overwrite)
        store.forget(np.array(forgotten, np.int64))
        reference.forget(forgotten)
        check_rows(store, reference)
        assert heard == set(reference.standing())


@pytest.mark.parametrize("latest", [0, 10**6], ids=["one moment", "spread out"])
def test_large_batches_in_any_order_end_up_in_time_order(latest):
    store, reference = VoteStore(Workers(2)), Reference(Config())
    rng = np.random.default_rng(0)
    for _ in range(3):
        batch = rng.integers((0, 0, -1, 0), (60, 200, 2, latest + 1), (6_000, 4)).tolist()
        store.observe(*columns(batch))
        reference.observe(batch)

    check_rows(store, reference)


def test_ids_keep_their_index_as_the_table_grows():
    ids, index = (
        np.random.default_rng(0).permutation(2**63 - 1 - (np.arange(5_000) << 22)),
        IdIndex(),
    )

    assert index.add(np.tile(ids, 2)).tolist() == [*range(5_000)] * 2
    assert index.ids.tolist() == ids.tolist()
    assert (index.find(ids - 1) == -1).all()


def test_memory_does_not_grow_with_votes_that_were_replaced():
    engine, (members, tweets) = Engine(Config(threads=1)), np.divmod(np.arange(4_000), 40)

    def churn(days):
        for day in days:
            voted = tweets + 40 * (members % 5)
            values = np.where(members < 10, day % 3 - 1, 1)
            engine.observe(members, voted, values, np.where(members < 10, START + day * DAY, START))
            engine.compare(START + day * DAY)
        return tracemalloc.get_traced_memory()[0]

    churn(range(6))
    tracemalloc.start()
    try:
        early, late = churn(range(6, 30)), churn(range(30, 150))
    finally:
        tracemalloc.stop()
    # Keeping the 48,000 replaced votes would take 768 kB on each side.
    assert late - early < 150_000


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"members": [1.0, 2.0]}, "members must be 64-bit integers"),
        ({"members": [[1, 2]]}, "members must be one-dimensional"),
        ({"tweets": [5, -1]}, "tweets must lie from 0"),
        ({"tweets": np.array([5, 2**63], np.uint64)}, "tweets must fit in 63 bits"),
        ({"values": [1, 257]}, "values must lie from -1 to 1, but holds 257"),
        ({"times": [0, 2**62]}, "times must lie from"),
        ({"times": [0]}, "times has 1"),
        ({"taste_only": [True]}, "taste_only has 1"),
        ({"taste_only": True}, "taste_only must hold one flag"),
    ],
)
def test_a_bad_batch_is_refused_whole(change, cause):
    engine = Engine()
    batch = {"members": [1, 2], "tweets": [5, 5], "values": [1, 1], "times": [0, 0]}

    with pytest.raises(ValueError, match=cause):
        engine.observe(**batch | change)

    assert len(engine.store.members) == len(engine.compare(0)) == 0


def test_any_integer_arrays_will_do_and_are_not_kept():
    engine, times = Engine(), np.array([START, 0, START, 0])
    tweets = np.array([5, 5])
    tweets.flags.writeable = False
    engine.compare(START)

    engine.observe(np.array([1, 2], np.uint8), tweets, [1, 1], times[::2])
    times[:] = 0

    assert engine.compare(START).tolist() == [1, 2]


@pytest.mark.parametrize(
    "setting",
    [
        {"neighbors": 0},
        {"neighbors": 2.5},
        {"half_life_days": 0},
        {"half_life_days": float("nan")},
        {"threshold": 1},
        {"threads": True},
        {"share": (2, 2)},
        {"scoring": "best"},
        {"alpha": 0.1},
        {"minhash": "no"},
    ],
)
def test_a_bad_setting_is_named(setting):
    with pytest.raises(ValueError, match=f"^{next(iter(setting))} "):
        Config(**setting)


def test_importing_the_package_loads_no_compiler():
    code = "import sys, recommender; print({'numba', 'scipy', 'lightgbm'} & set(sys.modules))"

    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.filterwarnings("ignore:.*multi-threaded.*fork")
def test_threads_work_in_a_forked_child():
    workers = Workers(2)
    workers.map(abs, [-1, -2])
    child = multiprocessing.get_context("fork").Process(
        target=lambda: sys.exit(sum(workers.map(abs, [-3, -4]))), daemon=True
    )

    child.start()
    child.join(30)

    assert child.exitcode == 7
