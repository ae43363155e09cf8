"""A made-up community as the three files that the simulator reads."""

from pathlib import Path

import polars as pl

from . import FIRST_ACCOUNT, Community


def save(community: Community, folder: Path) -> dict[Path, int]:
    """Returns each file and its number of rows. Raises FileExistsError rather than replace one."""
    tables = {folder / name: table for name, table in _tables(community).items()}
    if taken := [path for path in tables if path.exists()]:
        raise FileExistsError(f"{taken[0].name} exists already: name another folder")
    folder.mkdir(parents=True, exist_ok=True)
    for path, table in tables.items():
        table.write_csv(path)
    return {path: len(table) for path, table in tables.items()}


def _tables(community: Community) -> dict[str, pl.DataFrame]:
    """Accounts are numbered from 0, so that a member has one id as voter, author and followed."""
    votes, tweets, follows = community.votes, community.tweets, community.follows
    return {
        "votes.csv": pl.DataFrame(
            list(votes), ["user", "item", "rating", "timestamp"], orient="col"
        ),
        "items.csv": pl.DataFrame(
            {"item": tweets.ids, "text": tweets.texts, "author": tweets.authors - FIRST_ACCOUNT}
        ),
        "follows.csv": pl.DataFrame(
            {"user": follows.members, "followed": follows.accounts - FIRST_ACCOUNT}
        ),
    }
