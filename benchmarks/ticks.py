"""Runs inside a loaded install: times the engine worker's tasks, then the slow worker's."""

import statistics
import time
from collections.abc import Callable

import numpy as np
from django.conf import settings

from benchmarks.commands import peak_mb, seconds_of
from recommender.rehearsal import rehearsal
from tweetrate.accounts.activity import list_request
from tweetrate.accounts.models import Activity, Member
from tweetrate.base.clock import SECOND, now_us
from tweetrate.celery import app
from tweetrate.feed import tasks
from tweetrate.feed.keeper import Keeper
from tweetrate.feed.learning import learning_is_due
from tweetrate.feed.library.upkeep import QUIET_US
from tweetrate.operations.broker import broker_reset
from tweetrate.ratings.models import Rating
from tweetrate.ratings.votes import Vote, votes_store

_TICKS = 3
# In one tick, at ten times the stream's rate.
_MEMBERS_A_VOTE, _MEMBERS_A_READER = 285, 100


def measure(seed: int, heavy: str, usual: str, viral: int) -> None:
    rng, keeper = np.random.default_rng(seed), Keeper(0, 1)
    members = list(Member.objects.filter(imported=True).values_list("pk", flat=True))
    tweets = list(Rating.objects.order_by("-pk").values_list("tweet", flat=True)[:300_000])
    heavy_id, usual_id = (Member.objects.get(username=name).pk for name in (heavy, usual))
    readers = [heavy_id, usual_id, *rng.choice(members, len(members) // _MEMBERS_A_READER).tolist()]
    list(rehearsal(settings.ENGINE_CONFIG))
    print("  the engine worker, on the fixed formula")
    _report("a worker loads", seconds_of(keeper.compare))
    Activity.objects.update(read_us=0, active_us=0)
    for reader in readers:
        list_request(reader)
    _report("its first lists", seconds_of(keeper.recommend))

    def tick(label: str, votes: Callable[[int], list[tuple[int, int, int]]]) -> None:
        seconds = []
        for turn in range(_TICKS):
            for member, tweet, value in votes(turn):
                votes_store(int(member), [Vote(int(tweet), value, now_us())])
            seconds.append((seconds_of(keeper.compare), seconds_of(keeper.recommend)))
        _report(label, *map(statistics.median, zip(*seconds, strict=True)))

    count = len(members) // _MEMBERS_A_VOTE + 1
    print(f"  compare and recommend, for {len(readers)} readers")
    tick("with nothing new", lambda _: [])
    tick(
        f"after {count} votes",
        lambda _: [
            (one, tweets[rng.integers(len(tweets))], 1) for one in rng.choice(members, count)
        ],
    )
    tick(
        "after a flip by the member with 100,000 votes", lambda turn: [(heavy_id, tweets[turn], -1)]
    )
    tick(
        "after a flip on the tweet that all like",
        lambda turn: [(usual_id, viral, turn % 2 * 2 - 1)],
    )

    print(f"    peak memory: {peak_mb():.0f} MB")

    app.loader.import_default_modules()
    app.finalize()
    broker_reset()
    time.sleep(QUIET_US / SECOND)  # Or the large library would not be indexed yet.
    print("  the slow worker's tasks: their first run, and their third")
    for entry in app.conf.beat_schedule.values():
        task = app.tasks[entry["task"]]
        if task.name != tasks.compare.name:
            # Learning itself runs in a process of its own, and has its own benchmark.
            job = learning_is_due if task.name == tasks.learn.name else task
            _report(task.name.replace(".tasks", ""), *[seconds_of(job) for _ in range(3)][::2])


def _report(label: str, *seconds: float) -> None:
    print(f"    {label:50}", *(f"{1000 * one:8.0f} ms" for one in seconds))
