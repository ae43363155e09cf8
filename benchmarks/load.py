"""A busy server on PostgreSQL and Redis, with two engine workers: votes in, readers reading."""

import argparse
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from typing import Any

import numpy as np
import urllib3

from benchmarks.commands import peak_mb
from benchmarks.installs import FIRST_TWEET, loaded_install, stream_of
from tests.support.server import Server, kill_tree
from tests.support.services import Redis, eventually

_SPEED_UP = 10
_CLIENTS = 64
_READERS = 500
_READ_EVERY_SECONDS = 10
_PAIRS = 150
_PROBE_EVERY_SECONDS = 2
_PROBE_TWEETS = 2 * FIRST_TWEET
_GIVE_UP_SECONDS = 30
_LEARN = """
from benchmarks.commands import peak_mb
from tweetrate.feed.learning import model_learn
run, peak = model_learn(), peak_mb()
print(json.dumps(f"learn: {run.seconds:.0f} s, peak {peak:.0f} MB, adopted: {run.adopted}"))
"""


class Traffic:
    """Sends each request at its own time, however slow the answers are."""

    def __init__(self, server: Server) -> None:
        self.server = server
        # The lightest client at hand, since it shares the cores with the server.
        self.connections = urllib3.PoolManager(maxsize=_CLIENTS, retries=False, timeout=60)
        self.errors = 0
        self.seconds: dict[str, list[float]] = {"feed": [], "votes": []}
        self.acknowledged: dict[tuple[str, int], int] = {}
        self.delays: list[float] = []

    def call(self, token: str, path: str, body: Any = None) -> Any:
        began = time.perf_counter()
        try:
            answer = self.connections.request(
                "POST" if body else "GET",
                f"{self.server.url}/api/v1/{path}",
                json=body,
                headers={"Authorization": f"Bearer {token}"},
            )
        except urllib3.exceptions.HTTPError:
            answer = None
        if answer is None or answer.status != 200:
            self.errors += 1
            return None
        self.seconds[path.partition("?")[0]].append(time.perf_counter() - began)
        return answer.json()

    def vote(self, name: str, token: str, tweet: int, value: int) -> None:
        if self.call(token, "votes", {"votes": [{"tweet_id": str(tweet), "value": value}]}):
            self.acknowledged[name, tweet] = value

    def probe(self, name: str, liker: str, reader: str, tweet: int) -> None:
        """Time from the click on a like to its tweet on any page of a neighbour's feed."""
        began, known, delay = time.perf_counter(), None, 0.0
        self.vote(name, liker, tweet, 1)
        while delay < _GIVE_UP_SECONDS:
            page = self.call(reader, "feed")
            # Later pages go on through this very list, so reading them is no part of the delay.
            delay = time.perf_counter() - began
            if page != known and self._holds(reader, page, tweet):
                break
            known = page
            time.sleep(0.5)
        self.delays.append(delay)

    def _holds(self, reader: str, page: Any, tweet: int) -> bool:
        while page and str(tweet) not in [one["tweet"]["id"] for one in page["results"]]:
            page = page["next"] and self.call(reader, page["next"].partition("/api/v1/")[2])
        return bool(page)

    def play(self, events: Sequence[tuple[float, Callable[..., Any], tuple[Any, ...]]]) -> None:
        began = time.perf_counter()
        with ThreadPoolExecutor(_CLIENTS) as pool:
            sent: list[Future[Any]] = []
            for moment, action, arguments in sorted(events, key=lambda event: event[0]):
                time.sleep(max(0, began + moment - time.perf_counter()))
                sent.append(pool.submit(action, *arguments))
        for future in sent:
            future.result()

    def lost(self) -> int:
        rows = self.server.query(
            """SELECT username, tweet_id, value FROM ratings_rating r
               JOIN accounts_member m ON m.id = r.member_id
               WHERE r.voted_us > (extract(epoch FROM now()) - 7200) * 1e6"""
        )
        stored = {(name, tweet): value for name, tweet, value in rows}
        return sum(stored.get(key) != value for key, value in self.acknowledged.items())


def _closest_pairs(server: Server, readers: list[str]) -> list[tuple[str, str]]:
    """Some of the readers, each with their nearest neighbour."""
    return server.python(
        "from tweetrate.feed.packing import neighbors_unpack\n"
        f"rows = Neighborhood.objects.filter(member__username__in={readers!r}).order_by('pk')\n"
        "near = [(row.member.username, neighbors_unpack(row.entries)['member']) for row in rows]\n"
        f"near = [(name, int(ids[0])) for name, ids in near if len(ids)][:{_PAIRS}]\n"
        "print(json.dumps([(name, Member.objects.get(pk=pk).username) for name, pk in near]))"
    )


def _run(server: Server, later: Any, seconds: int, rng: np.random.Generator) -> None:
    users = [name for (name,) in server.query("SELECT username FROM accounts_member ORDER BY id")]
    readers = rng.choice(users, min(_READERS, len(users)), replace=False).tolist()
    voters = [f"user{user}" for user in later.users]
    names = sorted({*readers, *voters})
    tokens = dict(zip(names, server.tokens(*names), strict=True))
    workers = [server.spawn("worker", f"engine-{share}") for share in range(2)]
    server.spawn("worker", "slow")
    server.spawn("beat")
    server.start("web")

    def waiting() -> int:
        return sum(server.call(tokens[one], "GET", "feed").json()["updating"] for one in readers)

    eventually(lambda: not waiting(), seconds=300, pause=2)
    pairs = _closest_pairs(server, readers)
    likers = sorted({liker for _, liker in pairs})
    tokens |= zip(likers, server.tokens(*likers), strict=True)

    traffic = Traffic(server)
    moments = (later.times - later.times[0] + rng.random(len(later))) / _SPEED_UP
    tweets = (later.items + FIRST_TWEET).tolist()
    events: list[Any] = [
        (moment, traffic.vote, (name, tokens[name], tweet, value))
        for moment, name, tweet, value in zip(
            moments, voters, tweets, later.values.tolist(), strict=True
        )
    ]
    for name in readers:
        moments = np.arange(rng.uniform(0, _READ_EVERY_SECONDS), seconds, _READ_EVERY_SECONDS)
        events += [(moment, traffic.call, (tokens[name], "feed")) for moment in moments]
    for number, moment in enumerate(rng.uniform(0, seconds, seconds // _PROBE_EVERY_SECONDS)):
        reader, liker = pairs[number % len(pairs)]
        tweet = _PROBE_TWEETS + number
        events.append((moment, traffic.probe, (liker, tokens[liker], tokens[reader], tweet)))
    traffic.play(events)

    print(f"{len(traffic.acknowledged):,} votes in {seconds} s, {len(readers)} readers")
    print(f"errors: {traffic.errors}   lost votes: {traffic.lost()}")
    for label, sample in (*traffic.seconds.items(), ("like to neighbour's feed", traffic.delays)):
        middle, high, worst = np.percentile(sample, [50, 95, 100])
        print(
            f"{label} ({len(sample):,}): median {middle:.3f}, 95% {high:.3f}, worst {worst:.3f} s"
        )
    missed = sum(delay >= _GIVE_UP_SECONDS for delay in traffic.delays)
    print(f"likes that reached no list in {_GIVE_UP_SECONDS} s, counted above as that: {missed}")
    print("workers' peak memory: " + ", ".join(f"{peak_mb(one.pid):.0f} MB" for one in workers))

    tick = "SELECT tick FROM feed_progress WHERE share = 0"
    kill_tree(workers[0])
    began, before = time.perf_counter(), server.query(tick)
    server.spawn("worker", "engine-0")
    traffic.vote(voters[0], tokens[voters[0]], _PROBE_TWEETS - 1, 1)
    eventually(lambda: server.query(tick) > before, seconds=300)
    print(f"a killed worker has written lists again after {time.perf_counter() - began:.1f} s")


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--members", type=int, default=50_000)
    parser.add_argument("--seconds", type=int, default=300)
    options = parser.parse_args(argv)
    votes = stream_of(options.members, options.seed)
    is_later = votes.times > votes.times[-1] - options.seconds * _SPEED_UP
    with (
        closing(Redis()) as redis,
        loaded_install(
            "postgres", votes[~is_later], REDIS_URL=redis.url, TWEETRATE_ENGINE_WORKERS="2"
        ) as server,
    ):
        print(f"{options.members:,} members, {(~is_later).sum():,} votes loaded")
        print(server.python(_LEARN))
        _run(server, votes[is_later], options.seconds, np.random.default_rng(options.seed))


if __name__ == "__main__":
    main()
