"""The commands, start-up and idling, timed as whole processes."""

import subprocess
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import psutil

from benchmarks.installs import FIRST_TWEET, empty_install, votes_write
from tests.support.server import MANAGE, Server
from tests.support.services import eventually
from tests.support.voting import opposite_groups

_IDLE_SECONDS = 30


def seconds_of(action: Callable[[], object]) -> float:
    began = time.perf_counter()
    action()
    return time.perf_counter() - began


def peak_mb(process: int | str = "self") -> float:
    """Unlike getrusage, this does not start from the parent's peak."""
    status = Path(f"/proc/{process}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


def import_beside_bulk_load(database: str, votes: Any) -> None:
    with empty_install(database) as ours, empty_install(database) as theirs:
        votes_write(ours.folder / "votes.csv", votes)
        imported = seconds_of(lambda: ours.run("import_votes", ours.folder / "votes.csv"))
        files = _finished_rows_write(theirs.folder, votes)
        bulk = seconds_of(lambda: (_copy if database == "postgres" else _dot_import)(theirs, files))
        count = "SELECT COUNT(*) FROM ratings_rating"
        if ours.query(count) != theirs.query(count):
            raise RuntimeError("The two loads differ.")
    print(
        f"  import_votes, {len(votes):,} rows: {imported:.1f} s   "
        f"the database's own bulk load {bulk:.1f} s   {imported / bulk:.2f}x the time"
    )


def _finished_rows_write(folder: Path, votes: Any) -> dict[str, tuple[str, Path]]:
    """For each table, its columns and a file of rows that need no further work."""
    users = np.unique(votes.users)
    tables = {
        "accounts_member": pl.DataFrame({"id": users, "username": users, "uuid": users})
        .with_columns(pl.col("uuid").cast(str).str.zfill(32), date_joined=pl.lit("2026-01-01"))
        .with_columns(
            **dict.fromkeys(("password", "email", "extension_version"), pl.lit("!")),
            **dict.fromkeys(("is_superuser", "is_staff", "is_active", "x_proved", "imported"), 0),
        ),
        "ratings_tweet": pl.DataFrame({"id": np.unique(votes.items) + FIRST_TWEET}),
        "ratings_rating": pl.DataFrame(
            {"member_id": votes.users, "tweet_id": votes.items + FIRST_TWEET, "value": votes.values}
        ).with_columns(voted_us=votes.times * 10**6, stored_us=votes.times * 10**6, tick=1),
    }
    for table, rows in tables.items():
        rows.write_csv(folder / table)
    return {table: (", ".join(rows.columns), folder / table) for table, rows in tables.items()}


def _copy(server: Server, files: dict[str, tuple[str, Path]]) -> None:
    with closing(server.connect()) as connection, connection.transaction():
        for table, (columns, path) in files.items():
            with connection.cursor().copy(
                f"COPY {table} ({columns}) FROM STDIN CSV HEADER"
            ) as copy:
                copy.write(path.read_bytes())


def _dot_import(server: Server, files: dict[str, tuple[str, Path]]) -> None:
    """The sqlite3 shell's .import, through a temporary table since it cannot name columns."""
    script = ["PRAGMA synchronous=FULL;", "PRAGMA foreign_keys=ON;", "PRAGMA cache_size=-32000;"]
    for table, (columns, path) in files.items():
        script.append(f".import --csv --schema temp {path} new_{table}")
        script.append(f"INSERT INTO {table} ({columns}) SELECT * FROM new_{table};")
    database = server.folder / "data" / "tweetrate.sqlite3"
    subprocess.run(["sqlite3", "-bail", database], input="\n".join(script), text=True, check=True)


def upkeep(server: Server, database: str) -> None:
    backup = server.folder / "backup"
    with empty_install(database) as target:
        for label, action in (
            ("token", lambda: server.run("token", "newcomer", "--create")),
            ("export_votes", lambda: server.run("export_votes", server.folder / "export")),
            ("backup", lambda: server.run("backup", backup)),
            ("restore", lambda: target.run("restore", backup)),
            ("rebuild", lambda: server.run("rebuild")),
        ):
            print(f"  {label:38} {seconds_of(action):6.1f} s")


def _likes_reach_their_groups(server: Server) -> None:
    """Two groups of opposite taste. Time a new like until it is first in its own group's feeds."""
    groups = opposite_groups(server)

    def new_like(number: int) -> None:
        for own, group in groups.items():
            server.vote(group[0], [own + number])
        readers = [(token, own + number) for own, group in groups.items() for token in group[1:]]
        eventually(lambda: all([server.feed(one)[:1] == [new] for one, new in readers]), 120)  # noqa: C419
        for token, tweet in readers:
            server.vote(token, [tweet])

    # The first may have to compile. Each later one comes just after a tick, the worst moment.
    seconds = [seconds_of(partial(new_like, number)) for number in range(50, 54)][1:]
    print(f"  a new like to the top of its group's feeds, slowest of 3: {max(seconds):.1f} s")


def start_and_idle() -> None:
    helps = [seconds_of(lambda: subprocess.check_output([*MANAGE, "--help"])) for _ in range(5)]
    print(f"  tweetrate --help: {sorted(helps)[2]:.2f} s")
    with empty_install("sqlite") as server:
        server.env["TWEETRATE_DATA_DIR"] = str(server.folder / "new")
        for label in ("a new data folder", "a used one"):
            server.stop()
            print(f"  serve to its first answer, {label}: {seconds_of(server.start):.1f} s")
        _likes_reach_their_groups(server)
        time.sleep(10)
        parent = psutil.Process(server.processes[-1].pid)
        family = [parent, *parent.children(recursive=True)]
        before = sum(sum(one.cpu_times()[:2]) for one in family)
        time.sleep(_IDLE_SECONDS)
        used = sum(sum(one.cpu_times()[:2]) for one in family) - before
        memory = sum(one.memory_full_info().pss for one in family) / 1e6
        print(f"  idle: {used / _IDLE_SECONDS:.1%} of a core, {memory:.0f} MB in all")
