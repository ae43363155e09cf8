"""Real installs, loaded with the made-up stream, for the benchmarks that need a server."""

import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from benchmarks.stream import vote_stream
from tests.support.server import QUICKER, Server
from tests.support.services import Postgres

DATABASES = ("sqlite", "postgres")
# X's ids are this large, which counts in indexes and in JSON.
FIRST_TWEET = 1_800_000_000_000_000_000


@dataclass(frozen=True)
class Votes:
    users: Any
    items: Any
    values: Any
    times: Any

    def __len__(self) -> int:
        return len(self.users)

    def __getitem__(self, rows: Any) -> "Votes":
        return Votes(self.users[rows], self.items[rows], self.values[rows], self.times[rows])


def stream_of(members: int, seed: int) -> Votes:
    return Votes(*vote_stream(members, seed=seed))


@contextmanager
def empty_install(database: str, **settings: str) -> Iterator[Server]:
    """A migrated install with default settings, not yet started. Commits are durable."""
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="tweetrate-bench-"))
        if database == "postgres":
            postgres = Postgres("-c shared_buffers=1GB", "-c max_wal_size=4GB")
            settings["DATABASE_URL"] = stack.enter_context(closing(postgres)).new_database()
        server = Server(folder, **settings)
        for name in QUICKER.keys() - settings:
            del server.env[name]
        stack.callback(server.stop)
        server.run("migrate")
        yield server


def votes_write(path: Path, votes: Any) -> None:
    """Write votes as a ratings file whose last vote is now."""
    times = votes.times + (int(time.time()) - votes.times.max())
    columns = {"user": votes.users, "item": votes.items + FIRST_TWEET, "rating": votes.values}
    pl.DataFrame({**columns, "timestamp": times}).write_csv(path)


@contextmanager
def loaded_install(database: str, votes: Any, **settings: str) -> Iterator[Server]:
    """The same, with these votes imported: user 7 is the member `user7`."""
    with empty_install(database, **settings) as server:
        votes_write(server.folder / "votes.csv", votes)
        server.run("import_votes", server.folder / "votes.csv")
        if database == "postgres":
            server.query("VACUUM ANALYZE")
        yield server
