"""POST votes and GET feed beside a bare DRF view, on the same server and database. Needs wrk."""

import json
import re
import socket
import statistics
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.installs import FIRST_TWEET, empty_install
from tests.support.server import Server
from tests.support.services import eventually

_SECONDS, _ROUNDS = 2, 3
_CALLERS = 1000
_BODIES = 30_000

_TEXTS = """
from django.db.models import TextField, Value
from django.db.models.functions import Cast, Concat
Tweet.objects.filter(likes__gt=0).update(
    text="A made-up tweet of an ordinary length, which says something and then a little more. " * 2,
    author_handle="made_up", author_name="Made Up",
    links=Concat(Value("https://example.com/"), Cast("id", TextField()), output_field=TextField()))
from tweetrate.feed.keeper import Keeper
Activity.objects.filter(member__username__in={names!r}).update(read_us=2**62, active_us=2**62)
Keeper(0, 1).recommend()
"""


@contextmanager
def _bare_server(database: str) -> Iterator[Server]:
    with empty_install(database) as server:
        command = [sys.executable, "-m", "benchmarks.bare", str(server.port)]
        server.processes.append(subprocess.Popen(command, env=server.env))
        eventually(lambda: not socket.create_connection(("127.0.0.1", server.port)).close())  # type: ignore[func-returns-value]
        (server.folder / "tokens").write_text("".join(f"Token {n}\n" for n in range(_CALLERS)))
        yield server


def _rate(server: Server, call: str, bodies: Path) -> float:
    script = Path(__file__).with_name("requests.lua")
    command = ["wrk", "-t1", "-c16", f"-d{_SECONDS}s", "--timeout", "20s", "-s", str(script)]
    files = [str(server.folder / "tokens"), str(bodies)]
    printed = subprocess.check_output([*command, server.url, "--", call, *files], text=True)
    if "Non-2xx" in printed or "Socket errors" in printed:
        raise RuntimeError(f"Some requests failed:\n{printed}")
    return float(re.findall(r"Requests/sec:\s+([\d.]+)", printed)[0])


def _bodies_write(path: Path, votes: Any, rng: np.random.Generator, with_text: bool) -> Path:
    """New votes, on tweets as popular and as often new as the stream's own."""
    tweets = rng.choice(votes.items, _BODIES) + FIRST_TWEET
    tweets = np.where(rng.random(_BODIES) < 0.25, rng.integers(2**60, 2**61, _BODIES), tweets)
    with path.open("w") as file:
        for tweet in tweets.tolist():
            vote: dict[str, Any] = {
                "tweet_id": str(tweet),
                "value": 1 if rng.random() < 0.8 else -1,
            }
            if with_text:
                text = f"Made-up tweet {tweet}, with enough words to be of an ordinary length. " * 2
                author = {"author_id": str(tweet % 5000), "author_handle": f"made_up{tweet % 5000}"}
                vote["tweet"] = {"text": text, "visibility": "public", **author}
            print(json.dumps({"votes": [vote]}), file=file)
    return path


def measure(server: Server, database: str, votes: Any, seed: int) -> None:
    rng = np.random.default_rng(seed)
    names = [f"user{user}" for user in rng.permutation(np.unique(votes.users))[:_CALLERS]]
    readers = server.tokens(*names)
    server.python(_TEXTS.format(names=names))
    # Thirty members alone would run into the limit of 600 votes a minute.
    voters = readers + server.tokens(*(f"extra{n}" for n in range(_CALLERS - len(names))))
    server.start("web")
    if statistics.median(len(server.feed(token)) for token in readers[:25]) < 20:
        raise RuntimeError("The feeds are too short to be worth timing.")
    with _bare_server(database) as bare:
        for label, call, tokens, with_text in (
            ("GET feed", "feed", readers, False),
            ("POST votes, one vote", "votes", voters, False),
            ("POST votes, one vote with its tweet", "votes", voters, True),
        ):
            (server.folder / "tokens").write_text("".join(f"Bearer {one}\n" for one in tokens))
            rounds = []
            for _ in range(_ROUNDS):
                bodies = _bodies_write(server.folder / "bodies", votes, rng, with_text)
                rounds.append((_rate(server, call, bodies), _rate(bare, call, bodies)))
            ours, theirs = map(statistics.median, zip(*rounds, strict=True))
            print(f"  {label:38} {ours:6.0f}/s   bare DRF {theirs:6.0f}/s   {ours / theirs:.0%}")
    server.stop()
