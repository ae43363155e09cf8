"""Every task, API call and page, with a tweet that all like and a member with 100,000 votes."""

import statistics
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import requests

from benchmarks.commands import seconds_of
from benchmarks.installs import FIRST_TWEET, Votes, votes_write
from tests.support.server import Server

PAGES = "/ /top/ /top/?period=week /seen/ /taste/ /follow/ /welcome/ /library/".split()  # noqa: SIM905
_HEAVY_VOTES = 100_000
_VIRAL = FIRST_TWEET - 1
_RUNS = 5


def measure(server: Server, votes: Votes, seed: int) -> None:
    rng = np.random.default_rng(seed)
    heavy, usual = (f"user{user}" for user in _awkward_add(server, votes, rng))
    ticks = f"from benchmarks.ticks import measure; measure({seed}, {heavy!r}, {usual!r}, {_VIRAL})"
    print(server.run("shell", "-v0", "-c", ticks).stdout, end="")

    crowd = server.tokens(*(f"batcher{n}" for n in range(_RUNS)))
    server.start("web")
    rows = [dict(_calls(server, name, rng)) for name in (usual, heavy)]
    print(f"  {'ms, median of ' + str(_RUNS):52} a usual member   with {_HEAVY_VOTES:,} votes")
    for label in rows[0]:
        print(f"  {label:52} {rows[0][label]:14.1f} {rows[1][label]:20.1f}")
    # A member may send only one such batch a minute.
    batches = (
        partial(server.vote, one, rng.choice(votes.items, 500) + FIRST_TWEET) for one in crowd
    )
    milliseconds = 1000 * statistics.median(map(seconds_of, batches))
    print(f"  {'POST votes, 500 at once':52} {milliseconds:14.1f}")
    server.stop()


def _awkward_add(server: Server, votes: Votes, rng: np.random.Generator) -> tuple[int, int]:
    """Returns the user who gets all those votes, and one of median activity."""
    users, counts = np.unique(votes.users, return_counts=True)
    heavy, usual = users[np.argsort(counts)[[-1, len(users) // 2]]]
    voters = np.append(users, np.full(_HEAVY_VOTES, heavy))
    items = np.append(np.full(len(users), _VIRAL - FIRST_TWEET), 11 * np.arange(_HEAVY_VOTES))
    times = rng.choice(votes.times, len(voters))
    votes_write(server.folder / "awkward.csv", Votes(voters, items, np.ones_like(times), times))
    server.run("import_votes", server.folder / "awkward.csv", "--merge", "--like-from", "1")
    return heavy, usual


def _calls(server: Server, name: str, rng: np.random.Generator) -> Iterator[tuple[str, float]]:
    program, browser = requests.Session(), requests.Session()
    program.headers["Authorization"] = f"Bearer {server.tokens(name)[0]}"
    browser.cookies["sessionid"] = server.session_cookie(name)["value"]

    def timed(session: requests.Session, method: str, path: str, body: Callable[[], Any]) -> float:
        def send(json: Any) -> None:
            answer = session.request(method, server.url + path, json=json, allow_redirects=False)
            assert answer.status_code in (200, 204), (path, answer.status_code)

        send(body())
        return 1000 * statistics.median(seconds_of(partial(send, body())) for _ in range(_RUNS))

    def ids(count: int) -> list[str]:
        return list(map(str, FIRST_TWEET + rng.integers(0, _HEAVY_VOTES, count)))

    def vote(tweet: object, value: int) -> dict[str, Any]:
        return {"votes": [{"tweet_id": str(tweet), "value": value}]}

    def undo() -> dict[str, Any]:
        program.post(f"{server.url}/api/v1/votes", json=vote(_VIRAL, 1)).raise_for_status()
        return vote(_VIRAL, 0)

    for path in ("feed", "votes", "me", "taste"):
        yield f"GET {path}", timed(program, "GET", f"/api/v1/{path}", lambda: None)
    for path in PAGES:
        yield f"page {path}", timed(browser, "GET", path, lambda: None)
    for label, call, body in (
        ("", "POST votes", lambda: vote(ids(1)[0], 1)),
        (", on the tweet that all like", "POST votes", lambda: vote(_VIRAL, 1)),
        (", undoing that", "POST votes", undo),
        (", 20 tweets", "POST seen", lambda: {"tweet_ids": ids(20)}),
        (", 1,000", "PUT follows", lambda: {"follows": [{"id": one} for one in ids(1000)]}),
    ):
        method, path = call.split()
        yield call + label, timed(program, method, f"/api/v1/{path}", body)
